;;; The only Steel code that is not lowered from Scheme. The natives that it calls are in ../calls.rs.

;; Stands in for a function that Steel has not compiled yet.
(define %first-call (lambda arguments (%apply (%install (%eval-string (%text))) arguments)))

;; The pending call is kept by the host, so that Steel's stack does not keep its arguments alive.
(define %call-pending (lambda () (%apply (%pending-callee) (%pending-arguments))))

;;; Steel copies its whole stack for a continuation, and walks it for an error. So the stack is cut into short segments.
;;; Each runs one call, whose frame keeps the way back to the segment below.

(define %in-new-segment
  (lambda ()
    (if (%starts-segment?)
        (%call-pending)
        (%steel-call/cc (lambda (way-back) ((%cut way-back) #f))))))

;; Gives the continuation of an empty stack. That runs a segment each time that it is called.
(define %empty-stack
  (lambda ()
    (%plain-let ((continuation (%steel-call/cc (lambda (continuation) continuation))))
      (if continuation
          continuation
          (%end-segment (%steel-catch (lambda (error) (%caught error)) (lambda () (%call-pending))))))))

(define %end-segment (lambda (result) ((%way-back) result)))

;; Stands in for a function that is called deep in the stack.
(define %deep-call (lambda arguments (begin (%keep-arguments arguments) (%in-new-segment))))

(define %call/cc (lambda (receiver) (begin (%keep-call %pass-continuation receiver) (%in-new-segment))))
(define %pass-continuation (lambda (receiver) ((%tail-callee receiver 1) (%continuation))))

;; Gives the body's value, or what `%failure` takes for an exception.
(define %catch (lambda (body) (begin (%keep-call %call-caught body) (%in-new-segment))))
(define %call-caught (lambda (body) (begin (%mark-handler) ((%tail-callee body 0)))))

;;; Compiled code gives its result, or leaves a pending call that only Steel can make, and says whether it waits for that.

(define %drive
  (lambda (outcome)
    (if (%pending?)
        (if outcome (%resume (%return (%in-new-segment))) (%call-pending))
        outcome)))

(define %resume (lambda (result) (begin (%keep-call %resume result) (%drive (%resume-compiled)))))

;; Stands in for a function that is hot.
(define %hot-call (lambda arguments (begin (%keep-arguments arguments) (%drive (%run-compiled)))))
