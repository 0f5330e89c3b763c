;;; A complete solution within the assignment's restrictions. It runs unchanged in DrRacket's Pretty Big.
;;;
;;; It wins if it can, else blocks, else makes two threats at once, else stops the opponent
;;; from doing so, else takes the cell on the most promising lines.

;; The marker to move, then the cube: four planes of four rows of four cells, each X, O or -.
(define REFGame '())

(define (REFStartGame)
  (begin
    (set! REFGame (cons 'X (REFFour (REFFour (REFFour '-)))))
    (display "Four in a row, in three dimensions. Do your worst!")
    (newline)
    #t))

(define (REFMarkMove move)
  (begin
    (set! REFGame (cons (REFOther (REFTurn)) (REFMarked (cdr REFGame) move (REFTurn))))
    move))

(define (REFMakeMove)
  (REFMarkMove (REFChooseMove (REFFreeMoves 1 1 1) (REFTurn))))

(define (REFLegalMoveP move)
  (and (REFOnCubeP move) (eq? (REFAt move) '-)))

(define (REFWinP move)
  (and (REFOnCubeP move)
       (not (REFLegalMoveP move))
       (> (REFCountLines move (REFAt move) 4 (REFDirections)) 0)))

(define (REFWillWinP move marker)
  (and (REFLegalMoveP move)
       (> (REFCountLines move marker 3 (REFDirections)) 0)))

;;; Lists

(define (REFFour item) (cons item (cons item (cons item (cons item '())))))
(define (REFMove row column plane) (cons row (cons column (cons plane '()))))
(define (REFRow move) (car move))
(define (REFColumn move) (car (cdr move)))
(define (REFPlane move) (car (cdr (cdr move))))

;; Items count from 1.
(define (REFNth items n)
  (if (= n 1) (car items) (REFNth (cdr items) (- n 1))))

(define (REFReplace items n new)
  (if (= n 1)
      (cons new (cdr items))
      (cons (car items) (REFReplace (cdr items) (- n 1) new))))

;;; The board

(define (REFTurn) (car REFGame))
(define (REFOther marker) (if (eq? marker 'X) 'O 'X))
(define (REFInRangeP n) (and (>= n 1) (<= n 4)))

(define (REFOnCubeP move)
  (and (REFInRangeP (REFRow move)) (REFInRangeP (REFColumn move)) (REFInRangeP (REFPlane move))))

(define (REFCell row column plane)
  (REFNth (REFNth (REFNth (cdr REFGame) plane) row) column))

(define (REFAt move)
  (REFCell (REFRow move) (REFColumn move) (REFPlane move)))

(define (REFMarked cube move marker)
  (REFReplace cube (REFPlane move) (REFMarkedPlane (REFNth cube (REFPlane move)) move marker)))

(define (REFMarkedPlane plane move marker)
  (REFReplace plane (REFRow move) (REFReplace (REFNth plane (REFRow move)) (REFColumn move) marker)))

;; The empty cells from this one on.
(define (REFFreeMoves row column plane)
  (cond ((> plane 4) '())
        ((> row 4) (REFFreeMoves 1 1 (+ plane 1)))
        ((> column 4) (REFFreeMoves (+ row 1) 1 plane))
        ((eq? (REFCell row column plane) '-) (cons (REFMove row column plane) (REFFreeMoves row (+ column 1) plane)))
        (else (REFFreeMoves row (+ column 1) plane))))

;;; Lines. Along a line, each coordinate stays (0), rises from 1 to 4 (1) or falls from 4 to 1 (-1).

(define (REFDirections)
  '((1 0 0) (0 1 0) (0 0 1)
    (1 1 0) (1 -1 0) (1 0 1) (1 0 -1) (0 1 1) (0 1 -1)
    (1 1 1) (1 1 -1) (1 -1 1) (1 -1 -1)))

;; A coordinate at the given step, from 1 to 4, of a line.
(define (REFAlong coordinate slope step)
  (cond ((= slope 0) coordinate) ((= slope 1) step) (else (- 5 step))))

;; Does a whole line pass through the move in this direction? Its first rising coordinate gives the step.
(define (REFOnLineP move direction)
  (if (= (car direction) 0)
      (REFOnLineP (cdr move) (cdr direction))
      (REFAtStepP (cdr move) (cdr direction) (car move))))

(define (REFAtStepP move direction step)
  (or (null? move)
      (and (= (car move) (REFAlong (car move) (car direction) step))
           (REFAtStepP (cdr move) (cdr direction) step))))

(define (REFCellAlong move direction step)
  (REFCell (REFAlong (REFRow move) (REFRow direction) step)
           (REFAlong (REFColumn move) (REFColumn direction) step)
           (REFAlong (REFPlane move) (REFPlane direction) step)))

;; How many cells of a line the marker holds, from this step on. The opponent's make it negative.
(define (REFHeld move direction marker step)
  (if (> step 4)
      0
      (+ (REFCredit (REFCellAlong move direction step) marker) (REFHeld move direction marker (+ step 1)))))

(define (REFCredit cell marker)
  (cond ((eq? cell marker) 1) ((eq? cell '-) 0) (else -4)))

;; How many lines through the move hold just so many of the marker, and nothing of the opponent's.
(define (REFCountLines move marker held directions)
  (cond ((null? directions) 0)
        ((and (REFOnLineP move (car directions)) (= (REFHeld move (car directions) marker 1) held))
         (+ 1 (REFCountLines move marker held (cdr directions))))
        (else (REFCountLines move marker held (cdr directions)))))

;;; Choosing a move

(define (REFChooseMove moves marker)
  (or (REFFind REFWillWinP moves marker)
      (REFFind REFWillWinP moves (REFOther marker))
      (REFFind REFForksP moves marker)
      (REFFind REFForksP moves (REFOther marker))
      (REFBest moves marker (cons -1 #f))))

(define (REFFind test moves marker)
  (cond ((null? moves) #f)
        ((test (car moves) marker) (car moves))
        (else (REFFind test (cdr moves) marker))))

(define (REFForksP move marker)
  (>= (REFCountLines move marker 2 (REFDirections)) 2))

;; `best` pairs the highest worth so far with its move.
(define (REFBest moves marker best)
  (if (null? moves)
      (cdr best)
      (REFBest (cdr moves) marker (REFBetter best (cons (REFWorth (car moves) marker) (car moves))))))

(define (REFBetter old new) (if (> (car new) (car old)) new old))

;; Building on its own lines counts most, then spoiling the opponent's, then untouched lines. Chance settles ties.
(define (REFWorth move marker)
  (+ (* 12 (REFCountLines move marker 1 (REFDirections)))
     (* 9 (REFCountLines move (REFOther marker) 1 (REFDirections)))
     (* 6 (REFCountLines move marker 0 (REFDirections)))
     (random 3)))

;;; Drawing, with the planes side by side and row 1 at the bottom

(define (REFShowGame)
  (begin
    (display "       plane 1   plane 2   plane 3   plane 4")
    (newline)
    (REFShowRows 4)
    (display "column 1 2 3 4   1 2 3 4   1 2 3 4   1 2 3 4")
    (newline)
    (display (REFTurn))
    (display " to move")
    (newline)
    #t))

(define (REFShowRows row)
  (or (= row 0)
      (begin
        (display "row ")
        (display row)
        (display " ")
        (REFShowCells row 1 1)
        (newline)
        (REFShowRows (- row 1)))))

(define (REFShowCells row column plane)
  (cond ((> plane 4) #t)
        ((> column 4) (REFShowCells row 1 (+ plane 1)))
        (else (begin
                (display (if (and (= column 1) (> plane 1)) "   " " "))
                (display (REFCell row column plane))
                (REFShowCells row (+ column 1) plane)))))
