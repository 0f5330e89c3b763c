;;; Follows the game of a student's own program, whose state we cannot read, through its calls.
;;;
;;; A function whose name ends in StartGame or MarkMove first calls one of these, with its prefix and its arguments.

;; By prefix, the moves since StartGame, the latest first. Illegal ones are among them.
(define own-games (make-hasheq))
;; The prefix that was used last.
(define latest-player (box 'XXX))

(define (own-game-started initials . arguments)
  (set-box! latest-player initials)
  (hash-set! own-games initials '()))

;; A search may call MarkMove without end, so the list stops growing once it is longer than any game.
(define (own-move-marked initials . arguments)
  (let ([moves (hash-ref own-games initials '())])
    (set-box! latest-player initials)
    (when (and (pair? arguments) (< (length moves) 1000))
      (hash-set! own-games initials (cons (if (pair? (car arguments)) (car arguments) (as-move arguments)) moves)))))

(define (prelude-used initials . arguments)
  (set-box! latest-player initials)
  (hash-remove! own-games initials))

(define (game-variable initials) (string->symbol (%worded "XXXGame" initials)))

;; The latest player's prefix, and then its moves.
(define (followed-game)
  (let ([initials (unbox latest-player)])
    (cons initials (or (hash-ref own-games initials #f) (eval (game-variable initials))))))
