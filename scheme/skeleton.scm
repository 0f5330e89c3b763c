;;; {heading}, by XXX.
;;;
;;; {rules}
;;;
;;;   qubic run -i FILE{flags}    tries your functions at the prompt
;;;   qubic check FILE{flags}     compares them with the assignment

;; The only variable: the board, and whose turn it is.
(define XXXGame '())

;; Sets XXXGame to a new game and displays a rousing greeting. Returns #t.
(define (XXXStartGame)
  (begin
    (set! XXXGame '()) ; TODO: an empty board, with the first player to move
    (display "Let the game begin!")
    (newline)
    #t))

;; Marks the move for the side to move and passes the turn. Returns the move.
(define (XXXMarkMove move)
  (begin
    (set! XXXGame XXXGame) ; TODO: the game after the move
    move))

;; Draws the {board} in text. Returns #t.
(define (XXXShowGame)
  (begin
    (display XXXGame) ; TODO: {axes}
    (newline)
    #t))

;; Picks a move and marks it. Returns the move.
(define (XXXMakeMove)
  (XXXMarkMove (XXXChooseMove XXXGame)))

;; A legal move for the side to move. (random n) gives an integer from 0 to n-1.
(define (XXXChooseMove game)
  {first move}) ; TODO

;; Is the move on the {board}, and {free}?
(define (XXXLegalMoveP move)
  #f) ; TODO

;; Did this move, just made, complete a line?
(define (XXXWinP move)
  #f) ; TODO

;; Would this move complete a line for {whom}?
(define (XXXWillWinP move{marker})
  #f) ; TODO
