;;; The cube in text: the planes side by side, with row 1 at the bottom.

(define (show-game game)
  (let ([line (or (winning-line game) '())])
    (draw-cube (lambda (move) (cell-picture game line move)))
    (displayln (game-status game line))))

;; `picture` gives the three characters that stand for a move's cell.
(define (draw-cube picture)
  (draw-band "" (lambda (plane) (format "  plane ~a   " plane)))
  (for ([row '(4 3 2 1)])
    (draw-band (format "row ~a" row)
               (lambda (plane) (across "" (lambda (column) (picture (list row column plane)))))))
  (draw-band "column" (lambda (plane) (across "" (lambda (column) (format " ~a " column))))))

;; One line of text: a label, then a part for each plane.
(define (draw-band label part)
  (printf "~a~a| ~a |~n" label (make-string (- 7 (string-length label)) #\space) (across " | " part)))

(define (across separator part)
  (string-append (part 1) separator (part 2) separator (part 3) separator (part 4)))

(define (cell-picture game line move)
  (%marked (format "~a" (or (marker-at game move) "."))
           (and (pair? game) (equal? move (car game)))
           (%member move line)))

(define (game-status game line)
  (string-append
   (if (null? game) "" (format "Last move: ~a at ~a. " (marker-at game (car game)) (car game)))
   (cond [(pair? line) (format "~a wins with the line ~a." (marker-at game (car line)) line)]
         [(null? (free-moves game)) "The cube is full: a draw."]
         [else (format "~a to move." (side-to-move game))])))
