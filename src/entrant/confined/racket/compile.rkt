;; Compiles the modules on standard input, so that no worker has to. Prints a line of JSON with the folders of
;; this installation, then the compiled code.
(require json setup/dirs)

(define folders
  (append (current-library-collection-paths)
          (get-pkgs-search-dirs)
          (get-lib-search-dirs)
          (list (find-share-dir) (find-config-dir))
          (current-compiled-file-roots)))

(define (complete? folder)
  (and (path? folder) (complete-path? folder)))

(write-json (map path->string (filter complete? folders)))
(newline)

(for ([form (in-port (lambda (in) (read-syntax 'worker in)))])
  (define code (compile (namespace-syntax-introduce form)))
  (eval code)
  (write code))
