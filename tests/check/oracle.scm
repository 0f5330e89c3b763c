;;; Judges a program by random play against a plain referee. It shares nothing with the checker.
;;;
;;; The test puts before this: the program, its functions as `start-game`, `mark-move` and so on, `gravity?`, and
;;; `(will-win move side)`. A side is 0 or 1, a cell is (row column plane), and a game is its cells, the last first.

(define oracle-sizes (if gravity? '(6 7 1) '(4 4 4)))
(define (oracle-up-to n) (build-list n add1))
(define oracle-cells (apply cartesian-product (map oracle-up-to oracle-sizes)))
(define (oracle-move cell) (if gravity? (cadr cell) cell))
(define (oracle-pick items) (list-ref items (random (length items))))
(define (oracle-turn game) (remainder (length game) 2))

(define (expect holds what)
  (unless holds (error "wrong:" what)))

;; For each cell, the other three of each line through it.
(define oracle-lines
  (let ([table (make-hash)])
    (for* ([start oracle-cells] [step (take (cartesian-product '(-1 0 1) '(-1 0 1) '(-1 0 1)) 13)])
      (let ([line (build-list 4 (lambda (n) (map (lambda (at by) (+ at (* n by))) start step)))])
        (when (member (last line) oracle-cells)
          (for ([cell line]) (hash-update! table cell (lambda (known) (cons (remove cell line) known)) '())))))
    table))

(define (oracle-board game)
  (for/hash ([cell (reverse game)] [n (in-naturals)]) (values cell (remainder n 2))))

(define (oracle-wins? board cell side)
  (for/or ([others (hash-ref oracle-lines cell)])
    (for/and ([other others]) (eqv? (hash-ref board other #f) side))))

(define (oracle-free board)
  (define (supported? cell) (or (= (car cell) 1) (hash-has-key? board (cons (- (car cell) 1) (cdr cell)))))
  (filter (lambda (cell) (and (not (hash-has-key? board cell)) (or (not gravity?) (supported? cell)))) oracle-cells))

(define (oracle-cell board move)
  (findf (lambda (cell) (equal? (oracle-move cell) move)) (oracle-free board)))

(define (oracle-drawing)
  (with-output-to-string (lambda () (expect (eq? (show-game) #t) 'ShowGame))))

(define (oracle-start)
  (expect (not (equal? "" (string-trim (with-output-to-string (lambda () (expect (eq? (start-game) #t) 'StartGame))))))
          'StartGame))

(define (oracle-mark cell)
  (expect (equal? (mark-move (oracle-move cell)) (oracle-move cell)) 'MarkMove))

(define (oracle-ask game board free)
  (define anywhere (map (lambda (size) (- (random (+ size 4)) 1)) oracle-sizes))
  (define legal (map oracle-move free))
  (for ([move (map oracle-move (cons anywhere (if gravity? (take oracle-cells 7) oracle-cells)))])
    (expect (eq? (legal-move? move) (and (member move legal) #t)) 'LegalMoveP))
  (for* ([cell free] [side (if takes-marker? '(0 1) (list (oracle-turn game)))])
    (expect (eq? (will-win (oracle-move cell) side) (oracle-wins? board cell side)) 'WillWinP)))

;; One game. The program plays `own-side`, if that is a side, and the other moves are random; `patient?` ones avoid winning.
(define (oracle-game own-side patient?)
  (oracle-start)
  (let play ([game '()] [drawings (list (oracle-drawing))])
    (let* ([board (oracle-board game)] [free (oracle-free board)] [side (oracle-turn game)])
      (oracle-ask game board free)
      (if (null? free)
          game
          (let* ([quiet (filter (lambda (cell) (and patient? (not (oracle-wins? board cell side)))) free)]
                 [cell (if (eqv? side own-side) (oracle-cell board (make-move)) (oracle-pick (if (null? quiet) free quiet)))])
            (expect cell 'MakeMove)
            (unless (eqv? side own-side) (oracle-mark cell))
            (expect (eq? (win? (oracle-move cell)) (oracle-wins? board cell side)) 'WinP)
            (let ([drawing (oracle-drawing)])
              (expect (not (member drawing drawings)) 'ShowGame)
              (if (oracle-wins? board cell side) (cons cell game) (play (cons cell game) (cons drawing drawings)))))))))

;; Sets up the game of these moves, the first first. It is #f if they are not legal, or one wins.
(define (oracle-set-up moves)
  (oracle-start)
  (for/fold ([game '()]) ([move moves])
    (let* ([board (and game (oracle-board game))] [cell (and game (oracle-cell board move))])
      (and cell (not (oracle-wins? board cell (oracle-turn game))) (begin (oracle-mark cell) (cons cell game))))))

;; Two boards that differ in one early move, or in the order of two, must be drawn differently.
(define (oracle-twins game)
  (let* ([moves (map oracle-move (reverse (cdr game)))]
         [at (random (- (length moves) 2))]
         [changed (if (zero? (random 2))
                      (list-set moves at (oracle-move (oracle-pick oracle-cells)))
                      (list-set (list-set moves at (list-ref moves (+ at 1))) (+ at 1) (list-ref moves at)))]
         [one (oracle-set-up moves)] [drawing (oracle-drawing)] [other (oracle-set-up changed)])
    (when (and other (not (equal? (oracle-board one) (oracle-board other))))
      (expect (not (equal? drawing (oracle-drawing))) 'ShowGame))))

;; MakeMove in the position before a game's last move.
(define (oracle-last-move moves)
  (let ([game (oracle-set-up (drop-right moves 1))])
    (expect (oracle-cell (oracle-board game) (make-move)) 'MakeMove)))

;; Random play never draws on the cube, so the cells of a known draw are filled in a random order.
(define (oracle-draw)
  (define (half side)
    (shuffle (for/list ([number drawn-game] [n (in-naturals)] #:when (= (remainder n 2) side))
               (list (+ 1 (remainder (quotient (- number 1) 4) 4)) (+ 1 (remainder (- number 1) 4)) (+ 1 (quotient (- number 1) 16))))))
  (let ([side (random 2)]) (append-map list (half side) (half (- 1 side)))))

(define (oracle-round n)
  (let ([game (oracle-game (remainder n 3) (odd? n))])
    (oracle-twins game)
    (oracle-twins game)
    (oracle-last-move (if gravity? (map oracle-move (reverse game)) (oracle-draw)))))
