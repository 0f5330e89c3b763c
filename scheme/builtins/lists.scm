;;; List functions that call other functions. Each checks its arguments first, so that an error names it.

(provide map for-each andmap ormap foldl foldr filter filter-not filter-map append-map append* count partition
         member assoc memf assf findf index-of index-where indexes-of remove remq remv remove* remf remove-duplicates
         remq* remv* indexes-where list-prefix? splitf-at
         check-duplicates takef dropf split-at list-update add-between argmin argmax group-by
         build-list range inclusive-range cartesian-product combinations permutations sort quicksort mergesort)

(define (check name function lists [extra 0])
  (%check-function name function (+ (length lists) extra))
  (apply %check-lists name lists))

(define-syntax-rule (check-one name function list)
  (begin (%check-function 'name function 1) (%check-lists 'name list)))

;; These are macros so that each use is a loop of its own, into which a `lambda` can be compiled.
(define-syntax-rule (fold-lists ([result start] [rest items] [other-rest others] ...) next)
  (let loop ([rest items] [other-rest others] ... [result start])
    (if (null? rest) result (let ([result next]) (loop (cdr rest) (cdr other-rest) ... result)))))

(define-syntax-rule (map-lists function [rest items] ...)
  (reverse (fold-lists ([mapped '()] [rest items] ...) (cons (function (car rest) ...) mapped))))

(define (map-one function list) (map-lists function [rest list]))

;; The lists' first items, then their second items, and so on, each as a list, while all have one.
(define (rows lists)
  (if (memq '() lists) '() (cons (map-one car lists) (rows (map-one cdr lists)))))

(define (spreading function) (lambda (row) (apply function row)))

;; Defines a function over any number of lists, from a body that walks a single one.
(define-syntax-rule (define-walker (name function list) body)
  (define (name given first . others)
    (cond [(null? others) (check-one name given first) (let ([function given] [list first]) body)]
          [else (check 'name given (cons first others))
                (let ([function (spreading given)] [list (rows (cons first others))]) body)])))

;; Up to three lists are walked without making rows of them.
(define (map function first . others)
  (cond [(null? others) (check-one map function first) (map-one function first)]
        [(null? (cdr others))
         (%check-function 'map function 2)
         (%check-lists 'map first (car others))
         (map-lists function [as first] [bs (car others)])]
        [(null? (cddr others))
         (%check-function 'map function 3)
         (%check-lists 'map first (car others) (cadr others))
         (map-lists function [as first] [bs (car others)] [cs (cadr others)])]
        [else (map-rows function (cons first others))]))

(define (map-rows function lists)
  (check 'map function lists)
  (map-one (spreading function) (rows lists)))

(define-walker (filter-map function list) (filter values (map-one function list)))
(define-walker (append-map function list) (apply append (map-one function list)))
(define-walker (count function list) (fold-one (lambda (item sum) (if (function item) (+ sum 1) sum)) 0 list))

(define-walker (for-each function list)
  (let loop ([list list]) (unless (null? list) (function (car list)) (loop (cdr list)))))

(define-walker (andmap function list)
  (or (null? list)
      (let loop ([list list])
        (if (null? (cdr list)) (function (car list)) (and (function (car list)) (loop (cdr list)))))))

(define-walker (ormap function list)
  (and (pair? list)
       (let loop ([list list])
         (if (null? (cdr list)) (function (car list)) (or (function (car list)) (loop (cdr list)))))))

(define (fold-one function start list) (fold-lists ([result start] [rest list]) (function (car rest) result)))

;; `order` is that in which the items are taken.
(define-syntax-rule (define-fold name order)
  (define (name function start first . others)
    (cond [(null? others) (%check-function 'name function 2) (%check-lists 'name first) (fold-one function start (order first))]
          [else (check 'name function (cons first others) 1)
                (fold-one (lambda (row result) (apply function (append row (list result)))) start (order (rows (cons first others))))])))

(define-fold foldl values)
(define-fold foldr reverse)

;;; Choosing items

(define (filter keep? list)
  (check-one filter keep? list)
  (let loop ([list list] [kept '()])
    (if (null? list) (reverse kept) (loop (cdr list) (if (keep? (car list)) (cons (car list) kept) kept)))))

(define (filter-not drop? list)
  (check-one filter-not drop? list)
  (filter (lambda (item) (not (drop? item))) list))

(define (partition test list)
  (check-one partition test list)
  (let ([tagged (map-one (lambda (item) (cons (test item) item)) list)])
    (values (map-one cdr (filter car tagged)) (map-one cdr (filter-not car tagged)))))

;; The first tail whose car passes the test, or #f.
(define (search name test list)
  (%check-function name test 1)
  (%check-lists name list)
  (let loop ([list list]) (and (pair? list) (if (test (car list)) list (loop (cdr list))))))

(define-syntax-rule (like item same?) (lambda (other) (same? item other)))
(define (head-of tail) (and tail (car tail)))
(define (index-of-tail tail list) (and tail (- (length list) (length tail))))
(define (without-head tail list) (if tail (append (take list (index-of-tail tail list)) (cdr tail)) list))

(define (memf test list) (search 'memf test list))
(define (findf test list) (head-of (search 'findf test list)))
(define (assf test list) (head-of (search 'assf (lambda (entry) (test (car entry))) list)))
(define (member item list [same? #f]) (if same? (search 'member (like item same?) list) (%member item list)))
(define (assoc key list [same? #f]) (if same? (assf (like key same?) list) (%assoc key list)))
(define (index-where list test) (index-of-tail (search 'index-where test list) list))
(define (index-of list item [same? equal?]) (index-of-tail (search 'index-of (lambda (other) (same? other item)) list) list))
(define (indexes-where list test) (for/list ([item (in-list list)] [index (in-naturals)] #:when (test item)) index))
(define (indexes-of list item [same? equal?]) (indexes-where list (lambda (other) (same? other item))))
(define (remf test list) (without-head (search 'remf test list) list))
(define (remove item list [same? equal?]) (without-head (search 'remove (like item same?) list) list))
(define (remq item list) (remove item list eq?))
(define (remv item list) (remove item list eqv?))
(define (remove* items list [same? equal?])
  (%check-lists 'remove* items)
  (filter-not (lambda (other) (memf (lambda (item) (same? item other)) items)) list))
(define (remq* items list) (remove* items list eq?))
(define (remv* items list) (remove* items list eqv?))
(define (dropf list test) (or (search 'dropf (lambda (item) (not (test item))) list) '()))
(define (takef list test) (take list (index-of-tail (dropf list test) list)))
(define (splitf-at list test) (values (takef list test) (dropf list test)))
(define (list-prefix? start list [same? equal?])
  (and (<= (length start) (length list)) (andmap same? start (take list (length start))) #t))

;; A function that says whether it has been given a like value before.
(define (seen-before same?)
  (define table (table-for same?))
  (if table
      (lambda (value) (begin0 (hash-has-key? table value) (hash-set! table value #t)))
      (let ([seen '()]) (lambda (value) (or (member value seen same?) (begin (set! seen (cons value seen)) #f))))))

;; A table that compares its keys in this way, if there is one.
(define (table-for same?)
  (cond [(eq? same? equal?) (make-hash)] [(eq? same? eqv?) (make-hasheqv)] [else (and (eq? same? eq?) (make-hasheq))]))

(define (remove-duplicates list [same? equal?])
  (%check-lists 'remove-duplicates list)
  (filter-not (seen-before same?) list))

(define (remove-duplicates/keywords given list [same? equal?])
  (with-keywords remove-duplicates given ([#:key key values])
    (filter-not (compose (seen-before same?) key) list)))

(define (check-duplicates list [same? equal?]) (head-of (search 'check-duplicates (seen-before same?) list)))

(define (extreme name better? measure list)
  (unless (pair? list) (raise-argument-error name "a list with items" list))
  (%check-function name measure 1)
  (%check-lists name list)
  (let loop ([rest (cdr list)] [best (car list)] [record (measure (car list))])
    (if (null? rest)
        best
        (let ([score (measure (car rest))])
          (if (better? score record) (loop (cdr rest) (car rest) score) (loop (cdr rest) best record))))))

(define (argmin measure list) (extreme 'argmin < measure list))
(define (argmax measure list) (extreme 'argmax > measure list))

(define (group-by key list [same? equal?])
  (check-one group-by key list)
  (let* ([exact (table-for same?)] [groups (or exact (make-hash))])
    (define (known value)
      (if exact value (car (or (memf (lambda (old) (same? old value)) (hash-keys groups)) (cons value '())))))
    (for ([item list]) (hash-update! groups (known (key item)) (lambda (group) (cons item group)) '()))
    (map-one reverse (hash-values groups))))

;;; Building lists

(define (append* . lists) (apply append (apply list* lists)))
(define (split-at list count) (values (take list count) (drop list count)))
(define (list-update list index update) (list-set list index (update (list-ref list index))))

(define (add-between items separator)
  (if (null? items) '() (cdr (append-map (lambda (item) (list separator item)) items))))

(define (build-list count function)
  (unless (natural? count) (raise-argument-error 'build-list "an exact integer, 0 or more" count))
  (%check-function 'build-list function 1)
  (let loop ([index 0] [built '()]) (if (= index count) (reverse built) (loop (+ index 1) (cons (function index) built)))))

(define (count-while going-on? start step)
  (let loop ([next start] [built '()]) (if (going-on? next) (loop (+ next step) (cons next built)) (reverse built))))

(define (range first [end #f] [step 1])
  (define (checked bound) (if (number? bound) bound (raise-argument-error 'range "a number" bound)))
  (let ([start (if end (checked first) 0)] [end (checked (or end first))] [step (checked step)])
    (count-while (lambda (next) (if (< step 0) (> next end) (< next end))) start step)))

(define (inclusive-range start end [step 1])
  (count-while (lambda (next) (if (< step 0) (>= next end) (<= next end))) start step))

(define (cartesian-product . lists)
  (for ([items lists]) (%check-lists 'cartesian-product items))
  (foldr (lambda (items tails) (for*/list ([item items] [tail tails]) (cons item tail))) '(()) lists))

;; In Racket's order: that of the binary numbers whose bits choose the items.
(define (combinations items [size #f])
  (define (subsets reversed)
    (if (null? reversed)
        '(())
        (let ([without (subsets (cdr reversed))])
          (append without (map-one (lambda (chosen) (append chosen (list (car reversed)))) without)))))
  (define (choose-in-order items size)
    (cond [(= size 0) '(())]
          [(null? items) '()]
          [else (append (map-one (lambda (chosen) (cons (car items) chosen)) (choose-in-order (cdr items) (- size 1)))
                        (choose-in-order (cdr items) size))]))
  (%check-lists 'combinations items)
  (unless (natural? (or size 0)) (raise-argument-error 'combinations "an exact integer, 0 or more" size))
  (if size (choose-in-order items size) (subsets (reverse items))))

(define (permutations items)
  (if (null? items)
      '(())
      (for*/list ([index (reverse (range (length items)))]
                  [others (permutations (append (take items index) (drop items (+ index 1))))])
        (append others (list (list-ref items index))))))

;;; Sorting, which keeps ties in order

(define (merge before? left right)
  (let loop ([left left] [right right] [merged '()])
    (cond [(null? left) (fold-one cons right merged)]
          [(null? right) (fold-one cons left merged)]
          [(before? (car right) (car left)) (loop left (cdr right) (cons (car right) merged))]
          [else (loop (cdr left) right (cons (car left) merged))])))

(define (sort items before?)
  (%check-lists 'sort items)
  (%check-function 'sort before? 2)
  (let split ([items items] [size (length items)])
    (let ([half (quotient size 2)])
      (if (= half 0) (take items size) (merge before? (split items half) (split (drop items half) (- size half)))))))

(define (sort/keywords given items before?)
  (with-keywords sort given ([#:key key values] [#:cache-keys? cache? #f])
    (sort items (lambda (a b) (before? (key a) (key b))))))

(define quicksort sort)
(define mergesort sort)
