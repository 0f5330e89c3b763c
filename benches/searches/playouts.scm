;; Nested vectors and random games: each free cell is scored by playing games out from it. It has its own generator.
(define seed 1)
(define (next-random limit)
  (set! seed (modulo (+ (* seed 1103515245) 12345) 2147483648))
  (modulo (quotient seed 65536) limit))

(define (make-board) (build-vector 4 (lambda (p) (build-vector 4 (lambda (r) (make-vector 4 0))))))
(define (copy-board board) (vector-map (lambda (plane) (vector-map vector-copy plane)) board))
(define (cell-at board r c p) (vector-ref (vector-ref (vector-ref board p) r) c))
(define (mark! board move player)
  (vector-set! (vector-ref (vector-ref board (caddr move)) (car move)) (cadr move) player))

(define directions
  '((1 0 0) (0 1 0) (0 0 1) (1 1 0) (1 -1 0) (1 0 1) (1 0 -1) (0 1 1) (0 1 -1) (1 1 1) (1 1 -1) (1 -1 1) (1 -1 -1)))
(define (inside? n) (and (>= n 0) (< n 4)))

(define (run-length board move direction sign player)
  (let ([dr (* sign (first direction))] [dc (* sign (second direction))] [dp (* sign (third direction))])
    (do ([r (+ (first move) dr) (+ r dr)] [c (+ (second move) dc) (+ c dc)] [p (+ (third move) dp) (+ p dp)] [n 0 (+ n 1)])
        ((not (and (inside? r) (inside? c) (inside? p) (equal? (cell-at board r c p) player))) n))))

(define (wins? board move player)
  (call/cc
   (lambda (return)
     (for-each (lambda (direction)
                 (when (= 3 (+ (run-length board move direction 1 player) (run-length board move direction -1 player)))
                   (return #t)))
               directions)
     #f)))

(define (free-moves board)
  (let ([moves '()])
    (do ([p 0 (+ p 1)]) ((= p 4) moves)
      (do ([r 0 (+ r 1)]) ((= r 4))
        (do ([c 0 (+ c 1)]) ((= c 4))
          (if (zero? (cell-at board r c p)) (set! moves (cons (list r c p) moves)) #f))))))

;; The winner of a random game that starts with this move, or 0.
(define (play-out board move player)
  (mark! board move player)
  (if (wins? board move player)
      player
      (let ([moves (free-moves board)])
        (if (null? moves) 0 (play-out board (list-ref moves (next-random (length moves))) (- player))))))

(define (score board move player)
  (apply + (build-list 40 (lambda (game) (* player (play-out (copy-board board) move player))))))

(let ([board (make-board)])
  (for ([player '(1 -1)])
    (let ([move (argmax (lambda (move) (score board move player)) (free-moves board))])
      (displayln move)
      (mark! board move player))))
