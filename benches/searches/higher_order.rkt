#lang racket
;; map, filter and apply: a flat list of 64 markers, lines as lists of indices, negamax over the best few moves.
(define axis (range 4))
(define runs (append (map (λ (v) (make-list 4 v)) axis) (list axis (reverse axis))))
(define lines
  (filter (λ (line) (apply < line))
          (map (λ (choice) (apply map (λ (p r c) (+ (* 16 p) (* 4 r) c)) choice)) (cartesian-product runs runs runs))))
(define lines-through (map (λ (cell) (filter (λ (line) (member cell line)) lines)) (range 64)))

(define (other marker) (if (eq? marker 'X) 'O 'X))
(define (place board cell marker) (map (λ (old index) (if (= index cell) marker old)) board (range 64)))
(define (free-cells board) (filter (λ (cell) (eq? (list-ref board cell) '-)) (range 64)))
(define (markers board line) (map (λ (cell) (list-ref board cell)) line))
(define (occurrences marker row) (length (filter (λ (held) (eq? held marker)) row)))

(define (line-worth row marker)
  (let ([mine (occurrences marker row)] [theirs (occurrences (other marker) row)])
    (cond [(zero? theirs) (list-ref '(1 4 15 10000) mine)]
          [(zero? mine) (list-ref '(0 3 12 1000) theirs)]
          [else 0])))

(define (cell-worth board cell marker)
  (apply + (map (λ (line) (line-worth (markers board line) marker)) (list-ref lines-through cell))))

(define (candidates board marker)
  (take (sort (map (λ (cell) (cons (cell-worth board cell marker) cell)) (free-cells board))
              (λ (a b) (> (car a) (car b))))
        4))

(define (outlook board candidate marker depth)
  (if (or (zero? depth) (>= (car candidate) 10000))
      (car candidate)
      (let ([next (place board (cdr candidate) marker)])
        (- (car candidate)
           (apply max (map (λ (reply) (outlook next reply (other marker) (sub1 depth))) (candidates next (other marker))))))))

(define (choose board marker)
  (cdr (argmax (λ (candidate) (outlook board candidate marker 4)) (candidates board marker))))

(void (foldl (λ (marker board) (let ([cell (choose board marker)]) (displayln cell) (place board cell marker)))
             (make-list 64 '-)
             '(X O X O X O X O)))
