;;; The dialect's functions and forms whose cost can depend on a size. Each line of output is a case's nanoseconds for a
;;; small size and for ten times that, and then the case. This file runs unchanged under `racket -f`.

(require (only-in srfi/1 any every find find-tail fold fold-right reduce delete list-index take-while drop-while
                  concatenate append-reverse zip iota list-copy list-tabulate))

(define (nanoseconds thunk)
  (let measure ([count 1])
    (let* ([start (current-process-milliseconds)]
           [_ (for ([i count]) (thunk))]
           [elapsed (- (current-process-milliseconds) start)])
      (if (< elapsed 20) (measure (* 2 count)) (quotient (* elapsed 1000000) count)))))

(define-syntax-rule (cases n ([name value] ...) expression ...)
  (let ([thunks (lambda (n) (let* ([name value] ...) (list (lambda () expression) ...)))])
    (for ([small (thunks 500)] [large (thunks 5000)] [text '(expression ...)])
      (printf "~a ~a ~s~n" (nanoseconds small) (nanoseconds large) text))))

(cases n ([l (range n)] [twin (range n)] [other (cons -1 (cdr l))] [pairs (map cons l l)] [lists (map list l)])
  (list? l) (first l) (rest l) (second l) (tenth l) (last l) (last-pair l) (length l) (append l l) (append '(1) l)
  (append* lists) (reverse l) (list-ref l 3) (list-tail l 3) (list-set l 3 0) (list-update l 3 add1) (take l 3) (drop l 3)
  (take-right l 3) (drop-right l 3) (split-at l 3) (takef l zero?) (dropf l zero?) (splitf-at l zero?) (list-prefix? '(0 1) l)
  (make-list n 0) (build-list n values) (range n) (inclusive-range 1 n) (flatten lists) (shuffle l) (add-between l 0)
  (cartesian-product l '(1 2)) (combinations l 1) (sort l <) (sort l >) (sort l < #:key -) (list* 1 l) (apply + l) (apply max l)
  (equal? l twin) (equal? l other) (member 3 l) (memq 3 l) (memv 3 l) (memf positive? l) (findf positive? l) (member -1 l)
  (assoc 3 pairs) (assq 3 pairs) (assf positive? pairs) (index-of l 3) (index-where l positive?) (indexes-of l 3)
  (remove 3 l) (remq 3 l) (remf positive? l) (remove* '(1 2) l) (remove-duplicates l) (remove-duplicates l eq?)
  (remove-duplicates l #:key -) (check-duplicates l) (check-duplicates (cons 0 l)) (argmin - l) (count even? l)
  (map - l) (map + l l l l) (for-each - l) (andmap positive? l) (ormap number? l) (ormap = l l) (foldl + 0 l) (foldr + 0 l)
  (foldl + 0 l l) (filter even? l) (filter-map - l) (append-map list l) (partition even? l) (group-by values l) (group-by values l eq?)
  (any number? l) (every positive? l) (find number? l) (find-tail number? l) (fold + 0 l) (fold-right + 0 l) (reduce + 0 l)
  (delete 3 l) (list-index number? l) (take-while zero? l) (drop-while zero? l) (concatenate lists) (append-reverse l l) (zip l l)
  (iota n) (list-copy l) (list-tabulate n values) (~a l) (format "~s" lists)
  (for/first ([x l]) x) (for/or ([x (in-list l)]) x) (for/first ([x (in-range n)]) x) (for/first ([x (in-inclusive-range 1 n)]) x)
  (for/list ([x l]) x) (for/vector ([x l]) x) (for/sum ([x l] #:break (> x 3)) x) (for/hash ([x l]) (values x x))
  (match l [(list a b ...) b]) (match l [(list a ... z) a]) (match l [(list a ... 3 b ...) a]) (match l [(list a ... -1 b ...) a] [_ 0])
  (match lists [(list (list a) ...) a]) (match l [(list a b) a] [_ 0]) (match l [`(,a ,@b) b]) `(1 ,@l) (case n [(1 2) 0] [else 1]))

(cases n ([v (build-vector n values)] [twin (vector-copy v)] [other (make-vector n -1)])
  (vector-length v) (vector-ref v 3) (vector-set! twin 3 3) (vector->list v) (vector-copy v) (vector-copy v 0 3) (vector-append v v)
  (vector-copy! twin 0 v 0 3) (vector-map - v) (vector-map + v v) (vector-filter even? v) (vector-count even? v) (vector-member 3 v)
  (vector-argmin - v) (vector-take v 3) (vector-drop v (- n 3)) (vector-sort v >) (vector-fill! other -1) (build-vector n values)
  (equal? v twin) (equal? v other) (for/first ([x v]) x) (for/first ([x (in-vector v 1)]) x) (match v [(vector a b) a] [_ 0]))

(cases n ([s (make-string n #\a)] [other (make-string n #\b)] [words (make-list n "a")] [spaced (string-join words)])
  (string-length s) (string-ref s 3) (string-set! s 3 #\a) (substring s 0 3) (string-copy s) (string-append s s) (string->list s)
  (string-upcase s) (string=? s other) (string<? s other) (string-ci=? s other) (equal? s other) (string-contains? s "aa")
  (string-prefix? s "aa") (string-suffix? s "aa") (string-trim spaced) (string-split spaced) (string-join words) (string-append* words)
  (string-replace spaced " " "") (string->symbol s) (build-string n (const #\a)) (for/first ([c s]) c) (for/first ([c (in-string s 1)]) c)
  (with-output-to-string (lambda () (for-each display words)))
  (let ([in (open-input-string spaced)]) (for ([word words]) (read in)))
  (let ([in (open-input-string spaced)]) (for ([word words]) (read-char in))))

(cases n ([pairs (map cons (range n) (range n))] [table (make-hash pairs)] [frozen (make-immutable-hash pairs)]
          [by-table (make-hash (for/list ([i n]) (cons (hash 1 i) i)))] [by-list (make-hash (for/list ([i n]) (cons (list 1 i) i)))])
  (hash-ref table 3) (hash-set! table 3 3) (begin (hash-remove! table 0) (hash-set! table 0 0)) (hash-update! table 3 values)
  (hash-count table) (hash-copy table) (hash-keys table) (hash->list table) (hash-map table +) (hash-for-each table +)
  (hash-ref frozen 3) (hash-set frozen -1 0) (hash-set frozen 3 0) (hash-remove frozen 3) (hash-update frozen 3 add1) (hash-count frozen)
  (hash-keys frozen) (hash-copy frozen) (equal? frozen (hash-set (hash-set frozen 3 0) 3 3)) (make-immutable-hash pairs)
  (for/fold ([frozen frozen]) ([i n]) (hash-set frozen 3 i)) (for/fold ([frozen frozen]) ([i n]) (hash-remove frozen i))
  (hash-ref by-table (hash 1 3)) (hash-ref by-list '(1 3))
  (for/first ([(key value) table]) key) (for/first ([key (in-hash-keys table)]) key) (for/first ([(key value) frozen]) key))

;; Calls `around` at each level of a recursion, with a function that goes on to the next.
(define (nested n around) (if (= n 0) 0 (+ 1 (around (lambda () (nested (- n 1) around))))))

(cases n ([setting (make-parameter 0)] [kept #f] [keep (lambda (k) (set! kept k) 0)])
  (nested n (lambda (next) (next)))
  (nested n (lambda (next) (with-handlers ([string? values]) (next))))
  (nested n (lambda (next) (with-handlers ([number? values]) (raise (next)))))
  (nested n (lambda (next) (with-handlers ([void void]) (car 0)) (next)))
  (with-handlers ([void void]) (nested n (lambda (next) (with-handlers ([string? values]) (car (next))))))
  (nested n (lambda (next) (let/ec k (next))))
  (nested n (lambda (next) (let/ec k (keep k) (k (next)))))
  (nested n (lambda (next) (call/cc keep) (next)))
  (nested n (lambda (next) (+ (next) (call/cc keep))))
  (nested n (lambda (next) (call/cc (lambda (k) (keep k) (k 0))) (next)))
  (let/ec k (nested n (lambda (next) (dynamic-wind void (lambda () (k (next))) void))))
  (nested n (lambda (next) (parameterize ([setting n]) (setting) (next))))
  (nested n (lambda (next) (force (delay (next)))))
  (nested n (lambda (next) (car (map (lambda (x) (next)) '(1)))))
  (for/fold ([cycles '()]) ([i n]) (let ([b (box 0)]) (set-box! b b) (cons b cycles))))
