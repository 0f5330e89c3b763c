(define (DMStartGame)
