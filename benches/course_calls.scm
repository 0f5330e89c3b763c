;;; The course's calls beside those of scheme/players/reference.scm, which is loaded first. Run by host.rs.

(define all-moves (map cell->move (range 1 65)))
(random-seed 1)
(define game-moves (shuffle all-moves))

;; The nanoseconds for one of `moves`, with the loop's own: the least of 25 runs.
(define-syntax-rule (time-each move moves call)
  (let* ([rounds (quotient 10000 (length moves))]
         [run (lambda () (for/sum ([round rounds]) (for/sum ([move (in-list moves)]) (if call 1 0))))])
    (parameterize ([current-output-port (open-output-string)])
      (apply min (for/list ([attempt 25])
                   (let ([start (current-inexact-milliseconds)])
                     (run)
                     (/ (* 1e6 (- (current-inexact-milliseconds) start)) rounds (length moves))))))))

(define-syntax-rule (compare name move moves ours theirs)
  (printf "  ~a ~a ns, against ~a~n" (~a name #:min-width 26)
          (exact-round (time-each move moves ours)) (exact-round (time-each move moves theirs))))

;; The game goes back to where it was, as in a search.
(define-syntax-rule (restoring game call)
  (let* ([saved game] [result call]) (set! game saved) result))

(define (compare-after count)
  (parameterize ([current-output-port (open-output-string)]) (XXXStartGame) (REFStartGame))
  (define-values (taken free) (split-at game-moves count))
  (for ([move taken]) (XXXMarkMove move) (REFMarkMove move))
  (printf "after ~a moves, against the reference's Scheme:~n" count)
  (compare "LegalMoveP" move all-moves (XXXLegalMoveP move) (REFLegalMoveP move))
  (compare "WinP, on a filled cell" move taken (XXXWinP move) (REFWinP move))
  (compare "WinP, on an empty cell" move free (XXXWinP move) (REFWinP move))
  (compare "WillWinP, on an empty cell" move free (XXXWillWinP move 'X) (REFWillWinP move 'X))
  (compare "WillWinP, on a filled cell" move taken (XXXWillWinP move 'X) (REFWillWinP move 'X))
  (compare "MarkMove" move free (restoring XXXGame (XXXMarkMove move)) (restoring REFGame (REFMarkMove move)))
  (compare "StartGame" move free (restoring XXXGame (XXXStartGame)) (restoring REFGame (REFStartGame)))
  (compare "cube-move?" move all-moves (cube-move? move) (REFOnCubeP move))
  (compare "side-to-move" move all-moves (side-to-move XXXGame) (REFTurn))
  (compare "marker-at" move all-moves (marker-at XXXGame move) (REFAt move))
  (compare "free-moves" move '(#f) (free-moves XXXGame) (REFFreeMoves 1 1 1))
  (compare "completes-line?" move free (completes-line? XXXGame move 'X) (REFWillWinP move 'X))
  (compare "a search's own list" move free
           (holds-line? (cons move XXXGame) move)
           (restoring REFGame (REFWinP (REFMarkMove move)))))

(compare-after 2)
(compare-after 56)
