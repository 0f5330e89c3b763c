;;; rackunit. A check runs where it stands. One that fails is reported on the error port, and the program goes on.

(provide check-equal? check-not-equal? check-eq? check-not-eq? check-eqv? check-not-eqv? check-=
         check-true check-false check-not-false check-pred check-exn check-not-exn check-match
         test-case test-begin test-equal? test-true test-false test-suite define-test-suite run-tests
         define-check define-simple-check define-binary-check fail-check)

;; What a failed check raises to end its test case. `details` are (label . text) pairs.
(struct check-failure (details))

;; The names of the suites and the case that are running, innermost first.
(define test-names (make-parameter '()))
(define within-test? (make-parameter #f))
;; How each test of the running suite ended.
(define test-outcomes (make-parameter #f))

(define (report-test heading details)
  (eprintf "--------------------~n")
  (unless (null? (test-names)) (eprintf "~a~n" (string-join (reverse (test-names)) " > ")))
  (eprintf "~a~n" heading)
  (for ([detail details]) (eprintf "~a~a~n" (~a (car detail) ":" #:min-width 12) (cdr detail)))
  (eprintf "--------------------~n")
  heading)

;; Runs one test, unless it is a part of another. `details` say where it stands, in case of an error.
(define (run-test details body)
  (define (report raised)
    (if (check-failure? raised)
        (report-test 'FAILURE (check-failure-details raised))
        (report-test 'ERROR `(,@details (message . ,(if (exn? raised) (exn-message raised) raised))))))
  (if (within-test?)
      (body)
      (let ([outcome (with-handlers ([void report]) (parameterize ([within-test? #t]) (body) 'success))])
        (when (test-outcomes) (test-outcomes (cons outcome (test-outcomes)))))))

;; `holds?` takes the arguments that `labels` name. One more argument is a message.
(define (run-check own-name place labels holds? arguments)
  (define name (string->symbol (string-replace (symbol->string own-name) "rackunit:" "")))
  (define details `((name . ,name) (location . ,place)))
  (define (described label value) (cons label (~v value)))
  (run-test details
            (lambda ()
              (let* ([given (arguments)] [count (length labels)])
                (unless (<= count (length given) (+ count 1))
                  (%contract-error name "expected ~a to ~a arguments, given ~a" count (+ count 1) (length given)))
                (unless (apply holds? (take given count))
                  (raise (check-failure (append details (map described (take `(,@labels message) (length given)) given)))))))))

(define-syntax-rule (%define-check (name label ...) holds?)
  (define-syntax-rule (name argument (... ...))
    (run-check 'name (%place) '(label ...) (lambda (label ...) holds?) (lambda () (list argument (... ...))))))

(%define-check (rackunit:check relation actual expected) (relation actual expected))
(%define-check (check-equal? actual expected) (equal? actual expected))
(%define-check (check-not-equal? actual other) (not (equal? actual other)))
(%define-check (check-eq? actual expected) (eq? actual expected))
(%define-check (check-not-eq? actual other) (not (eq? actual other)))
(%define-check (check-eqv? actual expected) (eqv? actual expected))
(%define-check (check-not-eqv? actual other) (not (eqv? actual other)))
(%define-check (check-= actual expected tolerance) (<= (abs (- actual expected)) tolerance))
(%define-check (rackunit:check-within actual expected tolerance)
               (alike? actual expected (lambda (a b) (<= (abs (- a b)) tolerance))))
(%define-check (check-true actual) (eq? actual #t))
(%define-check (check-false actual) (not actual))
(%define-check (check-not-false actual) actual)
(%define-check (check-pred predicate actual) (predicate actual))
(%define-check (check-exn predicate thunk) (with-handlers ([void predicate]) (thunk) #f))
(%define-check (check-not-exn thunk) (with-handlers ([void not]) (thunk) #t))
(%define-check (rackunit:fail) #f)

(define-syntax-rule (check-match value pattern condition ...)
  (run-check 'check-match (%place) '(actual) (match-lambda [pattern (and condition ...)] [_ #f]) (lambda () (list value))))

;;; A program's own checks

(define-syntax-rule (define-simple-check (name label ...) body ...) (%define-check (name label ...) (let () body ...)))

(define-syntax define-binary-check
  (syntax-rules ()
    [(_ (name relation actual expected)) (define-simple-check (name actual expected) (relation actual expected))]
    [(_ (name actual expected) body ...) (define-simple-check (name actual expected) body ...)]))

;; It holds unless its body fails a check.
(define-syntax-rule (define-check (name label ...) body ...) (define-simple-check (name label ...) body ... #t))

(define (fail-check [message ""]) (raise (check-failure `((message . ,message)))))

;;; Cases and suites

(define-syntax-rule (test-begin body ...) (run-test `((location . ,(%place))) (lambda () body ... (void))))
(define-syntax-rule (test-case name body ...) (parameterize ([test-names (cons name (test-names))]) (test-begin body ...)))
(define-syntax-rule (test-equal? name actual expected) (test-case name (check-equal? actual expected)))
(define-syntax-rule (test-true name actual) (test-case name (check-true actual)))
(define-syntax-rule (test-false name actual) (test-case name (check-false actual)))

(struct rackunit-suite (name body))

(define-syntax-rule (test-suite name test ...) (rackunit-suite name (lambda () (run-if-suite test) ... (void))))
(define-syntax-rule (define-test-suite name test ...) (define name (test-suite (symbol->string 'name) test ...)))

(define (run-if-suite value)
  (when (rackunit-suite? value)
    (parameterize ([test-names (cons (rackunit-suite-name value) (test-names))]) ((rackunit-suite-body value)))))

;; Gives the number of tests that did not succeed.
(define (run-tests suite [verbosity 'normal])
  (let* ([outcomes (parameterize ([test-outcomes '()]) (run-if-suite suite) (test-outcomes))]
         [tally (lambda (kind) (count (lambda (outcome) (eq? outcome kind)) outcomes))]
         [unsuccessful (- (length outcomes) (tally 'success))])
    ((if (= unsuccessful 0) printf eprintf) "~a success(es) ~a failure(s) ~a error(s) ~a test(s) run~n"
                                            (tally 'success) (tally 'FAILURE) (tally 'ERROR) (length outcomes))
    unsuccessful))
