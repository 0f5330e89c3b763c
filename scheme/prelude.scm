;;; The assignment's functions, in plain Scheme over the native primitives of docs/course.md.
;;;
;;; qubic loads this file for any board, and examples/steel.rs loads it into a stock Steel engine.
;;; A primitive that is given a function's name puts that name in its errors.

;; The moves so far, the latest first. They give both the board and whose turn it is.
(define XXXGame '())

;; Starts a new game, with a rousing greeting.
(define (XXXStartGame)
  (begin
    (set! XXXGame '())
    (display (game-greeting))
    #t))

;; Marks the move for the side to move, and passes the turn. An illegal move is an error.
(define (XXXMarkMove move)
  (begin
    (set! XXXGame (cons (checked-move 'XXXMarkMove XXXGame move) XXXGame))
    move))

;; Draws the board.
(define (XXXShowGame)
  (begin
    (display (game-picture XXXGame))
    #t))

;; Picks a move and marks it.
(define (XXXMakeMove)
  (XXXMarkMove (XXXChooseMove XXXGame)))

;; Picks a move in the given game, or else in XXXGame.
(define (XXXChooseMove . game)
  (if (null? game) (choose-move XXXGame) (apply choose-move game)))

;; Is the move legal now?
(define (XXXLegalMoveP move . more)
  (legal-move? XXXGame (if (null? more) move (cons move more))))

;; Did this move, just made, win?
(define (XXXWinP move . more)
  (move-won? 'XXXWinP XXXGame (if (null? more) move (cons move more))))

;; Would this move win for this marker? Without a marker, it asks about the side to move.
(define (XXXWillWinP move . more)
  (cond ((null? more) (would-win? move (side-to-move XXXGame)))
        ((and (pair? move) (null? (cdr more))) (would-win? move (car more)))
        (else (numbers-would-win? (cons move more)))))

(define (would-win? move marker)
  (move-would-win? 'XXXWillWinP XXXGame move marker))

;; The three predicates also take a move as separate numbers. Here a marker may follow those.
(define (numbers-would-win? arguments)
  (if (> (length arguments) (move-length))
      (would-win? (numbers->move (reverse (cdr (reverse arguments)))) (car (reverse arguments)))
      (would-win? arguments (side-to-move XXXGame))))

;; In Connect Four a move is one number, and no list.
(define (numbers->move numbers)
  (if (null? (cdr numbers)) (car numbers) numbers))
