;;; Generators of random numbers.

(provide current-pseudo-random-generator)

(define current-pseudo-random-generator
  (let ([current (%first-generator)])
    (case-lambda [() current]
                 [(new) (%change-generator current new) (set! current new)])))
