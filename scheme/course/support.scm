;;; What the prelude needs beyond the primitives: copies of itself, and checks of its arguments.

(provide define-player)

(define-syntax-rule (define-player initials) (install-player 'initials))

(define (install-player initials)
  (unless (symbol? initials) (raise-argument-error 'define-player "initials, such as JEJ" initials))
  (eval (%prelude initials)))

(define (opponent marker) (if (eq? marker 'X) 'O 'X))

;; One list, or three numbers, as one list.
(define (as-move arguments)
  (if (= (length arguments) 1) (car arguments) arguments))

(define (checked-move who move)
  (if (cube-move? move) move (error who "~s is not on the cube; a move is (row column plane), each from 1 to 4" move)))

;; The game after a legal move.
(define (with-move who game move)
  (let ([marker (marker-at game (checked-move who move))])
    (if marker (error who "~s is taken by ~a" move marker) (cons move game))))

;; A marker follows the move when there are two arguments, or four.
(define (move-and-marker who arguments default)
  (let* ([marked? (even? (length arguments))]
         [marker (if marked? (last arguments) default)])
    (unless (%marker? marker) (error who "~s is not a marker; use 'X or 'O" marker))
    (values (checked-move who (as-move (if marked? (drop-right arguments 1) arguments))) marker)))
