#lang racket
;; Structs and match: an immutable position that keeps a tally for each line, searched by alpha-beta.
(struct point (row column plane))
(struct tally (cells crosses noughts))
(struct position (tallies free turn))
(struct choice (score move))

(define points (for*/list ([p 4] [r 4] [c 4]) (point r c p)))
(define (index at) (match at [(point r c p) (+ (* 16 p) (* 4 r) c)]))

(define (ray from direction)
  (match* (from direction)
    [((point r c p) (list dr dc dp))
     (and (andmap (λ (v) (<= 0 v 3)) (list (+ r (* 3 dr)) (+ c (* 3 dc)) (+ p (* 3 dp))))
          (for/list ([k 4]) (index (point (+ r (* k dr)) (+ c (* k dc)) (+ p (* k dp))))))]))

(define directions (drop (cartesian-product '(-1 0 1) '(-1 0 1) '(-1 0 1)) 14))
(define start
  (position (for*/list ([from points] [direction directions] #:when (ray from direction)) (tally (ray from direction) 0 0))
            points
            'X))

(define (counted line cell turn)
  (match line
    [(tally cells crosses noughts)
     #:when (memv cell cells)
     (match turn
       ['X (tally cells (add1 crosses) noughts)]
       ['O (tally cells crosses (add1 noughts))])]
    [_ line]))

(define (all-counted lines cell turn)
  (match lines
    ['() '()]
    [(cons line others) (cons (counted line cell turn) (all-counted others cell turn))]))

(define (play now move)
  (match now
    [(position tallies free turn) (position (all-counted tallies (index move) turn) (remq move free) (if (eq? turn 'X) 'O 'X))]))

(define (weight count) (match count [0 0] [1 1] [2 6] [3 40] [4 10000]))

(define (lead lines total)
  (match lines
    ['() total]
    [(cons (tally _ crosses 0) others) (lead others (+ total (weight crosses)))]
    [(cons (tally _ 0 noughts) others) (lead others (- total (weight noughts)))]
    [(cons _ others) (lead others total)]))

(define (search now depth alpha beta)
  (if (zero? depth)
      (choice (* (if (eq? (position-turn now) 'X) 1 -1) (lead (position-tallies now) 0)) #f)
      (let try ([moves (position-free now)] [best (choice alpha #f)])
        (match moves
          [(cons move others)
           #:when (< (choice-score best) beta)
           (let ([score (- (choice-score (search (play now move) (sub1 depth) (- beta) (- (choice-score best)))))])
             (try others (if (> score (choice-score best)) (choice score move) best)))]
          [_ best]))))

(void (for/fold ([now start]) ([turn 4])
        (match (search now 3 -99999 99999)
          [(choice score move) (printf "~a ~a~n" (index move) score) (play now move)])))
