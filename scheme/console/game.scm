;;; The console game's dialogue.

(provide main)

;; Without a size, it asks for one. The level is random, smart or strong.
(define (main [size #f] [level 'smart] [computer-starts? #f])
  (let ([computer (strategy level)])
    (displayln "Hello and welcome to the Tic-Tac-Toe Comp 208 challenge: Player against Computer.")
    (let/ec leave
      (let* ([ask (lambda (question interpret) (ask-until-understood question interpret leave))]
             [board (makeBoard (or size (ask "Board size (3 to 30, Enter for 5, or cube):" read-size)))])
        (introduce board)
        (if (eq? (ask "Start? (y/n):" read-consent) 'yes)
            (player-turn (if computer-starts? (reply board computer) board) '() computer ask)
            (displayln "Goodbye."))))))

(define (strategy level)
  (case level
    [(random) computerMove]
    [(smart) smartComputerMove]
    [(strong) strongComputerMove]
    [else (raise-argument-error 'main "the level random, smart or strong" level)]))

(define (introduce board)
  (displayln "The board is numbered as follows:")
  (displayBoard board)
  (printf "You are X and the computer is O. ~a in a straight line wins.~n" (length (car (board-lines (board-size board)))))
  (displayln (if (cube? board)
                 (format "Each table is a plane, with row 1 on top, so cell 23 is (2 3 2).~n~a" (%instructions))
                 "On your turn you will enter the number of a cell, or hint, undo or quit.")))

;; `earlier` has the boards at the player's previous turns, the latest first.
(define (player-turn board earlier computer ask)
  (let ([choice (ask "Which cell would you like to occupy:" (lambda (answer) (read-choice answer board earlier)))])
    (case choice
      [(quit) (displayln "Goodbye.")]
      [(undo) (player-turn (shown (car earlier)) (cdr earlier) computer ask)]
      [else (let* ([marked (markCell board choice 'X)]
                   [next (if (or (winner marked) (full? marked)) (shown marked) (reply marked computer))])
              (unless (checkWinner next) (player-turn next (cons board earlier) computer ask)))])))

(define (reply board computer)
  (let ([cell (computer board)])
    (printf "Computer takes cell ~a.~n" cell)
    (shown (markCell board cell 'O))))

(define (shown board) (displayBoard board) board)

;;; Questions. An interpreter gives an answer's meaning, or says something and gives #f to have the question asked again.

(define (ask-until-understood question interpret leave)
  (printf "~a " question)
  (let* ([line (read-line)]
         [answer (if (eof-object? line) "quit" (string-downcase (string-trim line)))])
    ;; Only a terminal ends the line for us, and only when Enter is pressed.
    (when (or (eof-object? line) (not (%typed-input?))) (newline))
    (cond [(member answer '("quit" "q" "exit")) (leave (displayln "Goodbye."))]
          [(interpret answer)]
          [else (ask-until-understood question interpret leave)])))

(define (say text) (displayln text) #f)

(define (read-consent answer)
  (case answer
    [("y" "yes") 'yes]
    [("n" "no") 'no]
    [else (say "Please answer y or n.")]))

(define (read-size answer)
  (case answer
    [("") 5]
    [("cube") 'cube]
    [else (let ([size (read-number answer "enter a size, or cube")])
            (cond [(not size) #f]
                  [(< size 3) (say "That is too small: the size must be at least 3.")]
                  [(> size 30) (say "That is too large: the size can be at most 30.")]
                  [else size]))]))

(define (read-choice answer board earlier)
  (if (cube? board) (read-cube-choice answer board) (read-flat-choice answer board earlier)))

;; The cube has the commands of `qubic match human`, which src/players/person.rs carries out.
(define (read-cube-choice answer board)
  (let ([response (%respond (as-game board 'X) answer)])
    (cond [(string? response) (say response)]
          [(pair? response) (draw-board board (lambda (cell) (list-ref (cdr response) (- cell 1)))) (say (car response))]
          [else response])))

(define (read-flat-choice answer board earlier)
  (case answer
    [("") (say "Nothing was entered: enter the number of a cell.")]
    [("hint") (say (format "Try cell ~a." (strong-move board 'X)))]
    [("undo") (if (null? earlier) (say "There is no move to undo.") 'undo)]
    [else (let ([cell (read-number answer "enter a cell, or hint, undo or quit")])
            (and cell (checkIfLegal cell board) cell))]))

(define (read-number answer advice)
  (let* ([signed (string->list answer)]
         [characters (if (memv (car signed) '(#\+ #\-)) (cdr signed) signed)]
         [others (filter-not (lambda (character) (char<=? #\0 character #\9)) characters)])
    (cond [(or (equal? others characters) (not (member others '(() (#\.) (#\,) (#\/))))) (say (format "That is not a number: ~a." advice))]
          [(pair? others) (say "That is not a whole number.")]
          [(> (length characters) 9) (say "That number is far out of range.")]
          [else (string->number answer)])))
