;;; Help with the game at the prompt. Each function may be given a player's initials, as in (hint 'JEJ).

(provide hint analyze undo)

;; A student's own program if that was the last to start a game or mark a move, and otherwise the prelude.
(define (current-player)
  (if (hash-has-key? own-games (unbox latest-player)) (unbox latest-player) 'XXX))

;; A game variable that holds a list of moves is believed, as the student may have changed it with set!.
(define (game-of who initials)
  (let ([stored (with-handlers ([exn:fail? (const #f)]) (eval (game-variable initials)))]
        [followed (hash-ref own-games initials #f)])
    (cond [(and (%game? stored) (or (pair? stored) (not followed))) stored]
          [followed (%legal-moves followed)]
          [else (error who "~aStartGame has not been called" initials)])))

;; Says why the engine's move is good, and returns it unmarked.
(define (hint [initials (current-player)])
  (let ([advice (%hint (game-of 'hint initials))])
    (printf "~a ~a.~n" (car advice) (cdr advice))
    (car advice)))

;; Takes back the last move and returns it.
(define (undo [initials 'XXX])
  (let ([game (eval (game-variable initials))])
    (unless (%game? game) (error 'undo "~a is not a list of moves; this works for XXX and its copies" (game-variable initials)))
    (when (null? game) (error 'undo "no move has been made in ~a" (game-variable initials)))
    (eval `(set! ,(game-variable initials) ',(cdr game)))
    (when (hash-has-key? own-games initials) (hash-set! own-games initials (cdr game)))
    (car game)))

(define (analyze [initials (current-player)])
  (let* ([game (game-of 'analyze initials)] [ratings (rate-moves game)])
    (draw-cube (lambda (move) (format " ~a " (or (marker-at game move) (value-sign (cadr (assoc move ratings)))))))
    (printf "For ~a to move: + wins, = draws, - loses, ? was not decided.~n" (side-to-move game))
    (displayln (prospects game (map cadr ratings)))))

(define (value-sign value)
  (case value [(win) "+"] [(draw) "="] [(loss) "-"] [else "?"]))

;; A win that does not start with a threat has many branches, so one stands for all.
(define (prospects game values)
  (define side (side-to-move game))
  (cond [(forcing-sequence game) => (lambda (moves) (format "~a wins by force:~a" side (spell-out side moves)))]
        [(memq 'win values)
         (let ([moves (%forced-win game)])
           (format "~a wins against every defence.~a" side (if moves (format " Against the engine's:~a" (spell-out side moves)) "")))]
        [(memq 'unknown values) (format "No win for ~a was found." side)]
        [(memq 'draw values) (format "~a can hold a draw." side)]
        [else (format "~a loses against best play." side)]))

;; A win's moves, a round on each line.
(define (spell-out side moves)
  (if (null? (cdr moves))
      (format "~n  ~a ~a completes a line." side (car moves))
      (format "~n  ~a ~a, ~a ~a~a" side (car moves) (opponent side) (cadr moves) (spell-out side (cddr moves)))))
