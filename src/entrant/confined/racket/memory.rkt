;; Counts the memory that an entrant holds, on top of what Racket and the language take.
(module qubic-memory racket/base
  (provide (protect-out set-memory-limit! over-memory? needs-restart?))

  (define limit +inf.0)
  ;; What was in use before the first load.
  (define own 0)
  (define next-collection +inf.0)
  (define has-been-large? #f)

  (define (used) (- (current-memory-use) own))

  (define (set-memory-limit! bytes)
    (set! limit bytes)
    (set! own (current-memory-use))
    (set! next-collection (/ limit 4)))

  ;; Garbage does not count. Racket's collector copies young data and leaves old data in place, so the nearer the limit
  ;; is the more often it is run, and the copy never takes much room.
  (define (over-memory?)
    (and (> (used) next-collection)
         (begin (collect-garbage 'minor) (> (used) next-collection))
         (begin (collect-garbage)
                (set! next-collection (+ (used) (/ limit 32) (/ (- limit (used)) 5)))
                (when (> (used) (/ limit 4)) (set! has-been-large? #t))
                (> (used) limit))))

  ;; To be asked before each load: whether earlier ones have left so much behind that it would count against this one.
  ;; Racket does not give back at once all that a large heap took, even when its data are gone.
  (define (needs-restart?)
    (define (grown?) (> (used) (/ limit 16)))
    (set! next-collection (/ limit 4))
    (or has-been-large?
        (and (grown?) (begin (collect-garbage 'minor) (grown?)) (begin (collect-garbage) (grown?))))))
