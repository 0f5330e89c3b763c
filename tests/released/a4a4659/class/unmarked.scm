(load "lib/base.txt")
(define (ABMakeMove) (ABFreeFrom (random 64)))
