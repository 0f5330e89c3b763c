;;; Building strings. A function named `name/keywords` serves the calls of `name` that have keywords.

(provide ~a ~s ~v string-join string-append* build-string real->decimal-string
         with-output-to-string call-with-output-string with-input-from-string)

;; Binds each variable to its keyword's value in the association list `given`, or to its default.
(define-syntax-rule (with-keywords name given ([keyword variable default] ...) body)
  (let* ([variable (let ([entry (assq 'keyword given)]) (if entry (cdr entry) default))] ...)
    (for ([entry given])
      (unless (memq (car entry) '(keyword ...)) (%refuse (format "~a: the keyword ~a is not supported" 'name (car entry)))))
    body))

(define (string-append* . strings) (apply string-append (apply list* strings)))
(define (build-string count function) (list->string (build-list count function)))

(define (string-join strings [separator " "])
  (unless (and (list? strings) (andmap string? strings)) (raise-argument-error 'string-join "a list of strings" strings))
  (apply string-append (add-between strings separator)))

(define (string-join/keywords given strings [separator " "])
  (with-keywords string-join given
      ([#:before-first opening ""] [#:before-last last-separator separator] [#:after-last closing ""])
    (if (< (length strings) 2)
        (string-append opening (string-join strings) closing)
        (string-append opening (string-join (drop-right strings 1) separator) last-separator (last strings) closing))))

(define (formatted directive items separator)
  (string-join (map (lambda (item) (format directive item)) items) separator))

(define (~a . items) (formatted "~a" items ""))
(define (~s . items) (formatted "~s" items " "))
(define (~v . items) (formatted "~v" items " "))

(define (~a/keywords given . items)
  (with-keywords ~a given
      ([#:separator separator ""] [#:width width #f] [#:min-width least (or width 0)] [#:max-width most (or width +inf.0)]
       [#:align align 'left] [#:pad-string filler " "]
       [#:left-pad-string left-filler filler] [#:right-pad-string right-filler filler])
    (let* ([whole (formatted "~a" items separator)]
           [text (if (> (string-length whole) most) (substring whole 0 most) whole)]
           [gap (max 0 (- least (string-length text)))]
           [left (case align [(left) 0] [(right) gap] [(center) (quotient gap 2)])])
      (string-append (padding left-filler left) text (padding right-filler (- gap left))))))

(define (padding filler width)
  (unless (= (string-length filler) 1) (%refuse "~a: a pad string of other than one character is not supported"))
  (make-string width (string-ref filler 0)))

(define (real->decimal-string number [places 2])
  (unless (natural? places) (raise-argument-error 'real->decimal-string "an exact integer, 0 or more" places))
  (let* ([scale (expt 10 places)] [scaled (round (* (abs (inexact->exact number)) scale))])
    (format "~a~a.~a" (if (negative? number) "-" "") (quotient scaled scale)
            (substring (number->string (+ scale (remainder scaled scale))) 1))))

(define (call-with-output-string function)
  (let ([port (open-output-string)]) (function port) (get-output-string port)))

(define (with-output-to-string body)
  (call-with-output-string (lambda (port) (parameterize ([current-output-port port]) (body)))))

(define (with-input-from-string text body)
  (parameterize ([current-input-port (open-input-string text)]) (body)))
