;;; (profile expression), which DrRacket lacks.

(provide profile)

(define-syntax-rule (profile body ...) (profiled (lambda () body ...)))

;; The table is printed however the body ends.
(define (profiled body)
  (dynamic-wind %start-profile body (lambda () (display (%stop-profile)))))
