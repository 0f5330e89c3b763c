;; Every line here starts where DrRacket's indenter (syntax-color/racket-indentation, Racket 8.7) puts it.
(define (ABScore board
                 cell)
  (cond ((null? board) 0)
        ((eq? (car board) #\() ; a bracket in a character: )
         (+ 1
            (ABScore (cdr board) cell)))
        [else "a string with ( and ;"
              cell]))
(define ABLines
  '((1 2 3)
    (4 5 6) (7 8 9)
    (a b
       c)
    (1 2
       3)))
(define (ABStart)
  (begin
    (set! ABGame
          (list 'x
                `(,a
                  ,b)))
    (begin (newline)
           #t)))
(let loop ([left 3]
           [done '()])
  (when
      (> left 0)
    (if (odd? left)
        (loop (- left 1) done)
        (
         list
         left))))
(cond
  [(f x) (g x)
         (h x)]
  #| a comment ( |#
  [(lambda (x)
     x)
   1])
(for/fold ([sum 0])
          ([n '(1 2)])
  (case n
    [(1) sum]
    [else (map
           car
           #(1
             2))]))
((compose f g) 1
               2)
