;;; Pretty Big, lower-case prefix. The state is a move count, the last move and a flat list of 0, 1 and 2.
;;; MarkMove prints, WinP looks at the whole board for whoever moved last, and the marker comes first.

(define flGame '())

(define (flStartGame)
  (begin
    (set! flGame (list 0 '(0 0 0) (flZeros 64)))
    (display "Onward!\n")
    #t))

(define (flMarkMove move)
  (begin
    (set! flGame (list (+ (flCount) 1) move (flPut (flBoard) (flIndex move) (flTurn))))
    (display move)
    move))

(define (flCount) (car flGame))
(define (flBoard) (caddr flGame))
(define (flTurn) (if (even? (flCount)) 1 2))
(define (flZeros n) (if (= n 0) '() (cons 0 (flZeros (- n 1)))))
(define (flIndex move) (+ (* 16 (- (caddr move) 1)) (* 4 (- (car move) 1)) (- (cadr move) 1)))
(define (flMove index) (list (+ 1 (quotient (remainder index 16) 4)) (+ 1 (remainder index 4)) (+ 1 (quotient index 16))))

(define (flPut cells index marker)
  (if (= index 0) (cons marker (cdr cells)) (cons (car cells) (flPut (cdr cells) (- index 1) marker))))

(define (flLegalMoveP move)
  (and (andmap (lambda (n) (<= 1 n 4)) move) (= 0 (list-ref (flBoard) (flIndex move)))))

;; Each step through the list, with the cells at which lines start.
(define (flLines)
  '((1 0 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60)
    (4 0 1 2 3 16 17 18 19 32 33 34 35 48 49 50 51)
    (16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    (5 0 16 32 48) (3 3 19 35 51) (17 0 4 8 12) (15 3 7 11 15) (20 0 1 2 3) (12 12 13 14 15)
    (21 0) (19 3) (13 12) (11 15)))

(define (flHoldsP cells marker lines)
  (and (pair? lines) (or (flRunP cells marker (caar lines) (cdar lines)) (flHoldsP cells marker (cdr lines)))))

(define (flRunP cells marker step starts)
  (and (pair? starts) (or (flFourP cells marker step (car starts) 4) (flRunP cells marker step (cdr starts)))))

(define (flFourP cells marker step index left)
  (or (= left 0) (and (= (vector-ref cells index) marker) (flFourP cells marker step (+ index step) (- left 1)))))

(define (flWinP move)
  (flHoldsP (list->vector (flBoard)) (- 3 (flTurn)) (flLines)))

(define (flWillWinP marker move)
  (flHoldsP (list->vector (flPut (flBoard) (flIndex move) marker)) marker (flLines)))

(define (flWinning marker index)
  (cond ((= index 64) #f)
        ((and (= 0 (list-ref (flBoard) index)) (flWillWinP marker (flMove index))) (flMove index))
        (else (flWinning marker (+ index 1)))))

(define (flAnyMove move)
  (if (flLegalMoveP move) move (flAnyMove (flMove (random 64)))))

(define (flChooseMove)
  (or (flWinning (flTurn) 0) (flWinning (- 3 (flTurn)) 0) (flAnyMove (flMove (random 64)))))

(define (flMakeMove)
  (flMarkMove (flChooseMove)))

(define (flShowGame)
  (begin
    (for-each flShowPlane '(4 3 2 1))
    (printf "Move ~a was ~a.\n" (flCount) (cadr flGame))
    #t))

(define (flShowPlane plane)
  (begin
    (for-each (lambda (row) (flShowRow row plane)) '(4 3 2 1))
    (newline)))

(define (flShowRow row plane)
  (begin
    (for-each (lambda (column) (display (list-ref '(" ." " x" " o") (list-ref (flBoard) (flIndex (list row column plane))))))
              '(1 2 3 4))
    (newline)))
