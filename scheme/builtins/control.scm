;;; Calling, continuations, handlers, `eval` and tracing.

(provide null empty true false eof pi
         apply call-with-values call-with-current-continuation call/cc call-with-escape-continuation call/ec
         dynamic-wind make-parameter force promise?
         identity const negate conjoin disjoin curry curryr compose compose1 xor
         eval load load-relative interaction-environment scheme-report-environment make-base-namespace
         current-namespace namespace? namespace-anchor->namespace
         quotient/remainder exact-round exact-floor exact-ceiling exact-truncate positive-integer? nonnegative-integer?
         gensym)

(define null '())
(define empty '())
(define true #t)
(define false #f)
(define eof (eof-object))
(define pi 3.141592653589793)

(define (apply function . arguments)
  (%apply function (if (and (pair? arguments) (null? (cdr arguments)) (list? (car arguments))) (car arguments) (%spread arguments))))

(define (call-with-values producer consumer) (apply consumer (%values->list (producer))))

(define (identity value) value)
(define (const value) (lambda ignored value))

(define (check-functions name . functions)
  (for ([function functions]) (unless (procedure? function) (raise-argument-error name "a function" function))))

(define (negate test)
  (check-functions 'negate test)
  (%with-arity (procedure-arity-mask test) (lambda arguments (not (apply test arguments)))))

(define (conjoin . tests)
  (apply check-functions 'conjoin tests)
  (lambda arguments (andmap (lambda (test) (apply test arguments)) tests)))

(define (disjoin . tests)
  (apply check-functions 'disjoin tests)
  (lambda arguments (ormap (lambda (test) (apply test arguments)) tests)))

(define (xor a b) (if a (and (not b) a) b))

(define (compose . functions)
  (apply check-functions 'compose functions)
  (cond [(null? functions) values]
        [(null? (cdr functions)) (car functions)]
        [else (let ([inner (apply compose (cdr functions))])
                (%with-arity (procedure-arity-mask inner)
                             (lambda arguments (call-with-values (lambda () (apply inner arguments)) (car functions)))))]))
(define compose1 compose)

(define (enough? function arguments)
  (<= 0 (arithmetic-shift (procedure-arity-mask function) (- (length arguments))) 1))

;; The arity mask of what takes as many more arguments as `function` could, or fewer.
(define (arity-left function gathered)
  (let widen ([mask (arithmetic-shift (procedure-arity-mask function) (- (length gathered)))])
    (cond [(< mask 0) -1]
          [(= mask 0) 0]
          [else (+ 1 (* 2 (widen (quotient mask 2))))])))

;; Gathers arguments with `combine` until `function` takes that many.
(define (curried function combine gathered)
  (%with-arity (arity-left function gathered)
               (lambda arguments
                 (let ([all (combine gathered arguments)])
                   (if (or (procedure-arity-includes? function (length all)) (enough? function all))
                       (apply function all)
                       (curried function combine all))))))

;; The first arguments lead to a call only if `function` could take no more.
(define (start-currying name function combine arguments)
  (define (start . first) (if (enough? function first) (apply function first) (curried function combine first)))
  (check-functions name function)
  (if (null? arguments) (%with-arity (arity-left function '()) (lambda first (apply start first))) (apply start arguments)))

(define (curry function . arguments) (start-currying 'curry function append arguments))
(define (curryr function . arguments) (start-currying 'curryr function (lambda (old new) (append new old)) arguments))

(define (choosing-by-count clauses)
  (define (first-that-takes count)
    (or (findf (lambda (clause) (procedure-arity-includes? clause count)) clauses)
        (%contract-error 'case-lambda "no clause takes ~a arguments" count)))
  (%with-arity (apply bitwise-ior (map procedure-arity-mask clauses))
               (lambda arguments (apply (first-that-takes (length arguments)) arguments))))

(define (quotient/remainder a b) (values (quotient a b) (remainder a b)))
(define (exact-round number) (inexact->exact (round number)))
(define (exact-floor number) (inexact->exact (floor number)))
(define (exact-ceiling number) (inexact->exact (ceiling number)))
(define (exact-truncate number) (inexact->exact (truncate number)))
(define (positive-integer? value) (and (integer? value) (> value 0)))
(define (nonnegative-integer? value) (and (integer? value) (>= value 0)))

(define symbols-made (box 0))
(define (gensym [base "g"])
  (set-box! symbols-made (+ (unbox symbols-made) 1))
  (string->uninterned-symbol (format "~a~a" base (unbox symbols-made))))

;;; Dynamic extents

;; The (before . after) thunks of each dynamic-wind that is under way, innermost first.
(define winders (box '()))

(define (dynamic-wind before during after)
  (before)
  (set-box! winders (cons (cons before after) (unbox winders)))
  (let ([result (during)])
    (set-box! winders (cdr (unbox winders)))
    (after)
    result))

;; Leaves and enters extents until `target` are the ones under way.
(define (wind-to target)
  (let ([here (unbox winders)])
    (cond [(eq? here target) (void)]
          [(>= (length here) (length target)) (set-box! winders (cdr here)) ((cdar here)) (wind-to target)]
          [else (wind-to (cdr target)) ((caar target)) (set-box! winders target)])))

(define (call-with-current-continuation receiver)
  (%check-function 'call/cc receiver 1)
  (let ([here (unbox winders)])
    (%call/cc (lambda (resume) (receiver (lambda results (wind-to here) (resume (%apply values results))))))))
(define call/cc call-with-current-continuation)
(define call-with-escape-continuation call-with-current-continuation)
(define call/ec call-with-current-continuation)

;; `handlers` are (applies? . handler) pairs. One runs only once the protected frames are gone.
(define (call-handled handlers body here)
  (let* ([outcome (%catch body)] [exception (%failure outcome)])
    (cond [(not exception) outcome]
          ;; What the after-thunks raise goes to these handlers too.
          [(not (eq? here (unbox winders))) (call-handled handlers (lambda () (wind-to here) (raise exception)) here)]
          [else (let* ([value (%raised-value exception)] [chosen (findf (lambda (entry) ((car entry) value)) handlers)])
                  (if chosen ((cdr chosen) value) (raise exception)))])))

(define (make-parameter value [guard #f])
  (when guard (%refuse "make-parameter: a guard is not supported"))
  (case-lambda [() value] [(new) (set! value new)]))

(define (call-parameterized parameters settings body)
  (define (swap)
    (set! settings (map (lambda (parameter new) (begin0 (parameter) (parameter new))) parameters settings)))
  (dynamic-wind swap body swap))

;;; Promises

(struct promise (done? content) #:mutable)

(define (force value)
  (cond [(not (promise? value)) value]
        [(promise-done? value) (promise-content value)]
        [else (let ([result ((promise-content value))])
                (unless (promise-done? value) (set-promise-content! value result) (set-promise-done?! value #t))
                (promise-content value))]))

;;; Code as data

;; `top-level` is the expander's number for it.
(struct namespace (top-level))
(define program-namespace (namespace 0))
(define current-namespace (make-parameter program-namespace))

(define (eval code [where (current-namespace)]) ((%lower code (namespace-top-level where))))
(define (load path) (evaluate-in-turn (%read-file path (namespace-top-level (current-namespace))) (current-namespace)))

;; Each form runs once, as in Racket: a continuation that returns to an earlier one goes on with those that are left.
(define (evaluate-in-turn forms where)
  (let loop ([results (void)])
    (if (null? forms)
        results
        (let ([form (car forms)])
          (set! forms (cdr forms))
          (loop (eval form where))))))

(define load-relative load)
(define (interaction-environment) (current-namespace))
(define (make-base-namespace) (namespace (%new-top-level)))
(define (scheme-report-environment version) (make-base-namespace))
(define (namespace-anchor->namespace anchor) anchor)

;;; What match expands to

(define (no-matching-clause value) (error 'match "no matching clause for ~s" value))

;; Runs the body of a clause that has (=> give-up). Gives #f if it gives up, or else a function that gives its result.
(define (try-clause body)
  (let/ec return (const (body (lambda () (return #f))))))

;; Tries `proceed` after the longest run of items that `fit` takes, then after shorter ones, down to `least`.
;; `fit` gives a list of an item's variables. `proceed` gets the rest of the list, and a function for a variable's values.
(define (match-repetition fit least items proceed)
  (let try ([items items] [rows '()])
    (let ([row (and (pair? items) (fit (car items)))])
      (or (and row (try (cdr items) (cons row rows)))
          (and (>= (length rows) least) (proceed items (lambda (at) (reverse (map (lambda (row) (list-ref row at)) rows)))))))))

;;; Watching a program

(define (timed body)
  (let* ([cpu (current-process-milliseconds)] [real (current-milliseconds)] [result (body)])
    (printf "cpu time: ~a real time: ~a gc time: 0~n" (- (current-process-milliseconds) cpu) (- (current-milliseconds) real))
    result))

(define trace-depth (make-parameter 0))
(define originals (make-hasheq))

;; So that (reload) can trace them again.
(define traced-names (make-hasheq))

(define (traced name look-up)
  (define function (with-handlers ([exn:fail? (lambda (_) (error 'trace "there is no function named ~a" name))]) (look-up)))
  (define original (untraced function))
  (define (tracing . arguments)
    (let ([indent (make-string (min (trace-depth) 40) #\space)])
      (printf "~a> ~s~n" indent (cons name arguments))
      (let ([result (parameterize ([trace-depth (+ (trace-depth) 1)]) (apply original arguments))])
        (printf "~a< ~s~n" indent result)
        result)))
  (unless (procedure? function) (raise-argument-error 'trace "a function" function))
  (hash-set! originals tracing original)
  (hash-set! traced-names name #t)
  tracing)

(define (untraced function) (hash-ref originals function (lambda () function)))
