;; Runs an entrant's code with no access to the outside, within its time and memory.
(module qubic-sandbox racket/base
  (require (only-in 'qubic-sites last-site) 'qubic-memory 'qubic-modules 'qubic-sources 'qubic-values)
  (provide (protect-out (struct-out fault) set-libraries! renew! confined take-output!))

  ;; `kind` is the JSON of `entrant::FaultKind`, and `callers` are positions in the functions that were waiting.
  (struct fault (kind message position span callers))
  (struct missing-file exn:fail (path))
  ;; The last file that could not be read. `include` hides that failure in a syntax error of its own.
  (define unreadable #f)

  (define frame-limit 100)
  (define output-limit 1000000)
  (define output (open-output-bytes))
  (define (capturing-port)
    (make-output-port 'stdout always-evt
                      (lambda (bytes start end . _)
                        (write-bytes bytes output start (min end (+ start (- output-limit (file-position output)))))
                        (- end start))
                      void))

  (define (take-output!)
    (bytes->string/utf-8 (get-output-bytes output #t) #\uFFFD))

  (define trusted (current-parameterization))
  (define library-folders '())

  (define (set-libraries! folders)
    (set! library-folders (map (lambda (folder) (explode-path (simplify-path folder #f))) folders)))

  (define (library? path)
    (define parts (explode-path (simplify-path (path->complete-path path) #f)))
    (for/or ([folder library-folders])
      (and (<= (length folder) (length parts)) (for/and ([a folder] [b parts]) (equal? a b)))))

  (define (refuse who what)
    (error who "an entrant may not use ~a" what))

  (define guard
    (make-security-guard (current-security-guard)
                         (lambda (who path modes)
                           (cond [(memq 'execute modes) (refuse who "other programs")]
                                 [(not path) (void)]
                                 [(and (andmap (lambda (mode) (memq mode '(read exists))) modes) (library? path))]
                                 [(and (equal? modes '(exists)) (own? path))]
                                 [else (set! unreadable path) (refuse who "files")]))
                         (lambda (who . _) (refuse who "the network"))
                         (lambda (who . _) (refuse who "files"))))

  ;; Each load finds its files in a new imaginary folder, or modules that it requires would keep their state.
  (define loads 0)
  (define root (string->path (if (eq? (system-type) 'windows) "C:\\" "/")))
  (define (own-folder) (path->directory-path (build-path root (format "qubic-entrant-~a" loads))))
  (define (own? path)
    (regexp-match? #rx"^(/|.:.)qubic-entrant-" (simplify-path (path->complete-path path) #f)))

  (define (own-source path)
    (define wanted (simplify-path (path->complete-path path) #f))
    (for/first ([file (all-sources)] #:when (same-file? wanted (build-path (own-folder) (source-name file)))) file))

  ;; Racket turns the suffix of a required `.ss` file into `.rkt`.
  (define (same-file? wanted path)
    (or (equal? wanted path) (equal? wanted (string->path (regexp-replace #rx"[.]ss$" (path->string path) ".rkt")))))

  (define load-library (current-load/use-compiled))

  (define (load-file path module-name)
    (cond [(own-source path) => (lambda (file) (load-own file path module-name))]
          [(and module-name (library? path)) (load-trusted path module-name)]
          [else (raise (missing-file not-given (current-continuation-marks) path))]))

  (define not-given "load: an entrant may load only files of its own folder that it names in a plain string")

  (define (load-trusted path module-name)
    (define-values (namespace name) (values (current-namespace) (current-module-declare-name)))
    (call-with-parameterization
     trusted
     (lambda ()
       (parameterize ([current-namespace namespace] [current-module-declare-name name])
         (load-library path module-name)))))

  (define (load-own file path module-name)
    (define-values (folder _name _is-folder) (split-path (path->complete-path path)))
    (parameterize ([current-load-relative-directory folder])
      (cond [(not module-name) (for ([form (read-source file)]) (eval form))]
            ;; A request for a submodule alone, which only compiled code could satisfy.
            [(and (pair? module-name) (not (car module-name))) (void)]
            [else (declare-module file (read-source file))])))

  (define (declare-module file forms)
    (syntax-case (and (= (length forms) 1) (car forms)) ()
      [(head . _) (eq? (syntax-e #'head) 'module) (declare-helper (car forms))]
      [_ (error 'require "~a has no #lang line; use `load` for it" (source-path file))]))

  (define code-inspector (make-inspector (current-code-inspector)))
  (define parameters #f)
  ;; What the entrant has made of its parameters, carried from each call's thread to the next.
  (define cells #f)

  (define (renew! namespace)
    (set! loads (+ loads 1))
    (set! cells #f)
    (set! parameters
          (parameterize ([current-namespace namespace]
                         [current-directory (own-folder)]
                         [current-load-relative-directory (own-folder)]
                         [current-input-port (open-input-bytes #"")]
                         [current-output-port (capturing-port)]
                         [current-error-port (capturing-port)]
                         [current-command-line-arguments (vector)]
                         [current-environment-variables (make-environment-variables)]
                         [current-logger (make-logger)]
                         [current-plumber (make-plumber)]
                         [current-load load-file]
                         [current-load/use-compiled load-file]
                         [current-inspector (make-inspector)]
                         [current-security-guard guard]
                         [current-code-inspector code-inspector])
            (current-parameterization))))

  (define (fault-here kind message [callers '()])
    (call-with-values last-site (lambda (position span) (fault kind message position span callers))))

  (define (out-of-memory)
    (fault-here "memory" "ran out of memory"))

  (define (raised->fault raised)
    (define message (clipped (if (exn? raised) (exn-message raised) (format "uncaught exception: ~e" raised)) 2000))
    (define place (findf own-place? (if (exn:srclocs? raised) ((exn:srclocs-accessor raised) raised) '())))
    (cond [(exn:fail:out-of-memory? raised) (out-of-memory)]
          [place (fault (kind-of raised) message (srcloc-position place) (or (srcloc-span place) 1) (callers raised))]
          [else (fault-here (kind-of raised) message (callers raised))]))

  (define (own-place? place)
    (and place (string? (srcloc-source place)) (srcloc-position place)))

  (define (kind-of raised)
    (cond [(exn:fail:contract:variable? raised)
           (hasheq 'undefined_name (symbol->string (exn:fail:contract:variable-id raised)))]
          [(missing-file? raised) (hasheq 'missing_file (path->string (missing-file-path raised)))]
          [(and unreadable (exn:fail:syntax? raised)) (hasheq 'missing_file (path->string unreadable))]
          ;; Outside our confinement it could have used that file, as 2htdp/image does when it loads.
          [unreadable "unsupported"]
          [else "error"]))

  (define (callers raised)
    (define context (if (exn? raised) (continuation-mark-set->context (exn-continuation-marks raised)) '()))
    (for/list ([frame context] [_ frame-limit] #:when (own-place? (cdr frame)))
      (+ (srcloc-position (cdr frame)) 1)))

  ;; The result of `job`, or a fault. No thread that it starts runs on afterwards.
  (define (confined seconds job)
    (define custodian (make-custodian))
    (define result #f)
    (set! unreadable #f)
    (define (finish! value)
      (set! result (box value))
      (set! cells (current-preserved-thread-cell-values))
      (custodian-shutdown-all custodian))
    (define (run)
      (when cells (current-preserved-thread-cell-values cells))
      (finish! (with-handlers ([(lambda (_) #t) raised->fault]) (job))))
    (define deadline (+ (current-process-milliseconds) (* 1000 seconds)))
    (define runner
      (call-with-parameterization
       parameters
       (lambda ()
         (parameterize ([current-custodian custodian]
                        [exit-handler (lambda (_) (finish! (fault-here "exit" "called exit")))])
           (thread run)))))
    (begin0 (let watch ()
              (define ended? (sync/timeout 0.005 runner))
              (cond [(over-memory?) (out-of-memory)]
                    [result (unbox result)]
                    [ended? (fault-here "exit" "ended without a result")]
                    [(> (current-process-milliseconds) deadline) (fault-here "time" "ran out of time")]
                    [(host-gone?) (exit 0)]
                    [else (watch)]))
            (custodian-shutdown-all custodian)))

  (define (host-gone?)
    (and (byte-ready?) (eof-object? (peek-byte)))))
