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
  (let* ([game (game-of 'analyze initials)] [analysis (%analysis game)])
    (draw-cube (lambda (move) (format " ~a " (or (marker-at game move) (analysis-sign analysis (move->cell move))))))
    (displayln (car analysis))))

(define (analysis-sign analysis cell) (list-ref (cdr analysis) (- cell 1)))
