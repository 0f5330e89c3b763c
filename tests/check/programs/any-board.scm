;;; Plays on any board. The tests put its rules first: (ANRows) (ANColumns) (ANPlanes) (ANLength) and (ANGravityP).
;;; The state is the side to move and a list of planes, each a list of rows. A cell is a list (row column plane).

(define ANGame '())

(define (ANStartGame)
  (begin
    (set! ANGame (list 1 (ANCopies (ANPlanes) (ANCopies (ANRows) (ANCopies (ANColumns) 0)))))
    (display "Any board will do.\n")
    #t))

(define (ANMarkMove move)
  (begin
    (set! ANGame (list (- 3 (ANTurn)) (ANPut (cadr ANGame) (ANPath (ANFreeCell move)) (ANTurn))))
    move))

(define (ANTurn) (car ANGame))
(define (ANCopies n item) (if (= n 0) '() (cons item (ANCopies (- n 1) item))))
(define (ANUpTo n) (build-list n add1))
(define (ANPath cell) (list (caddr cell) (car cell) (cadr cell)))

(define (ANPut tree path marker)
  (cond ((null? path) marker)
        ((= (car path) 1) (cons (ANPut (car tree) (cdr path) marker) (cdr tree)))
        (else (cons (car tree) (ANPut (cdr tree) (cons (- (car path) 1) (cdr path)) marker)))))

;; 0, 1 or 2, and #f off the board.
(define (ANAt row column plane)
  (and (<= 1 row (ANRows)) (<= 1 column (ANColumns)) (<= 1 plane (ANPlanes))
       (list-ref (list-ref (list-ref (cadr ANGame) (- plane 1)) (- row 1)) (- column 1))))

;; The cell that a move names, at this height if markers drop.
(define (ANCell move height)
  (cond ((number? move) (list height move 1))
        ((null? (cddr move)) (list (car move) (cadr move) height))
        (else move)))

(define (ANHeight move height)
  (if (and (ANGravityP) (memv (apply ANAt (ANCell move height)) '(1 2))) (ANHeight move (+ height 1)) height))

(define (ANFreeCell move) (ANCell move (ANHeight move 1)))
(define (ANTopCell move) (ANCell move (max 1 (- (ANHeight move 1) 1))))

(define (ANLegalMoveP move)
  (eqv? (apply ANAt (ANFreeCell move)) 0))

(define (ANSteps)
  '((0 1 0) (1 0 0) (0 0 1) (1 1 0) (1 -1 0) (1 0 1) (-1 0 1) (0 1 1) (0 -1 1) (1 1 1) (1 -1 1) (-1 1 1) (-1 -1 1)))

;; How many of this marker follow a cell.
(define (ANRun row column plane a b c marker)
  (if (eqv? (ANAt (+ row a) (+ column b) (+ plane c)) marker)
      (+ 1 (ANRun (+ row a) (+ column b) (+ plane c) a b c marker))
      0))

(define (ANBothWays row column plane a b c marker)
  (+ (ANRun row column plane a b c marker) 1 (ANRun row column plane (- a) (- b) (- c) marker)))

(define (ANWinsP cell marker)
  (ormap (lambda (step)
           (>= (ANBothWays (car cell) (cadr cell) (caddr cell) (car step) (cadr step) (caddr step) marker) (ANLength)))
         (ANSteps)))

(define (ANWinP move)
  (ANWinsP (ANTopCell move) (- 3 (ANTurn))))

(define (ANWillWinP move marker)
  (ANWinsP (ANFreeCell move) (if (eq? marker 'first) 1 2)))

(define (ANPairs firsts rests)
  (apply append (map (lambda (first) (map (lambda (rest) (cons first rest)) rests)) firsts)))

(define (ANMoves)
  (cond ((and (ANGravityP) (= (ANPlanes) 1)) (ANUpTo (ANColumns)))
        ((or (ANGravityP) (= (ANPlanes) 1)) (ANPairs (ANUpTo (ANRows)) (map list (ANUpTo (ANColumns)))))
        (else (ANPairs (ANUpTo (ANRows)) (ANPairs (ANUpTo (ANColumns)) (map list (ANUpTo (ANPlanes))))))))

(define (ANWinning moves marker)
  (ormap (lambda (move) (and (ANWinsP (ANFreeCell move) marker) move)) moves))

(define (ANChooseMove moves)
  (or (ANWinning moves (ANTurn)) (ANWinning moves (- 3 (ANTurn))) (list-ref moves (random (length moves)))))

(define (ANMakeMove)
  (ANMarkMove (ANChooseMove (filter ANLegalMoveP (ANMoves)))))

(define (ANShowGame)
  (begin (for-each ANShowPlane (cadr ANGame)) #t))

(define (ANShowPlane plane)
  (begin (for-each ANShowRow (reverse plane)) (newline)))

(define (ANShowRow row)
  (begin (display (list->string (map (lambda (marker) (string-ref ".XO" marker)) row))) (newline)))
