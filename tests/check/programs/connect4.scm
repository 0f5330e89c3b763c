;;; Connect Four: the turn, then seven columns that grow as markers drop. The names are spelt as on that sheet.

(define CFGame '())

(define (CFStartGame)
  (begin
    (set! CFGame '(("r") () () () () () () ()))
    (display "Drop everything!")
    #t))

(define (CFMarkMove column)
  (begin
    (set! CFGame (cons (CFOther (car CFGame)) (CFDrop (cdr CFGame) column)))
    column))

(define (CFOther marker) (if (equal? marker '("r")) '("b") '("r")))
(define (CFHeight column) (length (list-ref CFGame column)))

(define (CFDrop columns n)
  (if (= n 1)
      (cons (append (car columns) (list (car CFGame))) (cdr columns))
      (cons (car columns) (CFDrop (cdr columns) (- n 1)))))

(define (CFAt row column)
  (and (<= 1 column 7) (<= 1 row (CFHeight column)) (list-ref (list-ref CFGame column) (- row 1))))

(define (CFLegalmoveP column)
  (and (>= column 1) (<= column 7) (< (CFHeight column) 6)))

(define (CFRun row column up right marker)
  (if (equal? (CFAt (+ row up) (+ column right)) marker) (+ 1 (CFRun (+ row up) (+ column right) up right marker)) 0))

(define (CFLineP row column up right marker)
  (>= (+ (CFRun row column up right marker) (CFRun row column (- up) (- right) marker)) 3))

(define (CFWinsP row column marker)
  (or (CFLineP row column 0 1 marker) (CFLineP row column 1 0 marker)
      (CFLineP row column 1 1 marker) (CFLineP row column 1 -1 marker)))

(define (CFWinP column)
  (CFWinsP (CFHeight column) column (CFOther (car CFGame))))

(define (CFWillWInP column)
  (CFWinsP (+ (CFHeight column) 1) column (car CFGame)))

(define (CFWinning marker column)
  (cond ((> column 7) #f)
        ((and (CFLegalmoveP column) (CFWinsP (+ (CFHeight column) 1) column marker)) column)
        (else (CFWinning marker (+ column 1)))))

(define (CFAny column)
  (if (CFLegalmoveP column) column (CFAny (+ 1 (random 7)))))

(define (CFMakeMove)
  (CFMarkMove (or (CFWinning (car CFGame) 1) (CFWinning (CFOther (car CFGame)) 1) (CFAny 4))))

(define (CFShowGame)
  (begin
    (for-each (lambda (row) (CFShowRow row 1)) '(6 5 4 3 2 1))
    #t))

(define (CFShowRow row column)
  (if (> column 7)
      (newline)
      (begin (display (or (CFAt row column) "(.)")) (CFShowRow row (+ column 1)))))
