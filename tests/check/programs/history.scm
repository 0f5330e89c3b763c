;;; The state is only the moves so far, so no marker is ever stored. WillWinP takes the move alone.
;;; MarkMove refuses illegal moves, and announces a win.

(define H-Game '())

(define H-StartGame
  (lambda () (set! H-Game '()) (display "Well met.") #t))

(define (H-MarkMove move)
  (if (not (H-LegalMoveP move)) (error "illegal move" move))
  (set! H-Game (cons move H-Game))
  (if (H-WinP move) (display "A win!"))
  move)

(define (H-Alternate moves)
  (if (or (null? moves) (null? (cdr moves))) moves (cons (car moves) (H-Alternate (cddr moves)))))

(define (H-LegalMoveP move)
  (and (>= (apply min move) 1) (<= (apply max move) 4) (not (member move H-Game))))

;; Two cells lie on one line if each coordinate stays, or changes in step with the others.
(define (H-Line move other)
  (let* ((step (ormap (lambda (a b) (and (not (= a b)) (cons a b))) move other))
         (course (lambda (a b)
                   (cond ((= a b) (list a a a a))
                         ((equal? (cons a b) step) '(1 2 3 4))
                         ((equal? (cons (- 5 a) (- 5 b)) step) '(4 3 2 1))
                         (else '(0 0 0 0))))))
    (apply map list (map course move other))))

(define (H-CompletesP move own)
  (and (> (length own) 2)
       (ormap (lambda (other) (andmap (lambda (cell) (or (equal? cell move) (pair? (member cell own)))) (H-Line move other)))
              own)))

(define (H-WinP move)
  (H-CompletesP move (cdr (H-Alternate H-Game))))

(define (H-WillWinP move)
  (H-CompletesP move (cdr (H-Alternate (cons move H-Game)))))

(define (H-Free n)
  (let ((move (list (+ 1 (modulo n 4)) (+ 1 (modulo (quotient n 4) 4)) (+ 1 (quotient n 16)))))
    (cond ((= n 64) '())
          ((H-LegalMoveP move) (cons move (H-Free (+ n 1))))
          (else (H-Free (+ n 1))))))

(define (H-MakeMove)
  (H-MarkMove (car (append (filter H-WillWinP (H-Free 0))
                           (filter (lambda (move) (H-CompletesP move (H-Alternate H-Game))) (H-Free 0))
                           (H-Free 0)))))

(define (H-ShowGame)
  (for-each (lambda (move) (display move) (newline)) (reverse H-Game))
  #t)
