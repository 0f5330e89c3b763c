;; Values to and from the JSON of `entrant::WireValue`.
(module qubic-values racket/base
  (provide (protect-out export import variant clipped))

  (define depth-limit 40)
  (define size-limit 100000)
  (define inspector (current-inspector))

  (define (clipped text limit)
    (if (> (string-length text) limit) (string-append (substring text 0 limit) "…") text))

  (define (export value)
    (define room size-limit)
    (define (pair-like? value) (or (pair? value) (mpair? value)))
    (define (each items depth)
      (for/list ([item items] #:break (negative? room)) (walk item (+ depth 1))))
    (define (chain value depth items)
      (cond [(null? value) (hasheq 'list (reverse items))]
            [(and (pair-like? value) (>= room 0))
             (define-values (head tail)
               (if (pair? value) (values (car value) (cdr value)) (values (mcar value) (mcdr value))))
             (chain tail depth (cons (walk head (+ depth 1)) items))]
            [else (hasheq 'dotted (reverse (cons (walk value (+ depth 1)) items)))]))
    (define (record name fields depth)
      (hasheq 'record (list name (each fields depth))))
    (define (walk value depth)
      (set! room (- room 1))
      (cond [(or (negative? room) (> depth depth-limit)) "elided"]
            [(void? value) "void"]
            [(boolean? value) (hasheq 'boolean value)]
            [(and (exact-integer? value) (< (integer-length value) 64)) (hasheq 'integer value)]
            [(char? value) (hasheq 'character (string value))]
            [(string? value) (hasheq 'string (clipped value size-limit))]
            [(symbol? value) (hasheq 'symbol (clipped (symbol->string value) size-limit))]
            [(or (null? value) (pair-like? value)) (chain value depth '())]
            [(vector? value) (hasheq 'vector (each value depth))]
            [(box? value) (record "box" (list (unbox value)) depth)]
            [(hash? value) (record "hash" (sorted-entries value) depth)]
            [(parameterize ([current-inspector inspector]) (and (struct? value) (struct->vector value)))
             => (lambda (parts) (record (struct-name parts) (in-vector parts 1) depth))]
            [else (hasheq 'other (clipped (format "~s" value) 1000))]))
    (walk value 0))

  (define (sorted-entries table)
    (sort (hash->list table) string<? #:key (lambda (entry) (format "~s" (car entry))) #:cache-keys? #t))

  (define (struct-name parts)
    (regexp-replace #rx"^struct:" (format "~a" (vector-ref parts 0)) ""))

  ;; The name and the content of a Rust enum's variant.
  (define (variant json)
    (if (hash? json) (hash-iterate-key+value json (hash-iterate-first json)) (values (string->symbol json) #f)))

  ;; Only plain data can be passed to a function; anything else arrives as void.
  (define (import value)
    (define-values (kind content) (variant value))
    (case kind
      [(boolean integer string) content]
      [(character) (string-ref content 0)]
      [(symbol) (string->symbol content)]
      [(list) (map import content)]
      [(dotted) (apply list* (map import content))]
      [(vector) (list->vector (map import content))]
      [(other) (or (string->number content) (void))]
      [else (void)])))
