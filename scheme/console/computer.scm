;;; The computer's three levels. Each takes a board and gives the cell for O, without marking it.

(provide computerMove smartComputerMove strongComputerMove)

(define (opponent marker) (if (eq? marker 'X) 'O 'X))

(define (playable who board)
  (if (full? (checked-board who board)) (error who "the board is full") board))

(define (computerMove board)
  (let ([free (free-cells (playable 'computerMove board))])
    (list-ref free (random (length free)))))

;; The assignment puts the block before the win.
(define (smartComputerMove board)
  (let ([theirs (chances (playable 'smartComputerMove board) 'X)] [ours (chances board 'O)])
    (or (completing-cell theirs)
        (completing-cell ours)
        (let ([defence (pressure board theirs)] [attack (pressure board ours)])
          (argmax (lambda (cell) (+ (vector-ref defence cell) (vector-ref attack cell))) (free-cells board))))))

(define (strongComputerMove board)
  (strong-move (playable 'strongComputerMove board) 'O))

;; For each line that the marker can still complete, the cells that it lacks.
(define (chances board marker)
  (define marks (board-marks board))
  (define (lacking line free)
    (if (null? line)
        (and (pair? free) free)
        (let ([mark (vector-ref marks (- (car line) 1))])
          (cond [(not mark) (lacking (cdr line) (cons (car line) free))]
                [(eq? mark marker) (lacking (cdr line) free)]
                [else #f]))))
  (filter-map (lambda (line) (lacking line '())) (board-lines (board-size board))))

(define (completing-cell chances)
  (for/first ([cells chances] #:when (null? (cdr cells))) (car cells)))

;; By cell number, the sum over the chances through it. A chance counts half as much for each cell that it lacks.
(define (pressure board chances)
  (let ([sums (make-vector (+ (cell-count (board-size board)) 1) 0)])
    (for* ([cells chances] [weight (in-value (expt 2 (- 30 (length cells))))] [cell cells])
      (vector-set! sums cell (+ (vector-ref sums cell) weight)))
    sums))

;;; The strong level

(define (strong-move board marker)
  (let ([ours (chances board marker)] [theirs (chances board (opponent marker))])
    (or (completing-cell ours)
        (completing-cell theirs)
        (and (cube? board) (engine-move board marker))
        (let ([cells (most-urgent-first board ours theirs)])
          (or (and (eqv? (board-size board) 3) (findf (lambda (cell) (holds? board cell marker)) cells))
              (car cells))))))

;; From 4×4 up, the cell where the opponent's pressure is greatest never loses, by the Erdős–Selfridge theorem:
;; the pressure starts below that of a completed line, and this reply takes away as much as any move can add.
(define (most-urgent-first board ours theirs)
  (let ([defence (pressure board theirs)] [attack (pressure board ours)])
    (map cdr (sort (for/list ([cell (free-cells board)])
                     (cons (+ (* (vector-ref defence cell) (expt 2 32)) (vector-ref attack cell)) cell))
                   (lambda (a b) (> (car a) (car b)))))))

;; Whether the marker, after taking this cell, can avoid losing. 3×3 is too small for the theorem, and small enough to search.
(define (holds? board cell marker)
  (let ([next (markCell board cell marker)] [other (opponent marker)])
    (or (winner next) (full? next) (not (ormap (lambda (reply) (wins? next reply other)) (sensible-cells next other))))))

(define (wins? board cell marker)
  (let ([next (markCell board cell marker)] [other (opponent marker)])
    (or (winner next) (not (or (full? next) (ormap (lambda (reply) (holds? next reply other)) (sensible-cells next other)))))))

(define (sensible-cells board marker)
  (let ([forced (or (completing-cell (chances board marker)) (completing-cell (chances board (opponent marker))))])
    (if forced (list forced) (free-cells board))))

;; A board made by hand may be the end of no game.
(define (engine-move board marker)
  (let ([game (and (not (winner board)) (as-game board marker))])
    (and game (%cube-choice game))))

;; The marks on the cube, dealt into the cells of a game in which `marker` is to move, or #f if their numbers don't allow that.
(define (as-game board marker)
  (define (moves-of side) (for/list ([cell (in-range 1 65)] #:when (eq? (mark-at board cell) side)) cell))
  (define (in-turn latest earlier) (if (null? latest) '() (cons (car latest) (in-turn earlier (cdr latest)))))
  (let ([ours (moves-of marker)] [theirs (moves-of (opponent marker))])
    (and (<= 0 (- (length theirs) (length ours)) 1) (in-turn theirs ours))))
