;;; List functions of SRFI 1 and MIT Scheme. One named `srfi/1:name` takes the place of Racket's after (require srfi/1).

(provide iota any every find find-tail fold fold-left fold-right reduce delete delete-duplicates list-index
         list-tabulate take-while drop-while concatenate append-reverse zip sublist
         cons* list-head list-copy vector-for-each write-line 1+ -1+)

(define (iota count [start 0] [step 1]) (build-list count (lambda (index) (+ start (* index step)))))

;; SRFI 1 stops at the end of the shortest list, where Racket insists on one length.
(define (evened lists)
  (let ([shortest (apply min (map length lists))])
    (map (lambda (list) (if (= (length list) shortest) list (take list shortest))) lists)))

(define (any test . lists) (apply ormap test (evened lists)))
(define (every test . lists) (apply andmap test (evened lists)))
(define (fold function start . lists) (apply foldl function start (evened lists)))
(define (fold-right function start . lists) (apply foldr function start (evened lists)))
(define (zip . lists) (rows lists))

(define (list-index test first . others)
  (if (null? others) (index-where first test) (index-where (rows (cons first others)) (spreading test))))

(define (fold-left function start . lists)
  (foldl (lambda (row result) (apply function result row)) start (rows lists)))

(define (reduce function default list) (if (null? list) default (foldl function (car list) (cdr list))))
(define (find test list) (head-of (search 'find test list)))
(define (find-tail test list) (search 'find-tail test list))
(define (delete item list [same? equal?]) (filter-not (like item same?) list))
(define (delete-duplicates list [same? equal?]) (remove-duplicates list same?))
(define (list-tabulate count function) (build-list count function))
(define (take-while test list) (takef list test))
(define (drop-while test list) (dropf list test))
(define (concatenate lists) (apply append lists))
(define (append-reverse reversed tail) (append (reverse reversed) tail))
(define (sublist list start end) (drop (take list end) start))
(define (list-copy list) (map values list))
(define (vector-for-each function . vectors) (apply for-each function (map vector->list vectors)))
(define cons* list*)
(define list-head take)
(define write-line writeln)
(define 1+ add1)
(define -1+ sub1)

(define (srfi/1:remove test list) (filter-not test list))
(define (srfi/1:map function . lists) (apply map function (evened lists)))
(define (srfi/1:for-each function . lists) (apply for-each function (evened lists)))
(define (srfi/1:count test . lists) (apply count test (evened lists)))
(define (srfi/1:append-map function . lists) (apply append-map function (evened lists)))
(define (srfi/1:filter-map function . lists) (apply filter-map function (evened lists)))
(define (srfi/1:first list) (car list))
(define (srfi/1:second list) (cadr list))
(define (srfi/1:third list) (caddr list))
