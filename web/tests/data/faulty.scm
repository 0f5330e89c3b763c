;;; A student's program with faults: WinP knows only rows, and LegalMoveP takes any free move, even one off the cube.

(define ABGame '())

(define (ABStartGame)
  (begin
    (set! ABGame '())
    (display "May the best program win!")
    (newline)
    #t))

(define (ABMarkMove move)
  (begin
    (set! ABGame (cons move ABGame))
    move))

(define (ABShowGame)
  (begin
    (display ABGame)
    (newline)
    #t))

(define (ABMakeMove)
  (ABMarkMove (ABFreeMove (ABRandomMove))))

(define (ABRandomMove)
  (list (+ 1 (random 4)) (+ 1 (random 4)) (+ 1 (random 4))))

(define (ABFreeMove move)
  (if (ABLegalMoveP move) move (ABFreeMove (ABRandomMove))))

(define (ABLegalMoveP move)
  (not (member move ABGame)))

;; X made the first move, which is the last in the list.
(define (ABMarker move)
  (cond ((ABLegalMoveP move) #f)
        ((odd? (length (member move ABGame))) 'X)
        (else 'O)))

(define (ABRowP move marker column)
  (or (> column 4)
      (and (or (= column (cadr move))
               (eq? marker (ABMarker (list (car move) column (caddr move)))))
           (ABRowP move marker (+ column 1)))))

(define (ABWinP move)
  (and (ABMarker move) (ABRowP move (ABMarker move) 1)))

(define (ABWillWinP move marker)
  (and (ABLegalMoveP move) (ABRowP move marker 1)))
