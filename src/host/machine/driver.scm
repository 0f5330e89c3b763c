;;; The only Steel code that is not lowered from Scheme. The natives that it calls are in calls.rs.

;; Stands in for a function that Steel has not compiled yet.
(define %first-call (lambda arguments (%apply (%install (%eval-string (%text))) arguments)))

(define %call/cc
  (lambda (receiver) (%steel-call/cc (lambda (continuation) ((%tail-callee receiver) (%continuation continuation))))))

;; Gives (#t . value), or (#f . exception).
(define %catch
  (lambda (body)
    (%plain-let ((frames (%frames)))
      (%steel-catch (lambda (error) (n:cons #f (%caught error frames)))
                    (lambda () (n:cons #t (%return ((%inner-callee body)))))))))
