;;; Vectors, hash tables and sequences.

(provide build-vector vector-map vector-map! vector-filter vector-filter-not vector-count
         vector-member vector-memq vector-argmin vector-argmax vector-take vector-drop vector-sort vector-sort!
         vector-empty? vector->immutable-vector
         hash-ref hash-ref! hash-update hash-update! hash-map hash-for-each
         in-vector in-string in-inclusive-range in-value in-hash in-hash-keys in-hash-values in-hash-pairs sequence->list)

(define (build-vector count function)
  (unless (natural? count) (raise-argument-error 'build-vector "an exact integer, 0 or more" count))
  (%check-function 'build-vector function 1)
  (for/vector #:length count ([index (in-range count)]) (function index)))

(define (vector-map function first . others)
  (cond [(null? others)
         (%check-function 'vector-map function 1)
         (for/vector #:length (vector-length first) ([item first]) (function item))]
        [else (list->vector (apply map function (map vector->list (cons first others))))]))

(define (vector-map! function vector . others)
  (apply %check-lists 'vector-map! (map vector->list (cons vector others)))
  (for ([index (vector-length vector)])
    (vector-set! vector index (apply function (map (lambda (each) (vector-ref each index)) (cons vector others)))))
  vector)

(define (vector-filter keep? vector) (list->vector (filter keep? (vector->list vector))))
(define (vector-filter-not drop? vector) (list->vector (filter-not drop? (vector->list vector))))
(define (vector-count test . vectors) (apply count test (map vector->list vectors)))
(define (vector-index same? item vector) (for/first ([at (vector-length vector)] #:when (same? item (vector-ref vector at))) at))
(define (vector-member item vector) (vector-index equal? item vector))
(define (vector-memq item vector) (vector-index eq? item vector))
(define (vector-argmin measure vector) (argmin measure (vector->list vector)))
(define (vector-argmax measure vector) (argmax measure (vector->list vector)))
(define (vector-take vector count) (vector-copy vector 0 count))
(define (vector-drop vector count) (vector-copy vector count))
(define (vector-sort vector before? . bounds) (list->vector (sort (vector->list (apply vector-copy vector bounds)) before?)))
(define (vector-sort! vector before? [start 0] . end) (vector-copy! vector start (apply vector-sort vector before? start end)))
(define (vector-empty? vector) (= (vector-length vector) 0))
(define (vector->immutable-vector vector) (apply vector-immutable (vector->list vector)))

;; As equal?, but `close?` compares the numbers.
(define (alike? a b close?)
  (let same? ([a a] [b b])
    (cond [(and (number? a) (number? b)) (close? a b)]
          [(and (pair? a) (pair? b)) (and (same? (car a) (car b)) (same? (cdr a) (cdr b)))]
          [(and (vector? a) (vector? b)) (same? (vector->list a) (vector->list b))]
          [(%comparable-fields a b) => (lambda (fields) (apply same? fields))]
          [else (equal? a b)])))

;; A value that no program can have.
(define missing (box 'missing))

(define (hash-ref table key [default missing])
  (let ([found (%hash-find table key missing)])
    (cond [(not (eq? found missing)) found]
          [(eq? default missing) (%contract-error 'hash-ref "no value found for the key ~s" key)]
          [(procedure? default) (default)]
          [else default])))

(define (hash-ref! table key default)
  (let ([value (hash-ref table key default)])
    (hash-set! table key value)
    value))

(define (hash-update table key update [default missing]) (hash-set table key (update (hash-ref table key default))))
(define (hash-update! table key update [default missing]) (hash-set! table key (update (hash-ref table key default))))
(define (hash-map table function [sorted? #f]) (map function (hash-keys table sorted?) (hash-values table sorted?)))

;; In order, Racket's gives what the last call gave.
(define (hash-for-each table function [sorted? #f])
  (if (and sorted? (not (hash-empty? table)))
      (last (hash-map table function #t))
      (for-each function (hash-keys table) (hash-values table))))

;; The items of a vector or a string, as `in-range` would number them.
(define (slice items size [start 0] [given-end #f] [step 1])
  (define end (or given-end size))
  (when (or (= step 0) (if (< step 0) (< start end) (> start end)))
    (%contract-error 'for "a step of ~a does not lead from ~a to ~a" step start end))
  (unless (and (<= -1 end size) (if (= start end) (<= 0 start) (< -1 start size)))
    (%contract-error 'for "~a to ~a is out of range for a length of ~a" start end size))
  (%slice items start end step))

(define (in-vector vector . bounds)
  (if (and (null? bounds) (vector? vector)) vector (apply slice vector (vector-length vector) bounds)))

(define (in-string text . bounds)
  (if (and (null? bounds) (string? text)) text (apply slice text (string-length text) bounds)))

(define (in-inclusive-range start end [step 1])
  (if (and (exact-integer? start) (exact-integer? step) (real? end))
      (in-range start (if (< step 0) (- (ceiling end) 1) (+ (floor end) 1)) step)
      (inclusive-range start end step)))

(define (in-value value) (list value))
(define (in-hash table) (hash-map table values))
(define (in-hash-keys table) (hash-keys table))
(define (in-hash-values table) (hash-values table))
(define (in-hash-pairs table) (hash->list table))
(define (sequence->list sequence) (for/list ([item sequence]) item))
