;; Answers the requests of `entrant::protocol`, one line of JSON each.
(module qubic-main racket/base
  (require json (only-in racket/list filter-map remove-duplicates)
           (only-in 'qubic-random drawn-since? reseed!) (only-in 'qubic-sites mark-site!)
           'qubic-memory 'qubic-program 'qubic-sandbox 'qubic-sources 'qubic-values)
  (provide (protect-out serve))

  (define-namespace-anchor anchor)
  (define state-names '())

  ;; These namespaces share their libraries, which are then loaded only once.
  (define (renew-namespace!)
    (renew! (namespace-anchor->empty-namespace anchor)))

  ;; Only the host's watchdog limits the time of our own work.
  (define (housekeeping job) (confined +inf.0 job))

  (define (open request)
    (set-sources! (hash-ref request 'files))
    (set-libraries! (hash-ref request 'library_folders))
    (renew-namespace!)
    (begin0 (housekeeping read-program!)
            (set-memory-limit! (hash-ref request 'memory_limit))))

  (define (load-afresh request)
    (define seed (hash-ref request 'seed))
    (set! state-names (map string->symbol (hash-ref request 'state)))
    (renew-namespace!)
    (cond [(needs-restart?) (hasheq 'needs_restart #t)]
          [(housekeeping (lambda () (reseed! seed) (start!) #f))]
          [else (define failures
                  (for*/list ([step (hash-ref request 'steps)] [result (in-value (evaluate step))] #:when (fault? result))
                    (list step (fault->json result))))
                (hasheq 'failures failures 'used_random (drawn-since? seed))]))

  (define (evaluate step)
    (confined (hash-ref step 'seconds) (lambda () (evaluate! (hash-ref step 'form)) 'null)))

  (define (evaluate-text request)
    (define (run)
      (mark-site! 0 0)
      (export (for/last ([form (in-port read (open-input-string (hash-ref request 'text)))]) (eval form))))
    (confined (hash-ref request 'seconds) run))

  (define (reply-to-call call)
    (define watched (if (hash-ref call 'watch #f) state-names '()))
    (define changed? #f)
    (define (run)
      (when (hash-has-key? call 'seed) (reseed! (hash-ref call 'seed)))
      (define before (state watched))
      (mark-site! 0 0)
      (define function (look-up (string->symbol (hash-ref call 'function))))
      (define value
        (call-with-values (lambda () (apply function (map import (hash-ref call 'arguments))))
                          (case-lambda [(value) value] [_ (void)])))
      (set! changed? (not (equal? before (state watched))))
      (export value))
    (define reply (reply-of (lambda () (confined (hash-ref call 'seconds) run))))
    (if changed? (hash-set reply 'changed_state #t) reply))

  (define (call-each request)
    (define deadline (+ (current-inexact-milliseconds) (* 1000 (hash-ref request 'slice))))
    (for/list ([call (hash-ref request 'calls)])
      (define reply (reply-to-call call))
      #:final (or (hash-has-key? (hash-ref reply 'result) 'Err) (> (current-inexact-milliseconds) deadline))
      reply))

  (define (answer request)
    (define-values (name content) (variant request))
    (case name
      [(open) (open content)]
      [(load) (load-afresh content)]
      [(evaluate) (evaluate content)]
      [(text) (evaluate-text content)]
      [(globals) (housekeeping globals)]
      [(state) (housekeeping (lambda () (state state-names)))]
      [(reseed) (housekeeping (lambda () (reseed! content) 'null))]
      [(calls) (call-each content)]))

  (define (fault->json failure)
    (define position (fault-position failure))
    (define functions (remove-duplicates (filter-map function-at (cons position (fault-callers failure)))))
    (hasheq 'kind (fault-kind failure)
            'diagnostic (hasheq 'message (regexp-replace* #rx"(/|C:.)qubic-entrant-[0-9]+." (fault-message failure) "")
                                'location (location position (fault-span failure))
                                'function (or (function-at position) 'null)
                                'notes '())
            'frames (for/list ([name functions]) (hasheq 'function name))))

  (define (reply-of work)
    (define start (current-process-milliseconds))
    (define result (work))
    (hasheq 'result (if (fault? result) (hasheq 'Err (fault->json result)) (hasheq 'Ok result))
            'output (take-output!)
            'seconds (/ (- (current-process-milliseconds) start) 1000.0)))

  (define (serve)
    ;; Racket turns a signal from outside into an error, which would be taken for the entrant's.
    (break-enabled #f)
    (for ([line (in-bytes-lines)])
      (write-json (reply-of (lambda () (answer (bytes->jsexpr line)))))
      (newline)
      (flush-output))))
