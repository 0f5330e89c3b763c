;;; Forms that stand for simpler ones. An error shows a macro's last pattern as the way to write it.

(provide define-syntax-rule when unless case do local rec recur fluid-let begin0
         let-values let*-values set!-values case-lambda match* match-let match-let* match-lambda match-lambda*
         let/cc let/ec with-handlers parameterize delay thunk time struct-copy trace untrace
         nand nor implies define-namespace-anchor)

(define-syntax define-syntax-rule
  (syntax-rules ()
    [(_ (name . pattern) template) (define-syntax name (syntax-rules () [(_ . pattern) template]))]))

(define-syntax-rule (when test body ...) (if test (let () body ...)))
(define-syntax-rule (unless test body ...) (if test (void) (let () body ...)))
(define-syntax-rule (local (definition ...) body ...) (let () definition ... (let () body ...)))
(define-syntax-rule (recur name ((variable value) ...) body ...) (let name ((variable value) ...) body ...))
(define-syntax-rule (begin0 first other ...) (let ([results first]) other ... results))
(define-syntax-rule (nand test ...) (not (and test ...)))
(define-syntax-rule (nor test ...) (not (or test ...)))
(define-syntax-rule (implies premise conclusion) (if premise conclusion #t))
(define-syntax-rule (define-namespace-anchor name) (define name (namespace (%top-level))))
(define-syntax-rule (thunk body ...) (lambda () body ...))
(define-syntax-rule (delay body ...) (promise #f (lambda () body ...)))
(define-syntax-rule (time body ...) (timed (lambda () body ...)))
(define-syntax-rule (let/cc name body ...) (call/cc (lambda (name) body ...)))
(define-syntax-rule (let/ec name body ...) (call/cc (lambda (name) body ...)))
(define-syntax-rule (trace name ...) (begin (let ([tracing (traced 'name (lambda () name))]) (set! name tracing)) ...))
(define-syntax-rule (untrace name ...) (begin (begin (set! name (untraced name)) (hash-remove! traced-names 'name)) ...))

(define-syntax rec
  (syntax-rules ()
    [(_ (name . parameters) body ...) (rec name (lambda parameters body ...))]
    [(_ name value) (letrec ([name value]) name)]))

(define-syntax case
  (syntax-rules (else)
    [(_ key [(datum ...) result ...] ... [else otherwise ...])
     (let ([value key]) (cond [(or (equal? value 'datum) ...) result ...] ... [else otherwise ...]))]
    [(_ key [(datum ...) result ...] ...)
     (case key [(datum ...) result ...] ... [else (void)])]))

(define-syntax-rule (do ([variable start step ...] ...) (finished? result ...) body ...)
  (let loop ([variable start] ...)
    (if finished?
        (begin (void) result ...)
        (begin body ... (loop (%last-of variable step ...) ...)))))

(define-syntax %last-of
  (syntax-rules ()
    [(_ variable) variable]
    [(_ variable step) step]))

;;; Multiple values

(define-syntax let-values
  (syntax-rules ()
    [(_ ([(name) value] ...) body ...) (let ([name value] ...) body ...)]
    [(_ ([names values] ...) body ...) (%let-values ([names values] ...) () (let () body ...))]))

;; Computes every clause's values before it binds any name.
(define-syntax %let-values
  (syntax-rules ()
    [(_ () () body) body]
    [(_ () ([() list] other ...) body) (%let-values () (other ...) body)]
    [(_ () ([(name later ...) list] other ...) body)
     (let ([name (car list)] [rest (cdr list)]) (%let-values () ([(later ...) rest] other ...) body))]
    [(_ () ([names list] other ...) body) (apply (lambda names (%let-values () (other ...) body)) list)]
    [(_ ([(name ...) values] clause ...) (done ...) body)
     (let ([list (%values->list values (length '(name ...)))]) (%let-values (clause ...) (done ... [(name ...) list]) body))]
    [(_ ([names values] clause ...) (done ...) body)
     (let ([list (%values->list values)]) (%let-values (clause ...) (done ... [names list]) body))]))

(define-syntax let*-values
  (syntax-rules ()
    [(_ () body ...) (let () body ...)]
    [(_ ([names values] clause ...) body ...) (let-values ([names values]) (let*-values (clause ...) body ...))]))

(define-syntax-rule (set!-values (name ...) values)
  (let ([left (%values->list values (length '(name ...)))])
    (begin (set! name (car left)) (set! left (cdr left))) ...
    (void)))

;;; Functions that choose by their arguments

(define-syntax-rule (case-lambda [parameters body ...] ...)
  (choosing-by-count (list (lambda parameters body ...) ...)))

(define-syntax-rule (match-lambda [pattern body ...] ...) (lambda (value) (match value [pattern body ...] ...)))
(define-syntax-rule (match* (value ...) [(pattern ...) body ...] ...) (match (list value ...) [(list pattern ...) body ...] ...))
(define-syntax-rule (match-lambda* [pattern body ...] ...) (lambda arguments (match arguments [pattern body ...] ...)))

(define-syntax match-let
  (syntax-rules ()
    [(_ ([pattern value] ...) body ...) (match* (value ...) [(pattern ...) body ...])]
    [(_ name ([pattern value] ...) body ...) ((rec name (match-lambda* [(list pattern ...) body ...])) value ...)]))

(define-syntax match-let*
  (syntax-rules ()
    [(_ () body ...) (let () body ...)]
    [(_ ([pattern value] clause ...) body ...) (match value [pattern (match-let* (clause ...) body ...)])]))

;;; Dynamic extents

(define-syntax-rule (with-handlers ([applies? handler] ...) body ...)
  (call-handled (list (cons applies? handler) ...) (lambda () body ...) (unbox winders)))

(define-syntax-rule (parameterize ([parameter value] ...) body ...)
  (call-parameterized (list parameter ...) (list value ...) (lambda () body ...)))

(define-syntax-rule (fluid-let ([name value] ...) body ...)
  (parameterize ([(case-lambda [() name] [(new) (set! name new)]) value] ...) body ...))

(define-syntax-rule (struct-copy name instance [field option ... value] ...)
  (%struct-copy 'name instance '((field option ...) ...) value ...))
