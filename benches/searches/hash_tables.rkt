#lang racket
;; Hash tables: one from moves to markers, one from moves to their lines, and one that remembers searched positions.
(define (cell plane row column) (+ (* 16 plane) (* 4 row) column))
(define moves (range 64))
(define runs '((0 0 0 0) (1 1 1 1) (2 2 2 2) (3 3 3 3) (0 1 2 3) (3 2 1 0)))
(define board (make-hash))
(define lines-through (make-hash))
(define remembered (make-hash))
(define keys (for/hash ([move moves] [n (in-naturals 1)]) (values move (modulo (* n n n 2654435761) 1000000007))))

(for ([choice (cartesian-product runs runs runs)])
  (define line (apply map cell choice))
  (when (< (first line) (last line))
    (for ([move line]) (hash-update! lines-through move (λ (known) (cons line known)) '()))))

(define weights (hash 0 1 1 4 2 15 3 10000))
(define (other marker) (if (eq? marker 'X) 'O 'X))

(define (held-by marker line)
  (for/sum ([move (in-list line)]) (if (eq? (hash-ref board move #f) marker) 1 0)))

(define (gain move marker)
  (for/sum ([line (in-list (hash-ref lines-through move))])
    (if (zero? (held-by (other marker) line)) (hash-ref weights (held-by marker line)) 0)))

(define (outlook move marker key depth)
  (define own (gain move marker))
  (cond [(or (zero? depth) (>= own 10000)) own]
        [else (hash-set! board move marker)
              (define reply (best (other marker) (+ key (* (hash-ref keys move) (if (eq? marker 'X) 1 3))) (sub1 depth)))
              (hash-remove! board move)
              (- own (car reply))]))

(define (best marker key depth)
  (hash-ref! remembered (list key depth)
             (λ () (for/fold ([found '(-99999 . #f)]) ([move (in-list moves)] #:unless (hash-has-key? board move))
                     (define score (outlook move marker key depth))
                     (if (> score (car found)) (cons score move) found)))))

(for ([marker '(X O)])
  (hash-clear! remembered)
  (define choice (best marker 0 2))
  (displayln choice)
  (hash-set! board (cdr choice) marker))
