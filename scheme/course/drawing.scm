;;; The board in text: its planes side by side, with row 1 at the bottom.

(define (show-game game)
  (draw-planes (lambda (cell) (%picture game cell)))
  (displayln (game-status game)))

;; `picture` gives the three characters that stand for a cell, by its number. Planes that would pass column 100 go below.
(define (draw-planes picture)
  (let-values ([(rows columns planes) (apply values (%sizes))])
    (define width (max (* 3 columns) (if (> planes 1) 10 0)))
    (define abreast (max 1 (quotient 92 (+ width 3))))
    (define (across part) (apply string-append (map part (range 1 (+ columns 1)))))
    (for ([first (in-range 1 (+ planes 1) abreast)])
      ;; One line of text: a label, then a part for each plane.
      (define (draw-band label part)
        (let ([parts (for/list ([plane (in-range first (min (+ first abreast) (+ planes 1)))]) (~a (part plane) #:min-width width))])
          (printf "~a| ~a |~n" (~a label #:min-width 7) (string-join parts " | "))))
      (when (> planes 1) (draw-band "" (lambda (plane) (format "  plane ~a" plane))))
      (for ([row (in-range rows 0 -1)])
        (draw-band (format "row ~a" row)
                   (lambda (plane) (across (lambda (column) (picture (+ (* (+ (* (- plane 1) rows) (- row 1)) columns) column)))))))
      (draw-band "column" (lambda (plane) (across (lambda (column) (~a " " column #:min-width 3))))))))

(define (game-status game)
  (string-append
   (if (null? game) "" (format "Last move: ~a at ~a. " (marker-at game (car game)) (car game)))
   (cond [(winning-line game) (format "~a wins with the line ~a." (%winner game) (winning-line game))]
         [(null? (free-moves game)) (%worded "The {board} is full: a draw.")]
         [else (format "~a to move." (side-to-move game))])))
