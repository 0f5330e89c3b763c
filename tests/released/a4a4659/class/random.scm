;;; Plays any empty cell. It has only what a tournament needs, and a plain drawing.

;; The moves so far, the latest first.
(define RNDGame '())

(define (RNDStartGame)
  (begin
    (set! RNDGame '())
    (display "I have no plan, so you cannot foil it.")
    (newline)
    #t))

(define (RNDMarkMove move)
  (begin
    (set! RNDGame (cons move RNDGame))
    move))

(define (RNDMakeMove)
  (if (= (length RNDGame) 64)
      (error "RNDMakeMove: the cube is full")
      (RNDMarkMove (RNDChooseMove))))

(define (RNDChooseMove)
  (RNDUnlessTaken (list (+ 1 (random 4)) (+ 1 (random 4)) (+ 1 (random 4)))))

(define (RNDUnlessTaken move)
  (if (member move RNDGame) (RNDChooseMove) move))

(define (RNDShowGame)
  (begin
    (display "The moves so far: ")
    (display (reverse RNDGame))
    (newline)
    #t))
