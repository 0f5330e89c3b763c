;;; The course's functions, over the primitives in docs/course.md.
;;;
;;; It serves any board, and a course's own names take the place of these. (define-player JEJ) reads
;;; it again with JEJ for XXX. Every other name means the built-in, so no student's definition breaks it.

;; The moves so far, the latest first. They give both the board and whose turn it is.
(define XXXGame '())

(define (XXXStartGame)
  (begin
    (set! XXXGame '())
    (displayln (greeting))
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

;; Our best player's move, which it does not mark.
(define (XXXChooseMove [game XXXGame])
  (choose-move game))

;; Each predicate takes its move as one list or as separate numbers.

(define (XXXLegalMoveP . arguments)
  (let ([move (as-move arguments)])
    (and (cube-move? move) (free-move? XXXGame move))))

(define (XXXWinP first . others)
  (holds-line? XXXGame (checked-move 'XXXWinP (as-move (cons first others)))))

;; Without a marker, it asks about the side to move.
(define (XXXWillWinP first . others)
  (let-values ([(move marker) (move-and-marker 'XXXWillWinP (cons first others) (side-to-move XXXGame))])
    (and (free-move? XXXGame move) (completes-line? XXXGame move marker))))
