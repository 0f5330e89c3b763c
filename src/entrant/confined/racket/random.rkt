;; SplitMix64, drawn from exactly as the Steel host draws from it.
;; Its words are kept as two halves: bignums would slow down a program that plays out random games.
(module qubic-random racket/base
  (require racket/fixnum (rename-in racket/base [random racket-random] [random-seed racket-random-seed]))
  (provide random random-seed shuffle reseed! drawn-since?)

  (define state (fxvector 0 0))

  (define (set-state! seed)
    (fxvector-set! state 0 (quotient seed (expt 2 32)))
    (fxvector-set! state 1 (remainder seed (expt 2 32))))

  (define (low n) (fxand n #xFFFFFFFF))
  (define (high n) (fxrshift n 32))

  ;; The halves of the product of two halves.
  (define (product a b)
    (define upper (fx* (fxrshift a 16) b))
    (define lower (fx+ (fx* (fxand a #xFFFF) b) (fxlshift (fxand upper #xFFFF) 16)))
    (values (fx+ (fxrshift upper 16) (high lower)) (low lower)))

  (define (times hi lo by-hi by-lo)
    (let-values ([(carry result) (product lo by-lo)] [(_a a) (product hi by-lo)] [(_b b) (product lo by-hi)])
      (values (low (fx+ carry a b)) result)))

  (define (xor-shifted hi lo shift)
    (define dropped (fxand hi (fx- (fxlshift 1 shift) 1)))
    (values (fxxor hi (fxrshift hi shift)) (fxxor lo (fxrshift lo shift) (fxlshift dropped (fx- 32 shift)))))

  (define (next!)
    (define sum (fx+ (fxvector-ref state 1) #x7F4A7C15))
    (fxvector-set! state 0 (low (fx+ (fxvector-ref state 0) #x9E3779B9 (high sum))))
    (fxvector-set! state 1 (low sum))
    (let*-values ([(hi lo) (xor-shifted (fxvector-ref state 0) (fxvector-ref state 1) 30)]
                  [(hi lo) (times hi lo #xBF58476D #x1CE4E5B9)]
                  [(hi lo) (xor-shifted hi lo 27)]
                  [(hi lo) (times hi lo #x94D049BB #x133111EB)])
      (xor-shifted hi lo 31)))

  (define (below limit)
    (let*-values ([(hi lo) (next!)] [(result middle) (product hi limit)] [(carry _) (product lo limit)])
      (fx+ result (high (fx+ middle carry)))))

  (define (fraction)
    (define-values (hi lo) (next!))
    (/ (exact->inexact (fx+ (fxlshift hi 21) (fxrshift lo 11))) (expt 2.0 53)))

  (define (limit? n) (and (fixnum? n) (fx<= 1 n 4294967087)))

  ;; Racket's own takes the generators, and words the errors.
  (define random
    (case-lambda
      [() (fraction)]
      [(limit) (if (limit? limit) (below limit) (racket-random limit))]
      [(least limit)
       (if (and (exact-integer? least) (exact-integer? limit) (limit? (- limit least)))
           (+ least (below (- limit least)))
           (racket-random least limit))]
      [(least limit generator) (racket-random least limit generator)]))

  (define (random-seed seed)
    (racket-random-seed seed)
    (set-state! seed))

  (define (reseed! seed)
    (racket-random-seed (modulo seed (expt 2 31)))
    (set-state! seed))

  (define (drawn-since? seed)
    (not (= seed (+ (* (fxvector-ref state 0) (expt 2 32)) (fxvector-ref state 1)))))

  (define (shuffle items)
    (unless (list? items) (raise-argument-error 'shuffle "list?" items))
    (define slots (make-vector (length items)))
    (for ([item (in-list items)] [i (in-naturals)])
      (define j (below (+ i 1)))
      (vector-set! slots i (vector-ref slots j))
      (vector-set! slots j item))
    (vector->list slots)))
