;;; (help)

(provide help)

(define course-help
  '(("(XXXStartGame)" "start a new game; X moves first")
    ("(XXXMarkMove {sample move})" "mark {sample place} for the side to move")
    ("(XXXMakeMove)" "let the computer choose a move and mark it")
    ("(XXXShowGame)" "draw the {board}")
    ("(XXXLegalMoveP move)" "is the move on the {board}, and {free}?")
    ("(XXXWinP move)" "did this move, just made, win?")
    ("(XXXWillWinP move 'X)" "would this move win for X?")
    ("XXXGame" "the moves so far, the latest first")
    ("(hint) (analyze) (undo)" "a good move, and why; every move's value; take one back")
    ("(define-player JEJ)" "copy the XXX functions with JEJ for XXX")
    ("(load \"file.scm\")" "read your own definitions")
    ("(reload)" "read the last file again, after you have changed it")
    ("(check-program)" "check that file against the assignment")
    ("(explain (f x))" "run it, and show your calls with their values and lines")
    ("(trace f) (untrace f)" "show each call of f and its result; stop showing them")
    ("(profile (f x))" "run it, and show which of your functions take the time")
    ("(main)" "play N×N tic-tac-toe against the computer")
    ("(help 'scheme) (help car)" "the built-ins that the assignment allows; one, with an example")
    ("(help 'primitives)" "native functions on games, for programs of your own")
    ("(help 'console)" "the steps of the N×N game")
    ("(exit)" "{leave}")))

(define primitive-help
  '(("(cube-move? value)" "is it {notation}?")
    ("(move->cell move) (cell->move n)" "between moves and the numbers 1 to {cells}")
    ("(cube-lines [move])" "the {lines} lines as coordinates, or those through one")
    ("(board-lines size [cell])" "the same as cell numbers, for a size or 'cube")
    ("(side-to-move game)" "X or O; a game is a list like XXXGame")
    ("(marker-at game move)" "X, O or #f")
    ("(free-move? game move)" "is there room for it?")
    ("(free-moves game)" "the moves that there is room for")
    ("(holds-line? game move)" "is the marker that it placed on a whole line?")
    ("(completes-line? game move marker)" "does it hold the rest of a line through the cell?")
    ("(threats game marker)" "the moves that would win for it")
    ("(winning-line game)" "the line that won, or #f")
    ("(choose-move game)" "our best player's move")
    ("(forcing-sequence game)" "the shortest win by threats alone, or #f")
    ("(solve-game game)" "win, draw or loss, with a move; #f if undecided")
    ("(rate-moves game)" "each free move with its value")))

(define console-help
  '(("(makeBoard size [marks])" "a board of 3 to 30 or 'cube, as (makeBoard 3 '(X O 3 4 X 6 7 8 9))")
    ("(markCell board cell 'X)" "a new board with one more mark")
    ("(displayBoard board)" "print it")
    ("(checkIfLegal cell board)" "is the cell free? if not, say why")
    ("(checkWinner board)" "is the game over? if so, say how")
    ("(computerMove board)" "a random free cell")
    ("(smartComputerMove board)" "block, else win, else the best-placed cell")
    ("(strongComputerMove board)" "a move that never loses a flat board")))

