;;; The `for` family. Each is a `for/fold` or a `for*/fold`, and those are nests of named lets.

(provide for for* for/list for*/list for/vector for*/vector for/sum for*/sum for/product for*/product
         for/and for*/and for/or for*/or for/first for*/first for/last for*/last
         for/hash for*/hash for/fold for*/fold)

;; (%nest nested? (accumulator ...) stop? finish continue (group ...) (clause ...) (body ...))
;;
;; `group` holds the sequences that run side by side. `continue` goes on to the next round of the
;; innermost loop so far, and `finish` leaves them all, as it does after a round if `stop?` holds.
(define-syntax %nest
  (syntax-rules ()
    [(_ #t accumulators stop? finish continue (group) clauses body)
     (%loop #t accumulators stop? finish continue (group) clauses body)]
    [(_ nested? accumulators stop? finish continue (group ...) ([(name ...) sequence] clause ...) body)
     (%nest nested? accumulators stop? finish continue (group ... [(name ...) sequence items position]) (clause ...) body)]
    [(_ nested? accumulators stop? finish continue (group ...) ([name sequence] clause ...) body)
     (%nest nested? accumulators stop? finish continue (group ... [(name) sequence items position]) (clause ...) body)]
    [(_ nested? accumulators stop? finish continue (group other ...) clauses body)
     (%loop nested? accumulators stop? finish continue (group other ...) clauses body)]
    [(_ nested? accumulators stop? finish continue () (#:when test clause ...) body)
     (if test (%nest nested? accumulators stop? finish continue () (clause ...) body) continue)]
    [(_ nested? accumulators stop? finish continue () (#:unless test clause ...) body)
     (if test continue (%nest nested? accumulators stop? finish continue () (clause ...) body))]
    [(_ nested? accumulators stop? finish continue () (#:break test clause ...) body)
     (if test finish (%nest nested? accumulators stop? finish continue () (clause ...) body))]
    [(_ nested? accumulators stop? finish continue () (#:final test clause ...) body)
     (let ([final? test])
       (%nest nested? accumulators (or final? stop?) finish (if final? finish continue) () (clause ...) body))]
    [(_ nested? accumulators stop? finish continue () (#:do (form ...) clause ...) body)
     (let () form ... (%nest nested? accumulators stop? finish continue () (clause ...) body))]
    [(_ nested? accumulators stop? finish continue () () body)
     (%round accumulators stop? finish continue () body)]))

;; One round of the body, which may hold a #:break or a #:final. The forms so far are in `before`.
(define-syntax %round
  (syntax-rules ()
    [(_ accumulators stop? finish continue (before ...) (#:break test other ...))
     (let () before ... (if test finish (%round accumulators stop? finish continue () (other ...))))]
    [(_ accumulators stop? finish continue (before ...) (#:final test other ...))
     (let () before ... (let ([final? test]) (%round accumulators (or final? stop?) finish continue () (other ...))))]
    [(_ accumulators stop? finish continue (before ...) (last))
     (let () before ... (let-values ([accumulators last]) (if stop? finish continue)))]
    [(_ accumulators stop? finish continue (before ...) (first other ...))
     (%round accumulators stop? finish continue (before ... first) (other ...))]))

(define-syntax-rule (%loop nested? (accumulator ...) stop? finish continue ([names sequence items position] ...) clauses body)
  (let ([items (%sequence sequence)] ...)
    (let loop ([position (%start items)] ... [accumulator accumulator] ...)
      (if (and (%more? items position) ...)
          (let-values ([names (%current items position)] ...)
            (%nest nested? (accumulator ...) stop? finish (loop (%advance items position) ... accumulator ...) () clauses body))
          continue))))

;; A loop whose `update` makes the new accumulator from the old one and from `item`, the body's value.
(define-syntax-rule (%gather nested? (accumulator start) (item update) stop? result clauses (body ... last))
  (let ([accumulator start])
    (%nest nested? (accumulator) stop? result result () clauses (body ... (let ([item last]) update)))))

(define-syntax-rule (%define-loops (side-by-side nested) . recipe)
  (begin (%define-loop side-by-side #f . recipe) (%define-loop nested #t . recipe)))

(define-syntax-rule (%define-loop name nested? recipe ...)
  (define-syntax-rule (name (clause (... ...)) body (... ...))
    (%gather nested? recipe ... (clause (... ...)) (body (... ...)))))

(%define-loops (for for*) (nothing #f) (results nothing) #f (void))
(%define-loops (for/list for*/list) (items '()) (item (cons item items)) #f (reverse items))
(%define-loops (for/sum for*/sum) (sum 0) (item (+ sum item)) #f sum)
(%define-loops (for/product for*/product) (product 1) (item (* product item)) #f product)
(%define-loops (for/and for*/and) (latest #t) (item item) (not latest) latest)
(%define-loops (for/or for*/or) (latest #f) (item item) latest latest)
(%define-loops (for/first for*/first) (earliest #f) (item item) #t earliest)
(%define-loops (for/last for*/last) (latest #f) (item item) #f latest)
(%define-loops (for/hash for*/hash) (entries '()) (results (cons (apply cons (%values->list results 2)) entries))
               #f (make-immutable-hash (reverse entries)))

(define-syntax %vector
  (syntax-rules ()
    [(_ nested? #:length length #:fill fill clauses body ...)
     (let* ([size length] [slots (make-vector size fill)])
       (unless (= size 0)
         (%gather nested? (index 0) (item (begin (vector-set! slots index item) (+ index 1))) (= index size) index
                  clauses (body ...)))
       slots)]
    [(_ nested? #:length length clauses body ...) (%vector nested? #:length length #:fill 0 clauses body ...)]
    [(_ nested? clauses body ...)
     (%gather nested? (items '()) (item (cons item items)) #f (list->vector (reverse items)) clauses (body ...))]))

(define-syntax-rule (for/vector clauses body ...) (%vector #f clauses body ...))
(define-syntax-rule (for*/vector clauses body ...) (%vector #t clauses body ...))

;; The outermost sequences are computed first, where the accumulators' names still have their outer meanings.
;; `outermost` gathers them, each with a temporary.
(define-syntax %fold
  (syntax-rules ()
    [(_ nested? ([accumulator start] ... #:result result) () clauses body)
     (let-values ([(accumulator ...) (%fold nested? ([accumulator start] ...) () clauses body)]) result)]
    [(_ #f accumulators (outermost ...) ([names sequence] clause ...) body)
     (%fold #f accumulators (outermost ... [names sequence items]) (clause ...) body)]
    [(_ #t accumulators () ([names sequence] clause ...) body)
     (%fold #t accumulators ([names sequence items]) (clause ...) body)]
    [(_ nested? ([accumulator start] ...) ([names sequence items] ...) (clause ...) body)
     (let ([items sequence] ... [accumulator start] ...)
       (%nest nested? (accumulator ...) #f (values accumulator ...) (values accumulator ...)
              () ([names items] ... clause ...) body))]))

(define-syntax-rule (for/fold (accumulator ...) (clause ...) body ...) (%fold #f (accumulator ...) () (clause ...) (body ...)))
(define-syntax-rule (for*/fold (accumulator ...) (clause ...) body ...) (%fold #t (accumulator ...) () (clause ...) (body ...)))
