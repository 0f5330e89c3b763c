;;; (help)

(provide help)

(define course-help
  '(("(XXXStartGame)" "start a new game; X moves first")
    ("(XXXMarkMove '(1 2 3))" "mark row 1, column 2, plane 3 for the side to move")
    ("(XXXMakeMove)" "let the engine choose a move and mark it")
    ("(XXXShowGame)" "draw the cube")
    ("(XXXLegalMoveP move)" "is the cell on the cube and empty?")
    ("(XXXWinP move)" "did this move, just made, win?")
    ("(XXXWillWinP move 'X)" "would this move win for X?")
    ("XXXGame" "the moves so far, the latest first")
    ("(hint) (analyze) (undo)" "in XXXGame: a good move; every move's value; take one back")
    ("(define-player JEJ)" "copy the XXX functions as JEJStartGame and so on")
    ("(load \"file.scm\")" "read your own definitions")
    ("(trace f) (untrace f)" "show each call of f and its result; stop showing them")
    ("(main)" "play N×N tic-tac-toe against the computer")
    ("(help 'primitives)" "the native functions under the XXX ones")
    ("(help 'console)" "the steps of the N×N game")
    ("(exit)" "leave, as does Ctrl-D; Ctrl-C stops a running call")))

(define primitive-help
  '(("(cube-move? value)" "is it (row column plane), each from 1 to 4?")
    ("(move->cell move) (cell->move n)" "between moves and the numbers 1 to 64")
    ("(cube-lines [move])" "the 76 lines as moves, or those through one")
    ("(board-lines size [cell])" "the same as cell numbers, for a size or 'cube")
    ("(side-to-move game)" "X or O; a game is a list like XXXGame")
    ("(marker-at game move)" "X, O or #f")
    ("(free-moves game)" "the empty cells")
    ("(completes-line? game move marker)" "does it hold the rest of a line through the cell?")
    ("(threats game marker)" "the empty cells that would win for it")
    ("(winning-line game)" "the line that won, or #f")
    ("(choose-move game)" "the engine's move")
    ("(forcing-sequence game)" "the shortest win by threats alone, or #f")
    ("(solve-game game)" "win, draw or loss, with a move; #f if undecided")
    ("(rate-moves game)" "each empty cell with its value")))

(define console-help
  '(("(makeBoard size [marks])" "a board of 3 to 30 or 'cube, as (makeBoard 3 '(X O 3 4 X 6 7 8 9))")
    ("(markCell board cell 'X)" "a new board with one more mark")
    ("(displayBoard board)" "print it")
    ("(checkIfLegal cell board)" "is the cell free? if not, say why")
    ("(checkWinner board)" "is the game over? if so, say how")
    ("(computerMove board)" "a random free cell")
    ("(smartComputerMove board)" "block, else win, else the best-placed cell")
    ("(strongComputerMove board)" "a move that never loses a flat board")))

;; The topic is a page, a name or a function.
(define (help [topic 'course])
  (let* ([name (string-replace (string-replace (~a topic) "#<procedure:" "") ">" "")]
         [about? (lambda (entry) (string-contains? (string-replace (car entry) ">" "") name))]
         [entries (case topic
                    [(course) course-help]
                    [(primitives) primitive-help]
                    [(console) console-help]
                    [else (filter about? (append course-help primitive-help console-help))])])
    (when (null? entries) (error 'help "there is nothing on ~a; try (help)" topic))
    (let ([width (apply max (map (compose string-length car) entries))])
      (for ([entry entries]) (printf "~a  ~a~n" (~a (car entry) #:min-width width) (cadr entry))))))
