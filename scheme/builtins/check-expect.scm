;;; `check-expect` and its kin. A file's tests wait until its last form has run.

(provide check-expect check-within check-error check-satisfied check-member-of check-range check-random test)

;; The waiting tests of each file that is being run, newest first. A test is (place . judge), where `judge` gives #f
;; or a complaint.
(define waiting-tests (box '()))

(define (start-tests) (set-box! waiting-tests (cons '() (unbox waiting-tests))))

(define (add-test place judge)
  (match (unbox waiting-tests)
    [(cons own outer) (set-box! waiting-tests (cons (cons (cons place judge) own) outer))]
    ['() (judge-tests (list (cons place judge)))]))

(define (finish-tests)
  (match (unbox waiting-tests)
    [(cons own outer) (set-box! waiting-tests outer) (judge-tests (reverse own))]
    ['() (void)]))

;; Runs the tests so far, as `#lang racket` requires.
(define (test)
  (unless (null? (unbox waiting-tests)) (finish-tests) (start-tests)))

(define (judge-tests tests)
  (define (complaint test)
    (let ([text (with-handlers ([void (lambda (raised) (format "it raised an error: ~a" (raised-text raised)))]) ((cdr test)))])
      (and text (format "~a: ~a" (car test) text))))
  (let ([complaints (filter-map complaint tests)] [count (length tests)])
    (cond [(pair? complaints)
           (for ([text complaints]) (printf "~n~a" text))
           (newline)
           (if (= count 1) (displayln "The test failed.") (printf "~a of the ~a tests failed.~n" (length complaints) count))]
          [(= count 1) (displayln "The test passed!")]
          [(= count 2) (displayln "Both tests passed!")]
          [(> count 2) (printf "All ~a tests passed!~n" count)])))

(define (raised-text raised) (if (exn? raised) (exn-message raised) (format "~s" raised)))
(define (unless-true holds? pattern . items) (and (not holds?) (%teaching-format pattern items)))

(define-syntax-rule (%test complaint) (add-test (%place) (lambda () complaint)))
(define-syntax-rule (check-expect actual expected) (%test (judge-equal actual expected)))
(define-syntax-rule (check-within actual expected tolerance) (%test (judge-near actual expected tolerance)))
(define-syntax-rule (check-satisfied actual holds?) (%test (judge-satisfied actual holds? 'holds?)))
(define-syntax-rule (check-member-of actual choice ...) (%test (judge-member actual (list choice ...))))
(define-syntax-rule (check-range actual least most) (%test (judge-range actual least most)))
(define-syntax-rule (check-error faulty message ...) (%test (judge-error (lambda () faulty) message ...)))

;; Both sides draw the same random numbers.
(define-syntax-rule (check-random actual expected)
  (%test (let ([seed (random 1000000)]) (judge-equal (begin (random-seed seed) actual) (begin (random-seed seed) expected)))))

(define (judge-equal actual expected)
  (define (same-number? a b)
    (when (or (inexact? a) (inexact? b)) (error "check-expect cannot compare inexact numbers; use check-within"))
    (= a b))
  (unless-true (alike? actual expected same-number?) "the actual value ~v differs from ~v, the expected value" actual expected))

(define (judge-near actual expected tolerance)
  (unless-true (alike? actual expected (lambda (a b) (<= (abs (- a b)) tolerance)))
               "the actual value ~v is not within ~v of ~v, the expected value" actual tolerance expected))

(define (judge-satisfied actual holds? name)
  (unless-true (eq? (holds? actual) #t) "the actual value ~v does not satisfy ~a" actual name))

(define (judge-member actual choices)
  (unless-true (member actual choices) "the actual value ~v is none of ~v" actual choices))

(define (judge-range actual least most)
  (unless-true (<= least actual most) "the actual value ~v is not between ~v and ~v" actual least most))

(define (judge-error faulty [message #f])
  (with-handlers ([exn:fail? (lambda (raised)
                               (unless-true (or (not message) (equal? message (exn-message raised)))
                                            "the error's message was ~s, not ~s" (exn-message raised) message))])
    (unless-true #f "an error was expected, but the value was ~v" (faulty))))
