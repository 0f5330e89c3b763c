;; An entrant's `#lang` files, which Racket compiles as whole modules.
(module qubic-modules racket/base
  (require (for-syntax racket/base) 'qubic-sources)
  (provide (protect-out declare-helper compile-in-steps declare-in-steps run-steps))

  ;; The entrant's text gets a scope that ours lacks, so that its language has no say in what our names mean.
  (define introduce (make-syntax-introducer))
  (define (written datum) (introduce (datum->syntax #f datum) 'add))

  ;; Gives `make` the forms that bring in our `#%app` and our random numbers. If that fails it goes without them, which
  ;; also gives an error in Racket's own words.
  (define (with-overrides language make)
    (with-handlers ([exn:fail:syntax? (lambda (_) (make '()))])
      (make (overrides language))))

  ;; These are definitions, because an import would clash with a `require` of the originals.
  (define (overrides language)
    (define own (map defined-name (apply append (map top-level-forms (all-sources)))))
    (cons #`(#%require #,(written `(rename ,language #%language-app #%app)))
          (for/list ([name '(#%app random random-seed shuffle)] #:unless (memq name own))
            (define home (if (eq? name '#%app) 'qubic-sites 'qubic-random))
            (define ours (string->symbol (format "qubic:~a" name)))
            #`(begin (#%require #,(written `(rename ',home ,ours ,name)))
                     (define-syntaxes (#,(written name))
                       (#%plain-app make-rename-transformer (quote-syntax #,(written ours))))))))

  (define (declare-helper form)
    (define language (caddr (syntax->datum form)))
    (with-overrides language
      (lambda (overrides)
        (eval #`(module helper #,(written language) #,@overrides #,@(map written (module-body form)))))))

  ;; A module whose forms can be run one by one, as those of a file without `#lang` are.
  (define (compile-in-steps language forms)
    (define (marker index)
      #`(define-values (#,(datum->syntax #'here (string->symbol (format "qubic-form-~a" index)))) '#,index))
    (define body (for*/list ([(form index) (in-indexed forms)] [part (list (marker index) (written form))]) part))
    ;; `in-steps` can only be used by a module that depends on this one, so the language is passed through such a module.
    (eval #`(module entrant-language 'qubic-modules
              (#%plain-module-begin (#%require #,(written language)) (provide (all-from-out #,(written language))))))
    (parameterize ([compile-enforce-module-constants #f] [compile-allow-set!-undefined #t])
      (with-overrides language
        (lambda (overrides)
          (compile #`(module entrant #,(written ''entrant-language)
                       (in-steps (#,(written '#%module-begin) #,@overrides #,@body))))))))

  ;; Lets the language expand the body, and makes a function of each form that would run. The markers tell which of
  ;; the entrant's forms it came from. Instantiating the module then only hands those functions over.
  (define-syntax (in-steps whole)
    (define expanded (local-expand (cadr (syntax->list whole)) 'module-begin '()))
    (for/fold ([kept '()] [steps '()] [index #f]
               #:result #`(#%plain-module-begin
                           #,@(reverse kept)
                           (hand-over! (#%variable-reference) (list #,@(reverse steps)))))
              ([form (cdr (syntax->list expanded))])
      (define (with-step names code) (cons #`(list '#,index '#,names (lambda () #,code)) steps))
      (syntax-case form (define-values quote module*)
        [(define-values (name) (quote number))
         (regexp-match? #rx"^qubic-form-" (symbol->string (syntax-e #'name)))
         (values kept steps (syntax-e #'number))]
        [(module* . _) (values kept steps index)]
        [_ (or (not index) (declaration? form)) (values (cons form kept) steps index)]
        [(define-values (name ...) value)
         (with-syntax ([(nothing ...) (map (lambda (_) #f) (syntax->list #'(name ...)))])
           (values (cons #'(define-values (name ...) (values nothing ...)) kept)
                   (with-step #'(name ...) #'(set!-values (name ...) value))
                   index))]
        [_ (values kept (with-step #'() form) index)])))

  (define-for-syntax (declaration? form)
    (syntax-case form ()
      [(head . _)
       (for/or ([core (syntax->list #'(define-syntaxes begin-for-syntax #%require #%provide #%declare module))])
         (free-identifier=? #'head core))]
      [_ #f]))

  ;; Of the latest instance. A step is its form's index, the names that it defines, and its function.
  (define-values (inside steps) (values #f '()))
  (define (hand-over! reference all) (set!-values (inside steps) (values reference all)))

  ;; Instantiates the result of `compile-in-steps` and enters its namespace.
  (define (declare-in-steps code)
    ;; Each load has a folder of its own, so no instance sees an earlier one's variables.
    (define name (make-resolved-module-path (build-path (current-directory) (source-name (car (all-sources))))))
    (parameterize ([current-module-declare-name name]) (eval code))
    (dynamic-require name #f)
    (current-namespace (variable-reference->namespace inside))
    ;; A name has no value until its form has run.
    (for* ([step steps] [name (cadr step)] #:unless (namespace-variable-value name #f (lambda () #t)))
      (namespace-undefine-variable! name)))

  (define (run-steps index)
    (for ([step steps] #:when (= (car step) index)) ((caddr step)))))
