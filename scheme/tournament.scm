;;; One game as the class plays it, with the typing done by a loop:
;;;
;;;   qubic run scheme/tournament.scm
;;;
;;; To play your own file, load it here and put your initials for REF or BLK.

(load "players/reference.scm")
(load "players/blocker.scm")

;; A side is its name, its MakeMove and its MarkMove.
(define (Name side) (car side))
(define (MakeMove side) ((cadr side)))
(define (MarkMove side move) ((caddr side) move))

;; The XXX functions referee, so neither player has to be trusted.
(define (Play mover waiter)
  (if (null? (free-moves XXXGame))
      "The game is a draw."
      (Judge (MakeMove mover) mover waiter)))

(define (Judge move mover waiter)
  (cond ((not (XXXLegalMoveP move)) (format "~a forfeits with the illegal move ~s." (Name mover) move))
        ((XXXWinP (XXXMarkMove move)) (format "~a wins." (Name mover)))
        (else (MarkMove waiter move)
              (Play waiter mover))))

(define (Game first second)
  (let ((result (Play first second)))
    (XXXShowGame)
    (displayln result)))

(void (XXXStartGame) (REFStartGame) (BLKStartGame))
(Game (list 'REF REFMakeMove REFMarkMove) (list 'BLK BLKMakeMove BLKMarkMove))
