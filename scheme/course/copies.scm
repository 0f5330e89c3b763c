;;; (define-player JEJ) reads the prelude again with JEJ for XXX.
;;;
;;; A course's own names take the place of the prelude's. Its other names are private, so no student's definition breaks it.

(provide define-player)

(define-syntax-rule (define-player initials) (install-player 'initials))

(define (install-player initials)
  (unless (symbol? initials) (raise-argument-error 'define-player "initials, such as JEJ" initials))
  (eval (%prelude initials) program-namespace))
