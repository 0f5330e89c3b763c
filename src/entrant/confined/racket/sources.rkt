;; The entrant's files, which exist here only as texts, and places in them.
(module qubic-sources racket/base
  (require 'qubic-values)
  (provide (protect-out (struct-out source) set-sources! all-sources read-source location
                        module-body top-level-forms head-of defined-name))

  ;; Each file's positions start at its own `base`, so that one number names a place in any of them.
  (struct source (name path text base))

  (define sources '())
  (define (all-sources) sources)

  (define (set-sources! files)
    (set! sources
          (for/list ([file files] [index (in-naturals)])
            (source (hash-ref file 'name) (hash-ref file 'path) (hash-ref file 'text) (+ 1 (* index (expt 2 24)))))))

  ;; Every form of a file. A `#lang` line makes them one `module` form.
  (define (read-source file)
    (syntax-case (read-forms file '()) ()
      [((head name language body ...) later ...)
       (and (eq? (syntax-e #'head) 'module)
            (for/and ([form (syntax->datum #'(later ...))]) (equal? form `(require ',(syntax-e #'name)))))
       (list #`(head name #,(without-graphics #'language) body ...))]
      [(form ...) (syntax->list #'(form ...))]))

  (define (head-of form)
    (syntax-case form () [(head . _) (syntax-e #'head)] [_ #f]))

  (define (defined-name form)
    (syntax-case form ()
      [(_ target . _)
       (memq (head-of form) '(define define/contract))
       (let loop ([target (syntax->datum #'target)])
         (if (pair? target) (loop (car target)) (and (symbol? target) target)))]
      [_ #f]))

  (define (module-body form)
    (for*/list ([outer (cdddr (syntax->list form))]
                [inner (if (eq? (head-of outer) '#%module-begin) (cdr (syntax->list outer)) (list outer))])
      inner))

  ;; The forms of a file, or of the module that it is.
  (define (top-level-forms file)
    (syntax-case (read-source file) ()
      [((head name language body ...)) (eq? (syntax-e #'head) 'module) (module-body #'(head name language body ...))]
      [(form ...) (syntax->list #'(form ...))]))

  (define (without-graphics language)
    (if (regexp-match? #rx"plt-pretty-big" (format "~a" (syntax->datum language)))
        (datum->syntax language 'lang/plt-pretty-big-text)
        language))

  ;; Racket's `include` would open the file on the disk. `outer` are the files that include this one.
  (define (splice-includes form file outer)
    (define parts (syntax->list form))
    (define (remade parts) (datum->syntax form parts form form))
    (define included (and parts (included-source (syntax->datum form) file)))
    (cond [(not parts) form]
          [(not included) (remade (for/list ([part parts]) (splice-includes part file outer)))]
          [(memq included outer) (error 'include "~s ends up including itself" (source-name included))]
          [else (remade (cons 'begin (read-forms included (cons file outer))))]))

  (define (included-source datum file)
    (define (name-of path) (if (and (list? path) (= (length path) 2) (eq? (car path) 'file)) (cadr path) path))
    (and (= (length datum) 2) (eq? (car datum) 'include) (path-string? (name-of (cadr datum)))
         (let ([wanted (simplify-path (build-path (source-name file) 'up (name-of (cadr datum))) #f)])
           (findf (lambda (other) (equal? (string->path (source-name other)) wanted)) sources))))

  (define (read-forms file outer)
    (define includes? (regexp-match? #rx"[[(]include " (source-text file)))
    (define in (open-input-string (source-text file)))
    (port-count-lines! in)
    (set-port-next-location! in 1 0 (source-base file))
    (parameterize ([read-accept-reader #t] [read-accept-lang #t] [read-accept-compiled #f])
      (for/list ([form (in-port (lambda (in) (read-syntax (source-path file) in)) in)])
        (if includes? (splice-includes form file outer) form))))

  ;; The JSON of `syntax::Location`, or null.
  (define (location position span)
    (or (for/first ([file sources] #:when (<= 0 (- position (source-base file)) (string-length (source-text file))))
          (location-in file (- position (source-base file)) span))
        'null))

  (define (location-in file offset span)
    (define text (source-text file))
    (define-values (line start)
      (for/fold ([line 1] [start 0]) ([character (in-string text 0 offset)] [after (in-naturals 1)])
        (if (char=? character #\newline) (values (+ line 1) after) (values line start))))
    (define end
      (or (for/first ([at (in-range offset (string-length text))] #:when (char=? (string-ref text at) #\newline)) at)
          (string-length text)))
    (define marked-end (min end (+ offset span)))
    (hasheq 'file (source-path file)
            'line line
            'column (+ 1 (- offset start))
            'excerpt (list (substring text (max start (- offset 100)) offset)
                           (clipped (substring text offset marked-end) 100)
                           (clipped (substring text marked-end end) 100)))))
