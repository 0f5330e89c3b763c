;; Compiles the modules on standard input, so that no worker has to. Prints a line of JSON that describes this
;; installation, then the compiled code.
(require json setup/dirs)

(define folders
  (append (current-library-collection-paths)
          (get-pkgs-search-dirs)
          (get-lib-search-dirs)
          (list (find-share-dir) (find-config-dir))
          (current-compiled-file-roots)))

(define (complete? folder)
  (and (path? folder) (complete-path? folder)))

;; Linux tells which files a process is made of.
(define linux? (link-exists? "/proc/self/exe"))
(define executable
  (if linux? (resolve-path "/proc/self/exe") (find-executable-path (find-system-path 'exec-file))))
(define shared-libraries
  (for*/list ([line (if linux? (in-lines (open-input-file "/proc/self/maps")) '())]
              [path (regexp-match* #rx"/.*[.]so[.0-9]*$" line)]
              #:when (regexp-match? #rx" r-xp " line))
    path))

(write-json (hasheq 'executable (path->string executable)
                    'collects (path->string (find-collects-dir))
                    'config (path->string (find-config-dir))
                    'folders (map path->string (filter complete? folders))
                    'shared_libraries shared-libraries
                    'library_path (or (getenv "LD_LIBRARY_PATH") (json-null))))
(newline)

(for ([form (in-port (lambda (in) (read-syntax 'worker in)))])
  (define code (compile (namespace-syntax-introduce form)))
  (eval code)
  (write code))
