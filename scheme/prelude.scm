;;; The course's functions, over the primitives in docs/course.md.
;;;
;;; (define-player JEJ) reads this file again with JEJ for XXX. Every other name here means the
;;; built-in, so nothing that a student defines can break it.

;; The moves so far, the latest first. They give both the board and whose turn it is.
(define XXXGame '())

(define (XXXStartGame)
  (begin
    (set! XXXGame '())
    (displayln "Sixty-four cells, seventy-six lines, one winner. X starts: let the cube be contested!")
    #t))

(define (XXXMarkMove move)
  (begin
    (set! XXXGame (with-move 'XXXMarkMove XXXGame move))
    move))

(define (XXXShowGame)
  (begin
    (show-game XXXGame)
    #t))

(define (XXXMakeMove)
  (XXXMarkMove (XXXChooseMove XXXGame)))

;; The engine's move, which it does not mark.
(define (XXXChooseMove [game XXXGame])
  (choose-move game))

;; Each predicate takes its move as one list or as three numbers.

(define (XXXLegalMoveP . arguments)
  (let ([move (as-move arguments)])
    (and (cube-move? move) (not (marker-at XXXGame move)))))

(define (XXXWinP first . others)
  (let* ([move (checked-move 'XXXWinP (as-move (cons first others)))]
         [marker (marker-at XXXGame move)])
    (and marker (completes-line? XXXGame move marker))))

;; Without a marker, it asks about the side to move.
(define (XXXWillWinP first . others)
  (let-values ([(move marker) (move-and-marker 'XXXWillWinP (cons first others) (side-to-move XXXGame))])
    (and (not (marker-at XXXGame move)) (completes-line? XXXGame move marker))))
