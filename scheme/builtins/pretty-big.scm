;;; What Pretty Big has and `#lang racket` lacks.

(provide make-hash-table make-immutable-hash-table hash-table? hash-table-get hash-table-put! hash-table-remove!
         hash-table-count hash-table-copy hash-table-map hash-table-for-each
         struct:posn make-posn posn? posn-x posn-y set-posn-x! set-posn-y!
         make-inspector current-inspector opt-lambda let-struct)

;; A table compares its keys with eq? unless one of its flags is 'equal.
(define (make-hash-table . flags)
  (for ([flag flags]) (unless (memq flag '(equal eqv weak)) (raise-argument-error 'make-hash-table "'equal or 'weak" flag)))
  (cond [(memq 'equal flags) (make-hash)] [(memq 'eqv flags) (make-hasheqv)] [else (make-hasheq)]))

(define (make-immutable-hash-table entries [flag #f])
  ((case flag [(equal) make-immutable-hash] [(eqv) make-immutable-hasheqv] [else make-immutable-hasheq]) entries))

(define (hash-table? value . flags) (and (hash? value) (or (not (memq 'equal flags)) (hash-equal? value))))
(define hash-table-get hash-ref)
(define hash-table-put! hash-set!)
(define hash-table-remove! hash-remove!)
(define hash-table-count hash-count)
(define hash-table-copy hash-copy)
(define hash-table-map hash-map)
(define hash-table-for-each hash-for-each)

(define-struct posn (x y) #f)

;; All that an inspector decides here is whether a struct hides its fields. As in Racket, #f shows them.
(define (make-inspector) #f)
(define (current-inspector) 'hidden)

(define-syntax-rule (opt-lambda parameters body ...) (lambda parameters body ...))
(define-syntax-rule (let-struct name (field ...) body ...) (let () (define-struct name (field ...)) body ...))
