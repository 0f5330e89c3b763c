#lang racket
;;; Wins if it can, else blocks, else plays any empty cell. It is everyday Racket, outside the assignment's restrictions.

(provide (all-defined-out))

;; The marker in each filled cell, by move.
(define BLKGame (hash))

(define BLKMoves (cartesian-product '(1 2 3 4) '(1 2 3 4) '(1 2 3 4)))

;; Along a line, each coordinate stays, rises or falls, and not all stay.
(define BLKLines
  (let ([courses '((1 1 1 1) (2 2 2 2) (3 3 3 3) (4 4 4 4) (1 2 3 4) (4 3 2 1))])
    (for*/list ([rows courses] [columns courses] [planes courses]
                #:when (equal? (findf (lambda (course) (not (apply = course))) (list rows columns planes)) '(1 2 3 4)))
      (map list rows columns planes))))

;; For each move, the rest of each line through it.
(define BLKNeighbours
  (let ([table (make-hash)])
    (for* ([line BLKLines] [move line])
      (hash-update! table move (lambda (known) (cons (remove move line) known)) '()))
    table))

(define (BLKAt move) (hash-ref BLKGame move #f))
(define (BLKTurn) (if (even? (hash-count BLKGame)) 'X 'O))

(define (BLKStartGame)
  (set! BLKGame (hash))
  (displayln "You shall not pass.")
  #t)

(define (BLKMarkMove move)
  (set! BLKGame (hash-set BLKGame move (BLKTurn)))
  move)

(define (BLKMakeMove)
  (define free (shuffle (filter-not BLKAt BLKMoves)))
  (define (winning-for marker) (findf (lambda (move) (BLKCompletes? move marker)) free))
  (BLKMarkMove (or (winning-for (BLKTurn)) (winning-for (if (eq? (BLKTurn) 'X) 'O 'X)) (first free))))

;; Whether the marker holds the other three cells of a line through the move.
(define (BLKCompletes? move marker)
  (for/or ([others (hash-ref BLKNeighbours move '())])
    (andmap (lambda (other) (eq? (BLKAt other) marker)) others)))

(define (BLKLegalMoveP move) (and (hash-has-key? BLKNeighbours move) (not (BLKAt move))))
(define (BLKWinP move) (and (BLKAt move) (BLKCompletes? move (BLKAt move))))
(define (BLKWillWinP move marker) (and (BLKLegalMoveP move) (BLKCompletes? move marker)))

(define (BLKShowGame)
  (for ([row '(4 3 2 1)])
    (displayln (string-join (for/list ([plane '(1 2 3 4)])
                              (string-join (for/list ([column '(1 2 3 4)]) (~a (or (BLKAt (list row column plane)) ".")))))
                            "  |  ")))
  #t)
