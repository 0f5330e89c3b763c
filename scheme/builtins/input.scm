;;; Reading. In a browser the console cannot wait for a line, so a read that has none pauses the program.

(provide read read-line read-char peek-char)

(define (read [port (current-input-port)]) (once-ready %read port))
(define (read-line [port (current-input-port)] [mode 'linefeed]) (once-ready (lambda (port) (%read-line port mode)) port))
(define (read-char [port (current-input-port)]) (once-ready %read-char port))
(define (peek-char [port (current-input-port)]) (once-ready %peek-char port))

;; The natives give void, and consume nothing, when the console has no line yet.
(define (once-ready native port)
  (let ([item (native port)])
    (cond [(void? item) (pause) (once-ready native port)]
          [else item])))

;; The continuation that returns to the host.
(define way-out (box #f))

;; Gives (#t . value), or (#f . thunk) with a thunk that goes on from the pause.
(define (call-pausable body)
  (%call/cc (lambda (leave) (set-box! way-out leave) (cons #t (body)))))

;; It uses the bare %call/cc, since the program leaves no dynamic-wind by pausing.
(define (pause)
  (%call/cc (lambda (resume) ((unbox way-out) (cons #f (lambda () (resume #f)))))))
