;; Answers the requests of `entrant::protocol`, one line of JSON each.
(module qubic-main racket/base
  (require json (only-in 'qubic-random drawn-since? reseed!) (only-in 'qubic-sites mark-site!)
           'qubic-memory 'qubic-program 'qubic-sandbox 'qubic-sources 'qubic-values)
  (provide (protect-out serve))

  (define-namespace-anchor anchor)
  (define state-names '())

  ;; These namespaces share their libraries, which are then loaded only once.
  (define (renew-namespace!)
    (renew! (namespace-anchor->empty-namespace anchor)))

  (define (open request seconds)
    (set-sources! (hash-ref request 'files))
    (set-libraries! (hash-ref request 'library_folders))
    (renew-namespace!)
    (begin0 (confined seconds read-program!)
            (set-memory-limit! (hash-ref request 'memory_limit))))

  (define (load-afresh request seconds)
    (define seed (hash-ref request 'seed))
    (renew-namespace!)
    (cond [(worn?) (hasheq 'is_worn #t)]
          [(confined seconds (lambda () (reseed! seed) (start!) #f))]
          [else (define failures (take-steps (hash-ref request 'steps)))
                (hasheq 'failures failures 'has_drawn (drawn-since? seed))]))

  (define (take-steps steps)
    (for*/list ([step steps] [result (in-value (evaluate step (hash-ref step 'seconds)))] #:when (fault? result))
      (list (hash-ref step 'form) (fault->json result))))

  (define (evaluate step seconds)
    (confined seconds (lambda () (evaluate! (hash-ref step 'form)) 'null)))

  (define (call request)
    (define watched (if (hash-ref request 'watch #f) state-names '()))
    (define before (state watched))
    (mark-site! 0 0)
    (define function (look-up (string->symbol (hash-ref request 'function))))
    (define value
      (call-with-values (lambda () (apply function (map import (hash-ref request 'arguments))))
                        (case-lambda [(value) value] [_ (void)])))
    (hasheq 'value (export value) 'changed_state (not (equal? before (state watched)))))

  (define (batched-call request)
    (when (hash-has-key? request 'seed) (reseed! (hash-ref request 'seed)))
    (hash-ref (call request) 'value))

  (define (batch calls slice)
    (define deadline (+ (current-inexact-milliseconds) (* 1000 slice)))
    (for/list ([request calls])
      (define reply (reply-of (lambda () (confined (hash-ref request 'seconds) (lambda () (batched-call request))))))
      #:final (or (hash-has-key? (hash-ref reply 'result) 'Err) (> (current-inexact-milliseconds) deadline))
      reply))

  (define (answer request seconds)
    (case (hash-ref request 'do)
      [("open") (open request seconds)]
      [("load") (set! state-names (map string->symbol (hash-ref request 'state))) (load-afresh request seconds)]
      [("evaluate") (evaluate request seconds)]
      [("globals") (confined seconds globals)]
      [("state") (confined seconds (lambda () (state state-names)))]
      [("reseed") (confined seconds (lambda () (reseed! (hash-ref request 'seed)) 'null))]
      [("call") (confined seconds (lambda () (call request)))]
      [("batch") (batch (hash-ref request 'calls) (hash-ref request 'slice))]))

  (define (fault->json failure)
    (hasheq 'cause (fault-cause failure)
            'diagnostic (hasheq 'message (regexp-replace* #rx"(/|C:.)qubic-entrant-[0-9]+." (fault-message failure) "")
                                'location (location (fault-position failure) (fault-span failure))
                                'function (or (function-at (fault-position failure)) 'null)
                                'notes '())))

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
      (define order (bytes->jsexpr line))
      (write-json (reply-of (lambda () (answer (hash-ref order 'request) (hash-ref order 'seconds)))))
      (newline)
      (flush-output))))
