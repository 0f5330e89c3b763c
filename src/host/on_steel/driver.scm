;;; The only Steel code that is not lowered from Scheme. The natives that it calls are in ../calls.rs.

;; Stands in for a function that Steel has not compiled yet.
(define %first-call (lambda arguments (%apply (%install (%eval-string (%text))) arguments)))

;; Compiled code gives either its result, or a request for a call that only Steel can make:
;; whether it waits for the result, the function, and the arguments.
(define %drive
  (lambda (outcome)
    (if (%request? outcome)
        (if (%part outcome 0)
            (%drive (%resume (%apply (%part outcome 1) (%part outcome 2))))
            (%apply (%part outcome 1) (%part outcome 2)))
        outcome)))

;; Stands in for a function that is hot.
(define %hot-call (lambda arguments (%drive (%run-compiled arguments))))

;; The continuation is wrapped because Steel's `apply` would resume it one instruction late.
(define %call/cc
  (lambda (receiver)
    (%steel-call/cc
     (lambda (continuation) ((%driver-callee receiver 1 #t) (%continuation (lambda (value) (continuation value))))))))

;; Gives (#t . value), or (#f . exception).
(define %catch
  (lambda (body)
    (%plain-let ((frames (%continuation #f)))
      (%steel-catch (lambda (error) (n:cons #f (%caught error frames)))
                    (lambda () (n:cons #t (%return ((%driver-callee body 0 #f)))))))))
