;;; Vectors, hash tables and sequences.

(provide build-vector vector-map vector-map! vector-filter vector-filter-not vector-count
         vector-member vector-memq vector-argmin vector-argmax vector-take vector-drop vector-sort vector-sort!
         vector-empty? vector->immutable-vector
         hash-ref hash-ref! hash-update hash-update! hash-map hash-for-each
         in-vector in-inclusive-range in-value in-hash in-hash-keys in-hash-values in-hash-pairs sequence->list)

(define (build-vector count function) (list->vector (build-list count function)))
(define (vector-map function . vectors) (list->vector (apply map function (map vector->list vectors))))
(define (vector-map! function vector . others) (vector-copy! vector 0 (apply vector-map function vector others)) vector)
(define (vector-filter keep? vector) (list->vector (filter keep? (vector->list vector))))
(define (vector-filter-not drop? vector) (list->vector (filter-not drop? (vector->list vector))))
(define (vector-count test . vectors) (apply count test (map vector->list vectors)))
(define (vector-member item vector) (index-of (vector->list vector) item))
(define (vector-memq item vector) (index-of (vector->list vector) item eq?))
(define (vector-argmin measure vector) (argmin measure (vector->list vector)))
(define (vector-argmax measure vector) (argmax measure (vector->list vector)))
(define (vector-take vector count) (vector-copy vector 0 count))
(define (vector-drop vector count) (vector-copy vector count))
(define (vector-sort vector before?) (list->vector (sort (vector->list vector) before?)))
(define (vector-sort! vector before?) (vector-copy! vector 0 (vector-sort vector before?)))
(define (vector-empty? vector) (= (vector-length vector) 0))
(define (vector->immutable-vector vector) (apply vector-immutable (vector->list vector)))

;; A value that no program can have.
(define missing (box 'missing))

(define (hash-ref table key [default missing])
  (let ([found (%hash-find table key missing)])
    (cond [(not (eq? found missing)) found]
          [(eq? default missing) (error 'hash-ref "no value found for the key ~s" key)]
          [(procedure? default) (default)]
          [else default])))

(define (hash-ref! table key default)
  (unless (hash-has-key? table key) (hash-set! table key (hash-ref table key default)))
  (hash-ref table key))

(define (hash-update table key update [default missing]) (hash-set table key (update (hash-ref table key default))))
(define (hash-update! table key update [default missing]) (hash-set! table key (update (hash-ref table key default))))
(define (hash-map table function) (map function (hash-keys table) (hash-values table)))
(define (hash-for-each table function) (for-each function (hash-keys table) (hash-values table)))

(define (in-vector vector . bounds) (if (and (null? bounds) (vector? vector)) vector (apply vector-copy vector bounds)))
(define (in-inclusive-range start end [step 1]) (inclusive-range start end step))
(define (in-value value) (list value))
(define (in-hash table) (hash-map table values))
(define (in-hash-keys table) (hash-keys table))
(define (in-hash-values table) (hash-values table))
(define (in-hash-pairs table) (hash->list table))
(define (sequence->list sequence) (for/list ([item sequence]) item))
