;;; (reload), (check-program) and (load-entrant "file.scm")

(provide reload check-program load-entrant)

(define (loaded-file who) (or (%file-to-reload) (error who "no file has been loaded yet")))

;; The check runs once the entry is over, on the file as it is saved.
(define (check-program) (%ask-for-check (loaded-file 'check-program)))

;; The file is read first, so that one with a syntax error changes nothing.
(define (reload)
  (let ([forms (%read-file (loaded-file 'reload) 0)])
    (%forget-deleted)
    (evaluate-in-turn forms program-namespace)
    ;; The files that it loads have been read only now.
    (%forget-deleted)
    (for-each trace-again (hash-keys traced-names))))

(define (trace-again name)
  (with-handlers ([exn:fail? void])
    (eval `(trace ,name) program-namespace)))

;; Loads a file as the referee does: with no other definitions, no tests and no input, and on past a form that fails.
;; Each of `left-out` is the (line column) of a form to skip.
(define (load-entrant path . left-out)
  (define (report failure)
    (eprintf "skipped a form that fails: ~a~n" (if (exn? failure) (exn-message failure) failure)))
  (parameterize ([current-input-port (open-input-string "")])
    (for ([placed (%read-entrant path)] #:unless (member (car placed) left-out))
      (with-handlers ([(const #t) report]) (eval (cdr placed) program-namespace)))))
