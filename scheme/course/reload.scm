;;; (reload)

(provide reload)

;; The file is read first, so that one with a syntax error changes nothing.
(define (reload)
  (let ([forms (%read-file (or (%file-to-reload) (error 'reload "no file has been loaded yet")))])
    (%forget-deleted)
    (for-each eval forms)
    ;; The files that it loads have been read only now.
    (%forget-deleted)
    (for-each trace-again (hash-keys traced-names))))

(define (trace-again name)
  (with-handlers ([exn:fail? void])
    (eval `(trace ,name))))
