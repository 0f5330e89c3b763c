//! Correct programs that would pass a small limit of memory if their garbage were kept, or their cost grew too fast.

use qubic::embed::{Compilation, Scheme};

const ALL_MODES: [Compilation; 3] = [Compilation::Off, Compilation::Hot, Compilation::All];

#[track_caller]
fn assert_gives(modes: &[Compilation], megabytes: usize, program: &str, expected: &str) {
    for compilation in modes {
        let mut scheme = Scheme::new();
        scheme.set_compilation(*compilation);
        scheme.set_memory_limit(megabytes << 20);
        let outcome = scheme.evaluate(program).map_or_else(|error| error.to_string(), |value| value.to_string());
        assert_eq!(outcome, expected, "{compilation:?}: {program}");
    }
}

/// Each turn ties 80 KB into a cycle.
fn churn(cycle: &str) -> String {
    format!(
        "(struct node (parent item) #:mutable) (define base (hash 'old 1))
         (define (turn big) {cycle} (vector-length big))
         (for/sum ([i 300]) (turn (make-vector 5000)))"
    )
}

#[test]
fn cycles_of_every_shape_are_freed() {
    for cycle in [
        "(define (a n) (if (= n 0) big (b n))) (define (b n) (a (- n 1))) (a 1)",
        "(define (a n) (if (= n 0) copy (b n))) (define copy (list big)) (define (b n) (a (- n 1))) (a 1)",
        "(letrec ([f (lambda () (list table big))] [table (list f)]) (f))",
        "(vector-set! big 0 big)",
        "(vector-fill! big (list 1 2 big))",
        "(vector-copy! big 0 (vector big))",
        "(let ([b (box 0)]) (set-box! b (append (range 300) (list b big))))",
        "(let* ([child (node #f big)] [parent (node #f (list child))]) (set-node-parent! child parent))",
        "(let ([h (make-hash)]) (hash-ref! h 1 (lambda () (lambda () (list h big)))))",
        "(let ([h (make-hasheq)]) (hash-set! h (list h big) 1))",
        "(vector-set! big 0 (hash-set base 'new big))",
        "(letrec ([p (delay (cons big p))]) (force p))",
        "(let ([p (make-parameter 0)]) (p (list p big)))",
        "(vector-set! big 0 (in-vector big 1))",
    ] {
        assert_gives(&ALL_MODES, 4, &churn(cycle), "1500000");
    }
    let through_a_continuation = churn("(call/cc (lambda (k) (vector-set! big 0 k)))");
    assert_gives(&[Compilation::Hot, Compilation::All], 8, &through_a_continuation, "1500000");
}

#[test]
fn cycles_that_are_in_use_survive_collections() {
    let program = "(define (ring n) (let ([v (vector n 0)]) (vector-set! v 1 (hash 'back (list v (lambda () v)))) v))
        (define (around v) ((cadr (hash-ref (vector-ref v 1) 'back))))
        (define kept (build-list 500 ring))
        (define (churn own) (for ([i 300]) (ring (make-vector 5000))) (vector-ref (around own) 0))
        (list (churn (ring 7)) (for/sum ([v kept]) (vector-ref (around (around v)) 0)))";
    assert_gives(&ALL_MODES, 4, program, "(7 124750)");
}

#[test]
fn no_dead_variable_holds_the_head_of_a_stream() {
    let stream = "(define (from n) (cons (make-vector 500 n) (delay (from (+ n 1)))))
        (define (walk s n) (if (= n 0) (vector-ref (car s) 0) (walk (force (cdr s)) (- n 1))))";
    for use_of_it in [
        "(walk (from 0) 3000)",
        "(define (f s) (+ 0 (walk s 3000))) (f (from 0))",
        "(define (f) (let ([s (from 0)]) (car (list (walk s 3000))))) (f)",
        "(define (f s) (with-handlers ([string? values]) (walk s 3000))) (f (from 0))",
    ] {
        assert_gives(&ALL_MODES, 4, &format!("{stream} {use_of_it}"), "3000");
    }
    // Steel itself lets go of a variable only at its last mention.
    let in_two_branches = "(define (f s n) (if (= n 0) (+ 0 (walk s 3000)) (+ 0 (f s (- n 1))))) (f (from 0) 100)";
    assert_gives(&[Compilation::Hot, Compilation::All], 4, &format!("{stream} {in_two_branches}"), "3000");
}

#[test]
fn functions_from_eval_are_freed_with_their_code() {
    let program = "(for/sum ([i 5000]) ((eval `(lambda (x) (car (map add1 (list x ,i))))) 0))";
    assert_gives(&ALL_MODES, 2, program, "5000");
}

#[test]
fn a_backtrace_says_that_an_argument_has_been_freed() {
    let program = "(define (f big) (+ (vector-length big) (vector-length (make-vector 200000)) (car 0)))
        (f (make-vector 200000))";
    for compilation in ALL_MODES {
        let mut scheme = Scheme::new();
        scheme.set_compilation(compilation);
        scheme.set_memory_limit(5 << 20);
        let report = scheme.evaluate(program).unwrap_err().to_string();
        assert!(report.contains("in (f …)"), "{compilation:?}: {report}");
    }
}

#[test]
fn a_continuation_at_each_level_of_a_recursion_leaves_little_behind() {
    let program =
        "(define k #f) (define (walk n) (if (= n 0) 0 (begin (call/cc (lambda (c) (set! k c))) (+ 1 (walk (- n 1))))))
        (walk 20000)";
    assert_gives(&ALL_MODES, 12, program, "20000");
}

#[test]
fn what_is_kept_at_each_level_of_a_recursion_is_small() {
    for level in [
        "(with-handlers ([string? values]) (f (- n 1)))",
        "(let/ec k (set! kept (cons k kept)) (f (- n 1)))",
        "(begin (call/cc (lambda (k) (set! kept (cons k kept)))) (f (- n 1)))",
        "(let ([old table]) (set! table (hash-set table n n)) (begin0 (f (- n 1)) (hash-count old)))",
        "(match items [(list _ later ...) (set! items later) (begin0 (f (- n 1)) (length later))])",
    ] {
        let program = format!(
            "(define kept '()) (define table (hash)) (define items (range 3000))
             (define (f n) (if (= n 0) 0 (+ 1 {level}))) (f 3000)"
        );
        assert_gives(&ALL_MODES, 64, &program, "3000");
    }
}
