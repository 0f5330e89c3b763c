;;; (explain expression), which DrRacket lacks. (explain 7) opens call 7 of its tree, and (explain 7 20) a folded row.

(provide explain)

(define-syntax explain
  (syntax-rules ()
    [(_) (explain 0)]
    [(_ expression last ...)
     (if (exact-nonnegative-integer? 'expression)
         (display (%recorded-calls 'expression last ...))
         (explained (lambda () expression last ...)))]))

;; The tree is printed however the body ends. Under a handler the body is sure to be called by Steel, which records.
(define (explained body)
  (dynamic-wind (lambda () (%start-recording body))
                (lambda () (call-handled '() body (unbox winders)))
                (lambda () (display (%stop-recording)))))
