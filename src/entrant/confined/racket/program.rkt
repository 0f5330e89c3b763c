;; The entrant's main file, loaded form by form into a namespace. Everything here runs confined.
(module qubic-program racket/base
  (require (for-syntax racket/base) (only-in 'qubic-sites mark-site!) 'qubic-modules 'qubic-sources 'qubic-values)
  (provide (protect-out read-program! start! evaluate! function-at globals state look-up))

  (define language 'lang/plt-pretty-big-text)
  (define module? #f)
  (define forms (vector))
  (define assigned '())
  ;; The names that `define/contract` binds, which is to syntax and not to variables.
  (define contracted '())

  ;; Returns the JSON of `protocol::Form` for each form.
  (define (read-program!)
    (define files (map read-source (all-sources)))
    (set! forms (list->vector (unwrap! (car files))))
    (set! assigned (assigned-names (map (lambda (file) (map syntax->datum file)) files)))
    (set! contracted (for/list ([form forms] #:when (eq? (head-of form) 'define/contract)) (defined-name form)))
    ;; The first use of a language is slow, which no form should be charged for.
    (start!)
    (unless module? (eval '(lambda (x) (cond [x (list x)] [else x]))))
    (for/list ([form forms])
      (hasheq 'definition (definition? form)
              'location (location (or (syntax-position form) 0) (or (syntax-span form) 1)))))

  (define (unwrap! file)
    (syntax-case file ()
      [((head _ name body ...))
       (eq? (syntax-e #'head) 'module)
       (begin (set! module? (not (eq? (syntax-e #'name) 'racket/load)))
              (set! language (if module? (syntax->datum #'name) 'racket))
              (for/list ([form (module-body (car file))]
                         #:unless (memq (head-of form) '(provide provide/contract #%provide module+ module*)))
                form))]
      [_ file]))

  (define (definition? form)
    (define head (head-of form))
    (cond [(eq? head 'begin) (ormap definition? (or (syntax->list form) '()))]
          [else (and (symbol? head) (regexp-match? #rx"^(define|struct$|require$|load$)" (symbol->string head)))]))

  (define (assigned-names datum)
    (cond [(or (not (list? datum)) (null? datum) (eq? (car datum) 'quote)) '()]
          [(and (eq? (car datum) 'set!) (pair? (cdr datum))) (cons (cadr datum) (assigned-names (cddr datum)))]
          [(and (eq? (car datum) 'set!-values) (pair? (cdr datum)) (list? (cadr datum)))
           (append (cadr datum) (assigned-names (cddr datum)))]
          [else (apply append (map assigned-names datum))]))

  (define (start!)
    (cond [module? (declare-in-steps (compiled-module))]
          [else (namespace-require language)
                (namespace-require `(rename ,language #%language-app #%app))
                (namespace-require '(only 'qubic-sites #%app))
                (override!)]))

  (define (compiled-module)
    (define (make) (compile-in-steps language (vector->list forms)))
    (if (has-helpers?) (make) (hash-ref! compiled 'module make)))

  (define (has-helpers?) (pair? (cdr (all-sources))))

  (define (imported? name)
    (pair? (identifier-binding (namespace-symbol->identifier name))))

  (define (own? name)
    (define binding (identifier-binding (namespace-symbol->identifier name)))
    (and (pair? binding) (regexp-match? #rx"/qubic-entrant-" (format "~a" (module-path-index-resolve (car binding))))))

  (define (override!)
    (for ([name '(random random-seed shuffle)] #:when (and (imported? name) (not (own? name))))
      (namespace-require `(only 'qubic-random ,name))))

  ;; Compiling is most of the cost of a load. But kept code would name the modules of an earlier load, and it has
  ;; copies of its strings, where programs rely on `(eq? "X" "X")`.
  (define compiled (make-hasheq))
  (define (reusable? form)
    (and (eq? (head-of form) 'define) (not (has-helpers?)) (survives-copying? (syntax->datum form))))

  (define (survives-copying? datum)
    (if (pair? datum)
        (and (survives-copying? (car datum)) (survives-copying? (cdr datum)))
        (or (symbol? datum) (fixnum? datum) (boolean? datum) (null? datum) (char? datum) (keyword? datum))))

  (define (evaluate! index)
    (define form (vector-ref forms index))
    (mark-site! (or (syntax-position form) 0) (or (syntax-span form) 1))
    (cond [module? (run-steps index)]
          [else (eval (if (reusable? form) (hash-ref! compiled form (lambda () (compile form))) form))
                (when (eq? (head-of form) 'require) (override!))]))

  (define (function-at position)
    (for/first ([form forms]
                #:when (defined-name form)
                #:when (< (syntax-position form) position (+ (syntax-position form) (syntax-span form))))
      (symbol->string (defined-name form))))

  (define absent (gensym))

  (define (value-of name)
    (define variable (namespace-variable-value name #f (lambda () absent)))
    (cond [(not (eq? variable absent)) variable]
          [(memq name contracted) (with-handlers ([exn:fail? (lambda (_) absent)]) (eval name))]
          [(own? name) (namespace-variable-value name #t (lambda () absent))]
          [else absent]))

  (define (look-up name)
    (define value (value-of name))
    (if (eq? value absent) (eval name) value))

  (define (globals)
    (define defining
      (for/hasheq ([form forms] #:when (defined-name form)) (values (defined-name form) (syntax-line form))))
    (for*/list ([name (sort (namespace-mapped-symbols) symbol<?)]
                #:when (symbol-interned? name)
                [value (in-value (value-of name))]
                #:unless (eq? value absent))
      (hasheq 'name (symbol->string name)
              'arity (if (procedure? value) (arity value) 'null)
              'assigned (and (memq name assigned) #t)
              'line (hash-ref defining name 'null))))

  (define (arity function)
    (define mask (procedure-arity-mask function))
    (hasheq 'least (max 0 (- (integer-length (bitwise-and mask (- mask))) 1))
            'most (if (negative? mask) 'null (max 0 (- (integer-length mask) 1)))))

  (define (state names)
    (for*/hasheq ([name names] [value (in-value (namespace-variable-value name #f (lambda () absent)))]
                  #:unless (eq? value absent))
      (values name (export value)))))
