;;; What the prelude needs beyond the primitives: copies of itself, and checks of its arguments.

(provide define-player)

(define-syntax-rule (define-player initials) (install-player 'initials))

(define (install-player initials)
  (unless (symbol? initials) (raise-argument-error 'define-player "initials, such as JEJ" initials))
  (eval (%prelude initials)))

(define (greeting) (%worded "{counts}, one winner. X starts: let the {board} be contested!"))

(define (opponent marker) (if (eq? marker 'X) 'O 'X))

;; A move, or its separate numbers, as a move.
(define (as-move arguments)
  (if (= (length arguments) 1) (car arguments) arguments))

(define (checked-move who move)
  (if (cube-move? move) move (error who (%worded "~s is not on the {board}; a move is {notation}") move)))

;; The game after a legal move.
(define (with-move who game move)
  (cond [(free-move? game (checked-move who move)) (cons move game)]
        [(%gravity?) (error who "~s is full" move)]
        [else (error who "~s is taken by ~a" move (marker-at game move))]))

;; A marker follows the move, unless the arguments are a move by themselves.
(define (move-and-marker who arguments default)
  (let* ([parts (length (flatten (cell->move 1)))]
         [marked? (> (length arguments) (if (pair? (car arguments)) 1 parts))]
         [marker (if marked? (last arguments) default)])
    (unless (%marker? marker) (error who "~s is not a marker; use 'X or 'O" marker))
    (values (checked-move who (as-move (if marked? (drop-right arguments 1) arguments))) marker)))
