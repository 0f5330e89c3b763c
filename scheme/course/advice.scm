;;; Help with the game at the prompt. Each function takes the initials of another player than XXX, as in (hint 'JEJ).

(provide hint analyze undo)

(define (game-variable initials) (string->symbol (format "~aGame" initials)))

;; A student's own program keeps its game in a form that we cannot know.
(define (game-of who initials)
  (let ([game (eval (game-variable initials))])
    (if (%game? game)
        game
        (error who "~a is not a list of moves; this works for XXX and its copies, so pass the moves to XXXMarkMove too"
               (game-variable initials)))))

;; The engine's move, unmarked.
(define (hint [initials 'XXX])
  (choose-move (game-of 'hint initials)))

;; Takes back the last move and returns it.
(define (undo [initials 'XXX])
  (let ([game (game-of 'undo initials)])
    (when (null? game) (error 'undo "no move has been made in ~a" (game-variable initials)))
    (eval `(set! ,(game-variable initials) ',(cdr game)))
    (car game)))

(define (analyze [initials 'XXX])
  (let* ([game (game-of 'analyze initials)] [ratings (rate-moves game)])
    (draw-cube (lambda (move) (format " ~a " (or (marker-at game move) (value-sign (cadr (assoc move ratings)))))))
    (printf "For ~a to move: + wins, = draws, - loses, ? was not decided.~n" (side-to-move game))
    (displayln (prospects game ratings))))

(define (value-sign value)
  (case value [(win) "+"] [(draw) "="] [(loss) "-"] [else "?"]))

(define (prospects game ratings)
  (define (first-with value) (findf (lambda (rating) (eq? (cadr rating) value)) ratings))
  (define side (side-to-move game))
  (cond [(forcing-sequence game) => (lambda (moves) (format "~a wins by force:~a" side (spell-out game moves)))]
        [(first-with 'win) => (lambda (rating) (quiet-win game (car rating)))]
        [(first-with 'unknown) (format "No win for ~a was found." side)]
        [(first-with 'draw) (format "~a can hold a draw." side)]
        [else (format "~a loses against best play." side)]))

;; A win that does not start with a threat has many branches, so one stands for all.
(define (quiet-win game move)
  (let play ([later (cons move game)])
    (if (or (winning-line later) (null? (free-moves later)))
        (format "~a wins against every defence. Against the engine's:~a"
                (side-to-move game) (spell-out game (drop (reverse later) (length game))))
        (play (cons (if (eq? (side-to-move later) (side-to-move game)) (winning-move later) (choose-move later)) later)))))

(define (winning-move game)
  (cond [(forcing-sequence game) => car]
        [(solve-game game) => cadr]
        [else (choose-move game)]))

;; The moves that follow `game`, a round on each line.
(define (spell-out game moves)
  (let ([side (side-to-move game)])
    (if (null? (cdr moves))
        (format "~n  ~a ~a completes a line." side (car moves))
        (format "~n  ~a ~a, ~a ~a~a" side (car moves) (opponent side) (cadr moves)
                (if (null? (cddr moves)) "" (spell-out game (cddr moves)))))))
