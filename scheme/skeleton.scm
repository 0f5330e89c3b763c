;;; Qubic: 4x4x4 tic-tac-toe, by XXX.
;;;
;;; A move is a list (row column plane), each from 1 to 4. Rows and planes count from the
;;; bottom, and columns from the left. Replace each part that is marked TODO.
;;;
;;;   qubic run -i FILE    tries your functions at the prompt
;;;   qubic check FILE     compares them with the assignment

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

;; Draws the cube in text. Returns #t.
(define (XXXShowGame)
  (begin
    (display XXXGame) ; TODO: rows, columns and planes
    (newline)
    #t))

;; Picks a move and marks it. Returns the move.
(define (XXXMakeMove)
  (XXXMarkMove (XXXChooseMove XXXGame)))

;; A legal move for the side to move. (random n) gives an integer from 0 to n-1.
(define (XXXChooseMove game)
  '(1 1 1)) ; TODO

;; Is the move on the cube, and its cell empty?
(define (XXXLegalMoveP move)
  #f) ; TODO

;; Did this move, just made, complete a line?
(define (XXXWinP move)
  #f) ; TODO

;; Would this move complete a line for this marker?
(define (XXXWillWinP move marker)
  #f) ; TODO
