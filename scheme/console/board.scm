;;; The console game's board: N×N or the cube, with cells numbered from 1.

(provide makeBoard markCell displayBoard checkIfLegal checkWinner)

;; `size` is N or 'cube. `marks` holds X, O or #f for each cell. `last` is the latest move, and `line` the one that won.
(struct board (size marks last line))

(define (cell-count size) (if (eq? size 'cube) 64 (* size size)))
(define (cube? board) (eq? (board-size board) 'cube))
(define (mark-at board cell) (vector-ref (board-marks board) (- cell 1)))
(define (free-cells board) (for/list ([mark (board-marks board)] [cell (in-naturals 1)] #:unless mark) cell))
(define (full? board) (not (vector-memq #f (board-marks board))))
(define (winner board) (and (board-line board) (mark-at board (car (board-line board)))))

;; The first of the lines that one side holds whole.
(define (held-line marks lines)
  (define (mark cell) (vector-ref marks (- cell 1)))
  (findf (lambda (line) (and (mark (car line)) (andmap (lambda (cell) (eq? (mark cell) (mark (car line)))) line))) lines))

;; An empty board, or one made by hand from a mark for each cell. With no last move to go by, that one is scanned whole.
(define (makeBoard size [contents #f])
  (unless (or (eq? size 'cube) (and (exact-integer? size) (<= 3 size 30)))
    (raise-argument-error 'makeBoard "a size from 3 to 30, or 'cube" size))
  (let ([marks (if contents (list->vector (map as-mark (flatten contents))) (make-vector (cell-count size) #f))])
    (unless (= (vector-length marks) (cell-count size))
      (error 'makeBoard "expected ~a marks, given ~a" (cell-count size) (vector-length marks)))
    (board size marks #f (and contents (held-line marks (board-lines size))))))

;; Anything but an X or an O is a free cell.
(define (as-mark value)
  (case value [(X x "X" "x") 'X] [(O o "O" "o") 'O] [else #f]))

;; A new board with one more mark. Only a line through that cell can have been completed.
(define (markCell old cell marker)
  (cond [(objection cell (checked-board 'markCell old)) => (lambda (reason) (error 'markCell "~a" reason))]
        [(not (as-mark marker)) (raise-argument-error 'markCell "'X or 'O" marker)]
        [else (let ([size (board-size old)] [marks (vector-copy (board-marks old))])
                (vector-set! marks (- cell 1) (as-mark marker))
                (board size marks cell (or (board-line old) (held-line marks (board-lines size cell)))))]))

(define (checked-board who value)
  (if (board? value) value (raise-argument-error who "a board from makeBoard" value)))

;; Why a cell cannot be taken, or #f.
(define (objection cell board)
  (let ([count (cell-count (board-size board))])
    (cond [(not (and (exact-integer? cell) (<= 1 cell count))) (format "Cell ~s is out of range: choose from 1 to ~a." cell count)]
          [(mark-at board cell) (format "Cell ~a is already taken." cell)]
          [else #f])))

(define (checkIfLegal cell board)
  (let ([reason (objection cell (checked-board 'checkIfLegal board))])
    (when reason (displayln reason))
    (not reason)))

(define (checkWinner board)
  (let ([ending (case (winner (checked-board 'checkWinner board))
                  [(X) "Congratulations. Player wins."]
                  [(O) "Computer wins."]
                  [else (and (full? board) "It's a tie.")])])
    (when ending (displayln ending))
    (string? ending)))

;;; Drawing

;; Row 1 is on top, and the cube is four tables side by side.
(define (displayBoard board) (draw-board (checked-board 'displayBoard board) values))

;; `label` gives what stands in a free cell.
(define (draw-board board label)
  (let* ([side (if (cube? board) 4 (board-size board))]
         [tables (range (if (cube? board) 4 1))]
         [width (string-length (~a (cell-count (board-size board))))]
         [rule (string-join (make-list side (make-string width #\-)) "-+-")])
    (for ([row side])
      (when (and (> row 0) (ruled? side)) (printf " ~a~n" (string-join (map (const rule) tables) "   ")))
      (show-row (for/list ([table tables]) (row-text board label (+ (* table side side) (* row side) 1) side width))))))

;; A larger board with rules would not fit in 80 columns.
(define (ruled? side) (<= side 13))

(define (show-row parts) (displayln (without-last-space (string-join parts " "))))

(define (without-last-space text)
  (if (string-suffix? text " ") (substring text 0 (- (string-length text) 1)) text))

;; Each cell brings the space on its left, and between rules the one on its right too.
(define (row-text board label start side width)
  (string-join (for/list ([cell (in-range start (+ start side))])
                 (let ([text (cell-text board label cell width)])
                   (if (ruled? side) text (without-last-space text))))
               (if (ruled? side) "|" "")))

;; Colour marks the last move and the winning line. On the cube, brackets do so too.
(define (cell-text board label cell width)
  (let* ([symbol (format "~a" (or (mark-at board cell) (label cell)))]
         [last? (eqv? cell (board-last board))]
         [winning? (memv cell (or (board-line board) '()))]
         [style (cond [winning? "1;7;32"] [last? "1;7;33"] [(mark-at board cell) "1"] [else #f])]
         [coloured (if (and style (%colour?)) (format "\e[~am~a\e[0m" style symbol) symbol)])
    (string-append (make-string (- width (string-length symbol)) #\space)
                   (%marked coloured (and (cube? board) last?) (and (cube? board) winning?)))))
