;;; The teaching languages, from Beginning Student to Advanced Student.
;;; In a file that is written in one of them, `name` means `htdp:name` where that is defined here.

;;; A question must give #true or #false. These messages are Racket's, as check-error compares them.

(define-syntax-rule (%question form test)
  (let ([answer test]) (if (boolean? answer) answer (no-answer 'form answer))))

(define (no-answer form value) (htdp:error form "question result is not true or false: " value))

(define-syntax-rule (htdp:if question answer ...) (if (%question if question) answer ...))
(define-syntax-rule (htdp:and question ...) (and (%question and question) ...))
(define-syntax-rule (htdp:or question ...) (or (%question or question) ...))
(define-syntax-rule (htdp:when question body ...) (when (%question when question) body ...))
(define-syntax-rule (htdp:unless question body ...) (unless (%question unless question) body ...))

(define-syntax htdp:cond
  (syntax-rules (else)
    [(_ [question answer ...] ... [else otherwise ...])
     (cond [(%question cond question) answer ...] ... [else otherwise ...])]
    [(_ [question answer ...] ...)
     (htdp:cond [question answer ...] ... [else (error 'cond "all question results were false")])]))

(define-syntax htdp:case
  (syntax-rules (else)
    [(_ key choice ... [else otherwise ...]) (case key choice ... [else otherwise ...])]
    [(_ key choice ...) (case key choice ... [else (error 'case "the expression matched none of the choices")])]))

(define (htdp:not value)
  (if (boolean? value) (not value) (htdp:error 'not "expected either #true or #false; given " value)))

;;; Signatures are accepted, and not checked.

(define-syntax-rule (htdp:: name signature) (begin))
(define-syntax-rule (htdp:signature description) (void))

;;; Lists and tables

(define (htdp:cons item items)
  (if (or (pair? items) (null? items))
      (cons item items)
      (htdp:error 'cons "second argument must be a list, but received " item " and " items)))

(define (htdp:member item items) (and (%member item items) #t))
(define (htdp:member? item items) (and (%member item items) #t))
(define (htdp:memq item items) (and (memq item items) #t))
(define (htdp:memq? item items) (and (memq item items) #t))
(define (htdp:remove-all item items) (remove* (list item) items))

;; A table's entries are given as lists of two items.
(define (as-pairs entries) (map (lambda (entry) (cons (first entry) (second entry))) entries))
(define (htdp:make-hash [entries '()]) (make-hash (as-pairs entries)))
(define (htdp:make-hasheq [entries '()]) (make-hasheq (as-pairs entries)))
(define (htdp:make-immutable-hash [entries '()]) (make-immutable-hash (as-pairs entries)))
(define (htdp:make-immutable-hasheq [entries '()]) (make-immutable-hasheq (as-pairs entries)))
(define (htdp:make-hasheqv [entries '()]) (make-hasheqv (as-pairs entries)))
(define (htdp:make-immutable-hasheqv [entries '()]) (make-immutable-hasheqv (as-pairs entries)))

;;; Numbers

(define htdp:e (exp 1))
(define (htdp:sinh x) (/ (- (exp x) (exp (- x))) 2))
(define (htdp:cosh x) (/ (+ (exp x) (exp (- x))) 2.0))
(define (htdp:=~ a b tolerance) (<= (abs (- a b)) tolerance))
(define (htdp:equal~? a b tolerance) (alike? a b (lambda (x y) (htdp:=~ x y tolerance))))

(define (htdp:number->string-digits number places)
  (let ([digits (reverse (string->list (real->decimal-string number places)))])
    (string-trim (list->string (reverse (dropf digits (lambda (digit) (char=? digit #\0))))) ".")))

;;; Strings

(define (htdp:explode text) (map string (string->list text)))
(define (htdp:implode letters) (apply string-append letters))
(define (htdp:replicate count text) (apply string-append (make-list count text)))
(define (htdp:string-ith text index) (string (string-ref text index)))
(define (htdp:int->string code) (string (integer->char code)))
(define (htdp:string->int letter) (char->integer (string-ref letter 0)))
(define (htdp:boolean->string truth) (if (boolean=? truth #t) "#true" "#false"))
(define (htdp:string-numeric? text) (andmap char-numeric? (string->list text)))
(define (htdp:string-alphabetic? text) (andmap char-alphabetic? (string->list text)))
(define (htdp:string-whitespace? text) (andmap char-whitespace? (string->list text)))
(define (htdp:string-upper-case? text) (andmap char-upper-case? (string->list text)))
(define (htdp:string-lower-case? text) (andmap char-lower-case? (string->list text)))

;; The part comes first here, and second in Racket.
(define (htdp:string-contains? part text) (string-contains? text part))
(define (htdp:string-contains-ci? part text) (string-contains? (string-foldcase text) (string-foldcase part)))

;;; Output and errors

(define (htdp:format pattern . items) (%teaching-format pattern items))
(define (htdp:printf pattern . items) (display (%teaching-format pattern items)))
(define (htdp:display value . port) (apply display (htdp:format "~a" value) port))
(define (htdp:write value . port) (apply display (htdp:format "~s" value) port))
(define (htdp:print value . port) (apply display (htdp:format "~v" value) port))
(define (htdp:pretty-print value) (htdp:printf "~v~n" value))

;; The message is all the parts run together, after any function's name.
(define (htdp:error . parts)
  (define (spelt part) (if (string? part) part (htdp:format "~v" part)))
  (if (and (pair? parts) (symbol? (car parts)))
      (error (car parts) "~a" (string-append* (map spelt (cdr parts))))
      (error (string-append* (map spelt parts)))))
