;; Racket's errors carry no line, so an entrant's calls first note where they stand.
;; Unlike errortrace this costs only a store, and it also tells where a call was when its time ran out.
(module qubic-sites racket/base
  (require racket/fixnum (for-syntax racket/base))
  (provide (rename-out [marked-application #%app]) mark-site! last-site)

  ;; The position of the last call times 128, plus its length.
  (define site (fxvector 0))
  (define (mark-site! position span) (fxvector-set! site 0 (+ (* 128 position) (min span 127))))
  (define (last-site) (quotient/remainder (fxvector-ref site 0) 128))

  (define-syntax (marked-application form)
    (define parts (syntax->list form))
    (define mark
      (and (string? (syntax-source form))
           (syntax-position form)
           #`(fxvector-set! site 0 #,(+ (* 128 (syntax-position form)) (min (or (syntax-span form) 1) 127)))))
    ;; Languages differ on keywords and on `()`, so those go to the language's own `#%app`, imported under this name.
    (define plain (datum->syntax form (cons '#%language-app (cdr (syntax-e form))) form))
    (cond [(not (and mark parts (pair? (cdr parts)))) plain]
          [(ormap (lambda (part) (keyword? (syntax-e part))) parts) #`(let () #,mark #,plain)]
          [else
           (with-syntax ([(part ...) (map unnamed (cdr parts))] [(value ...) (generate-temporaries (cdr parts))])
             #`(let () #,mark (let ([value part] ...) #,mark (#%plain-app value ...))))]))

  ;; Keeps a `lambda` from being named after the temporary that holds it.
  (define-for-syntax (unnamed part)
    (syntax-property part 'inferred-name (void))))
