#lang racket/gui
;; Has DrRacket's editor save the files of this folder. It needs a display: xvfb-run racket save.rkt

(require framework (prefix-in image: 2htdp/image))

;; Each part is a string, a snip, or a list of parts for a collapsed expression.
(define (fill! editor parts)
  (for ([part parts])
    (define start (send editor last-position))
    (cond [(list? part)
           (fill! editor part)
           (collapse! editor start)]
          [else (send editor insert part start)]))
  editor)

(define (collapse! editor start)
  (send editor split-snip start)
  (define snips
    (let loop ([snip (send editor find-snip start 'after)])
      (if snip (cons (send snip copy) (loop (send snip next))) '())))
  (send editor delete start (send editor last-position))
  (send editor insert (new racket:sexp-snip% [left-bracket #\(] [right-bracket #\)] [saved-snips snips]) start))

(define (save name . parts)
  (send (fill! (new racket:text%) parts) save-file name 'standard))

(define (comment . parts)
  (define box (new comment-box:snip%))
  (fill! (send box get-editor) parts)
  box)

(define (bitmap [scale 1.0]) (make-object image-snip% (make-bitmap 3 2 #:backing-scale scale)))
(define (circle) (image:circle 5 'solid 'red))
(define (fraction number) (number-snip:make-fraction-snip number #f))

(define (pasteboard)
  (define board (new pasteboard%))
  (send board insert (make-object string-snip% "loose") 3 4)
  (new editor-snip% [editor board]))

(define long-line "(displayln \"This line is so long that the editor writes it once, and then refers to it.\")")

(save "comments.rkt"
      (comment "By Zoë\n(define unclosed\n") "\n"
      "#lang racket\n"
      (comment long-line "\n" (comment "inner" (bitmap))) "\n"
      long-line "\n"
      "(define (f x)" (comment "two\nlines") "x)\n"
      "(displayln\t(f \"λ é \\\"\"))\n"
      "(displayln (list 1" (comment) "2))\n"
      "(car 'line-8)\n")

(save "pictures.scm"
      (bitmap) (circle) "\n"
      "; a picture in a comment: " (bitmap) "\n"
      "(define x " (bitmap) ")\n"
      "(define o " (circle) ")\n"
      "(define (board) '(" (bitmap) (bitmap) "))\n"
      "(display (list (length (board)) (eq? x x) (equal? x o)))\n")

(save "collapsed.scm"
      (list "(define (half x) ; a comment\n  " (comment "box") (list "(* x\n" (fraction 1/2) ")") ")") "\n"
      "(define parts " (list "`(\"a\n;b\" #\\; ,@(list #(1)\n" (fraction -7/3) "))") ")\n"
      (list "(define (unused)\n" (bitmap) (bitmap 2.0) ")") "\n"
      "(write (list (half 3) parts (+" (fraction 1/3) (number-snip:make-repeating-decimal-snip 1/6 #f) ")))\n"
      "(car 'line-5)\n")

;; Racket reads this one only with a display.
(save "drawing.scm" (list "(define (logo)\n" (circle) ")") "\n(define (boxed) " (pasteboard) ")\n" (comment (pasteboard)))

(save "player.scm"
      (comment "By AB") (bitmap) "\n"
      (file->string "../../../tournament/player.scm")
      "(define (ABMakeMove) " (comment "any free cell") (list "(ABPlay\n(random 64))") ")\n")

(exit)
