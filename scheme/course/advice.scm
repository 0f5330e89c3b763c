;;; Help with the game at the prompt. Each function may be given a player's initials, as in (hint 'JEJ).

(provide hint analyze undo)

;; A student's own program if that was the last to start a game or mark a move, and otherwise the prelude.
(define (current-player)
  (if (%own-game (%latest-player)) (%latest-player) 'XXX))

(define (game-variable initials) (string->symbol (%worded "XXXGame" initials)))

(define (stored-game initials)
  (with-handlers ([exn:fail? (const #f)]) (eval (game-variable initials) program-namespace)))

;; The latest player's prefix, its variable as text, and then its moves, for the page to draw.
(define (followed-game)
  (let* ([initials (%latest-player)]
         [stored (stored-game initials)])
    (cons initials (cons (and stored (~s stored)) (or (%own-game initials) stored)))))

;; A game variable that holds a list of moves is believed, as the student may have changed it with set!.
;; A list of plain numbers is too likely to mean something else.
(define (game-of who initials)
  (let ([stored (stored-game initials)]
        [followed (%own-game initials)])
    (cond [(and (%game? stored) (or (not followed) (and (pair? stored) (pair? (car stored))))) stored]
          [(and (pair? followed) (not (ormap cube-move? followed)))
           (error who (%worded "~s is no move here, where a move is {notation}{other board}") (car followed))]
          [followed (%legal-moves followed)]
          [else (error who "~a has not been called" (%worded "XXXStartGame" initials))])))

;; Says why our best player's move is good, and returns it unmarked.
(define (hint [initials (current-player)])
  (let ([advice (%hint (game-of 'hint initials))])
    (printf "~a ~a.~n" (car advice) (cdr advice))
    (car advice)))

;; Takes back the last move and returns it.
(define (undo [initials 'XXX])
  (let ([game (eval (game-variable initials) program-namespace)])
    (unless (%game? game) (error 'undo "~a is not a list of moves; this works for XXX and its copies" (game-variable initials)))
    (when (null? game) (error 'undo "no move has been made in ~a" (game-variable initials)))
    (eval `(set! ,(game-variable initials) ',(cdr game)) program-namespace)
    (%replace-own-game initials (cdr game))
    (car game)))

(define (analyze [initials (current-player)])
  (displayln (%analysis (game-of 'analyze initials))))
