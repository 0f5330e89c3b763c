#lang racket/base
;;; Connect Four in a mutable struct: a grid of characters, the height of each column, and a score kept across games.
;;; WillWinP takes an optional marker.

(provide (all-defined-out))

(struct STgame (grid heights turn) #:mutable)
(define STGame #f)
(define STGamesPlayed 0)

(define (STStartGame)
  (set! STGame (STgame (build-vector 6 (λ (row) (make-vector 7 #\space))) (make-vector 7 0) #\R))
  (set! STGamesPlayed (add1 STGamesPlayed))
  (printf "Game ~a. Good luck!\n" STGamesPlayed)
  #t)

(define (STHeight column) (vector-ref (STgame-heights STGame) (sub1 column)))
(define (STAt row column) (and (<= 0 row 5) (<= 1 column 7) (vector-ref (vector-ref (STgame-grid STGame) row) (sub1 column))))
(define (STWaiting) (if (char=? (STgame-turn STGame) #\R) #\Y #\R))

(define (STMarkMove column)
  (vector-set! (vector-ref (STgame-grid STGame) (STHeight column)) (sub1 column) (STgame-turn STGame))
  (vector-set! (STgame-heights STGame) (sub1 column) (add1 (STHeight column)))
  (set-STgame-turn! STGame (STWaiting))
  column)

(define (STLegalMoveP column) (and (<= 1 column 7) (< (STHeight column) 6)))

(define (STConnects row column marker)
  (for*/or ([step '((0 . 1) (1 . 0) (1 . 1) (1 . -1))] [start (in-range -3 1)])
    (for/and ([n (in-range start (+ start 4))])
      (or (zero? n) (eqv? (STAt (+ row (* n (car step))) (+ column (* n (cdr step)))) marker)))))

(define (STWinP column) (STConnects (sub1 (STHeight column)) column (STWaiting)))
(define (STWillWinP column [marker (STgame-turn STGame)]) (STConnects (STHeight column) column marker))

(define (STMakeMove)
  (define open (filter STLegalMoveP '(4 3 5 2 6 1 7)))
  (STMarkMove (car (append (filter STWillWinP open) (filter (λ (it) (STWillWinP it (STWaiting))) open) open))))

(define (STShowGame)
  (printf "Game ~a\n" STGamesPlayed)
  (for ([row (in-range 5 -1 -1)]) (displayln (vector-ref (STgame-grid STGame) row)))
  #t)