;; Each entry also has an example, and what the prompt shows for it.
(define scheme-help
  '(("(define (name parameter ...) body)" "make a function; (define name value) makes a variable"
     "(define (twice n) (* 2 n)) (twice 4)" "8")
    ("(if test then else)" "one value or the other; only #f counts as false" "(if (< 1 2) 'yes 'no)" "yes")
    ("(cond (test result) ...)" "the result of the first clause whose test is true" "(cond ((= 1 2) 'a) ((< 1 2) 'b))" "b")
    ("(else result)" "the last clause of a cond, for when no test is true" "(cond ((= 1 2) 'a) (else 'b))" "b")
    ("(and test ...)" "#f at the first false test, or else the last value" "(and (< 1 2) (< 3 2))" "#f")
    ("(or test ...)" "the first value that is not #f" "(or (< 2 1) (< 2 3))" "#t")
    ("(not test)" "#t for #f, and #f for anything else" "(not (= 1 2))" "#t")
    ("(quote datum)" "the datum itself, not its value; 'datum is short for it" "'(+ 1 2)" "(+ 1 2)")
    ("(begin expression ...)" "do each in turn, and give the last value" "(begin (display \"\") 5)" "5")
    ("(set! name value)" "change a variable that has been defined" "(define n 1) (set! n 2) n" "2")
    ("(car list)" "the first item" "(car '(a b c))" "a")
    ("(cdr list)" "all but the first item" "(cdr '(a b c))" "(b c)")
    ("(cadr list)" "the second item; each a is a car and each d a cdr, read from the right" "(cadr '(a b c))" "b")
    ("(cons item list)" "a new list with the item in front" "(cons 'a '(b c))" "(a b c)")
    ("(list item ...)" "a new list of these values" "(list 1 (+ 1 1) 'c)" "(1 2 c)")
    ("(length list)" "the number of items" "(length '(a (b c)))" "2")
    ("(null? value)" "is it the empty list?" "(null? (cdr '(a)))" "#t")
    ("(eq? a b)" "are they the same symbol, or the very same object?" "(eq? 'X 'X)" "#t")
    ("(equal? a b)" "do they have the same contents? use it for lists" "(equal? '(1 2) (list 1 2))" "#t")
    ("(string=? a b)" "are the two strings the same?" "(string=? \"X\" \"x\")" "#f")
    ("(even? n)" "is the integer even?" "(even? 4)" "#t")
    ("(odd? n)" "is the integer odd?" "(odd? 4)" "#f")
    ("(display value)" "print one value, a string without its quotes" "(display \"X to move\") (newline)" "X to move")
    ("(newline)" "end the line of output" "(display 1) (newline)" "1")
    ("(random n)" "an integer from 0 to n-1" "(< (random 4) 4)" "#t")
    ("(+ number ...)" "the sum" "(+ 1 2 3)" "6")
    ("(- number ...)" "the first less the others; alone, its negative" "(- 5 2)" "3")
    ("(* number ...)" "the product" "(* 4 4 4)" "64")
    ("(/ number ...)" "the first divided by the others, exactly" "(/ 6 4)" "3/2")
    ("(quotient a b)" "how often b goes into a" "(quotient 7 4)" "1")
    ("(remainder a b)" "what is left over, with the sign of a" "(remainder 7 4)" "3")
    ("(modulo a b)" "what is left over, with the sign of b" "(modulo -1 4)" "3")
    ("(= number ...)" "are the numbers equal?" "(= 2 (+ 1 1))" "#t")
    ("(< number ...)" "is each less than the next?" "(< 1 2 3)" "#t")
    ("(> number ...)" "is each greater than the next?" "(> 1 2)" "#f")
    ("(<= number ...)" "is each at most the next?" "(<= 1 4 4)" "#t")
    ("(>= number ...)" "is each at least the next?" "(>= 3 4)" "#f")))

;; Each page's name, with its entries in the words of this course.
(define (help-pages)
  (define (worded entries) (for/list ([entry entries]) (map %worded entry)))
  `(("course" . ,(worded course-help)) ("scheme" . ,(allowed-help)) ("primitives" . ,(worded primitive-help)) ("console" . ,console-help)))

(define (allowed-help)
  (let ([allowed (%allowed-built-ins)])
    (if allowed
        (let ([entries (map built-in-entry allowed)])
          (append (filter (lambda (entry) (memq entry entries)) scheme-help)
                  (for/list ([name allowed] [entry entries] #:unless entry) (list name "allowed too"))))
        scheme-help)))

;; A name needs no quote, even one of syntax.
(define-syntax help
  (syntax-rules ()
    [(_) (show-help 'course)]
    [(_ (operator operand ...)) (show-help (operator operand ...))]
    [(_ name) (show-help 'name)]))

;; The topic is a page or a name.
(define (show-help topic)
  (let* ([name (~a topic)]
         [pages (help-pages)]
         [calls (append-map cdr (remove (assoc "scheme" pages) pages))]
         [about? (lambda (entry) (string-contains? (car entry) name))])
    (cond [(assoc name pages) => (lambda (page) (show-entries (cdr page)))]
          [(built-in-entry name) => (lambda (entry) (apply printf "~a  ~a~n  > ~a~n  ~a~n" entry))]
          [(ormap about? calls) (show-entries (filter about? calls))]
          [else (error 'help "there is nothing on ~a; try (help)" name)])))

;; The entry for cadr serves all its kin.
(define (built-in-entry name)
  (define (named name) (findf (lambda (entry) (equal? (car (string-split (string-replace (car entry) ")" " "))) (~a "(" name))) scheme-help))
  (or (named name)
      (and (equal? (string-replace (string-replace name "a" "") "d" "") "cr") (<= 4 (string-length name) 6) (named "cadr"))))

(define (show-entries entries)
  (let ([width (apply max 0 (map (compose string-length car) entries))])
    (for ([entry entries]) (printf "~a  ~a~n" (~a (car entry) #:min-width width) (cadr entry)))))
