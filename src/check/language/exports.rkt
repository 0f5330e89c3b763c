#lang racket
;; Prints exports.txt: what each of these languages and libraries provides in the installed Racket.
;;   racket src/check/language/exports.rkt > src/check/language/exports.txt

(define modules
  '(lang/plt-pretty-big-text racket racket/base scheme scheme/base mzscheme
    lang/htdp-beginner lang/htdp-beginner-abbr lang/htdp-intermediate lang/htdp-intermediate-lambda lang/htdp-advanced
    racket/list racket/string racket/vector racket/math racket/match racket/format racket/function racket/bool
    racket/local racket/port racket/promise racket/trace racket/pretty scheme/list scheme/string scheme/math
    mzlib/list mzlib/etc mzlib/string mzlib/math mzlib/trace srfi/1 rackunit test-engine/racket-tests))

(define loaded (make-base-empty-namespace))

;; DrRacket sets up Pretty Big in this way, so that its variables cannot be defined again.
(define (in-namespace module work)
  (parameterize ([current-namespace loaded]) (dynamic-require module #f))
  (parameterize ([current-namespace (make-base-empty-namespace)])
    (namespace-attach-module loaded module)
    (namespace-require/constant module)
    (work (filter plain? (namespace-mapped-symbols)))))

(define (plain? name) (not (regexp-match? #px"^#%|[\\s,]" (symbol->string name))))

(define (attempt form) (with-handlers ([void (const 'refused)]) (eval form)))

;; A function is followed by the least and the most arguments that it takes, as in member,2,3 and list,0,
(define (entry name)
  (define value (attempt name))
  (define mask (if (procedure? value) (procedure-arity-mask value) 0))
  (if (zero? mask)
      (symbol->string name)
      (format "~a,~a,~a" name (sub1 (integer-length (bitwise-and mask (- mask)))) (if (negative? mask) "" (sub1 (integer-length mask))))))

(define (constant? name)
  (eq? (attempt `(,#'define-values (,name) 0)) 'refused))

(define owners (make-hash))
(define (add! owner entries) (for ([text entries]) (hash-update! owners text (curry cons (~a owner)) '())))

(for ([module modules]) (add! module (in-namespace module (curry map entry))))
(add! 'pretty-big-constants (in-namespace (first modules) (λ (names) (map entry (filter constant? names)))))

;; Names that the same modules provide share a paragraph, whose first line lists those modules.
(for ([group (group-by (curry hash-ref owners) (sort (hash-keys owners) string<?))])
  (displayln (string-join (reverse (hash-ref owners (first group)))))
  (for ([line (in-slice 6 group)]) (displayln (string-join line)))
  (newline))
