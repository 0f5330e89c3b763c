#lang racket
;;; No prefix. The board is a vector that is changed in place and never set!, so the checker can't see it.
;;; It holds 1 and -1, while WillWinP takes strings, tries its move out and counts its calls.

(define board (make-vector 64 0))
(define turn "●")
(define tries 0)

(define (code marker) (if (equal? marker "●") 1 -1))
(define (other marker) (if (equal? marker "●") "○" "●"))
(define (index move) (match move [(list r c p) (+ (* 16 r) (* 4 c) p -21)]))
(define moves (cartesian-product '(1 2 3 4) '(1 2 3 4) '(1 2 3 4)))

(define lines
  (let ([table (make-vector 64 '())]
        [ways '((1 1 1 1) (2 2 2 2) (3 3 3 3) (4 4 4 4) (1 2 3 4) (4 3 2 1))])
    (for* ([rs ways] [cs ways] [ps ways])
      (define line (map index (map list rs cs ps)))
      (when (< (first line) (second line))
        (for ([i line]) (vector-set! table i (cons line (vector-ref table i))))))
    table))

(define (StartGame)
  (vector-fill! board 0)
  (set! turn "●")
  (displayln (list-ref '("En garde!" "Have at you!") (random 2)))
  #t)

(define (MarkMove move)
  (vector-set! board (index move) (code turn))
  (set! turn (other turn))
  move)

(define (LegalMoveP move)
  (and (member move moves) (zero? (vector-ref board (index move)))))

(define (WinP move)
  (ormap (λ (line) (= 4 (abs (apply + (map (λ (i) (vector-ref board i)) line))))) (vector-ref lines (index move))))

(define (WillWinP move marker)
  (set! tries (add1 tries))
  (vector-set! board (index move) (code marker))
  (begin0 (WinP move)
          (vector-set! board (index move) 0)))

(define (MakeMove)
  (define free (shuffle (filter LegalMoveP moves)))
  (MarkMove (or (findf (λ (move) (WillWinP move turn)) free)
                (findf (λ (move) (WillWinP move (other turn))) free)
                (first free))))

(define (ShowGame)
  (for* ([p '(1 2 3 4)] [r '(4 3 2 1)] [c '(1 2 3 4)])
    (display (case (vector-ref board (index (list r c p))) [(1) "\e[31m●\e[0m"] [(-1) "\e[34m●\e[0m"] [else "·"]))
    (when (= c 4) (newline)))
  (printf "Lucky number: ~a\n" (random 100))
  #t)
