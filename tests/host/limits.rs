//! Programs and texts without end.

use crate::common::{Run, evaluate, qubic, run_file};

#[test]
fn the_prompt_keeps_its_definitions_through_endless_recursion_and_allocation() {
    let input = "(define kept 7)
        (define (Deep n) (+ 1 (Deep n))) (Deep 0) kept
        (define (Grow l) (Grow (cons l l))) (with-handlers ([void void]) (Grow '())) kept
        (define (Double s) (Double (string-append s s))) (Double \"x\") kept
        (make-vector 100000000000) kept
        (Deep 0) (length (range 100000))";
    let run = Run::of(qubic().write_stdin(input));
    assert_eq!(run.output, "7\n7\n7\n7\n100000\n");
    let errors = run.failed_saying(&["in Deep", "in Double"]);
    assert_eq!(
        (errors.matches("recursion too deep").count(), errors.matches("out of memory").count()),
        (2, 3),
        "{errors}"
    );
}

#[test]
fn a_global_that_holds_all_the_memory_can_be_let_go() {
    let input = "(define all '()) (let grow () (set! all (cons (make-vector 1000) all)) (grow)) (set! all '()) (length (range 1000000))";
    assert_eq!(Run::of(qubic().write_stdin(input)).output, "1000000\n");
}

#[test]
fn deeply_nested_values_compare_and_print() {
    let code = "(define (Nest n) (for/fold ([l '()]) ([i n]) (list l))) (equal? (Nest 500000) (Nest 500000)) (string-length (~a (Nest 500000)))";
    assert_eq!(evaluate(code).clean_output(), "#t\n1000002\n");
}

#[test]
fn what_could_not_be_interrupted_is_refused() {
    evaluate("(expt 7 99999999)").failed_saying(&["expt", "limit"]);
    evaluate("(let square ([n 3]) (square (* n n)))").failed_saying(&["limit"]);
    evaluate("(define-syntax-rule (m x) (m (x x))) (m 1)").failed_saying(&["does not end"]);
    evaluate("(define-syntax-rule (m) (begin (m) (m))) (m)").failed_saying(&["does not end"]);
    evaluate("(define-syntax-rule (m) (list (m))) (m)").failed_saying(&["does not end"]);
}

#[test]
fn source_is_taken_up_to_its_limits() {
    let nested = |depth: usize| format!("{}0{}", "(add1 ".repeat(depth), ")".repeat(depth));
    assert_eq!(run_file(nested(1_000)).clean_output(), "1000\n");
    run_file(nested(1_001)).failed_saying(&["1,000 deep"]);
    run_file("'".repeat(100_000)).failed_saying(&["1,000 deep"]);
    run_file(" ".repeat((8 << 20) + 1)).failed_saying(&["8 MB"]);
    Run::of(qubic().write_stdin("(".repeat((8 << 20) + 1))).failed_saying(&["8 MB"]);
}

#[test]
fn wide_forms_are_no_deep_ones() {
    let clauses: String = (0..1_500).map(|n| format!("((= n {n}) 'is-{n})")).collect();
    let code = format!("(define (f n) (cond {clauses})) (f 1499) (or {} 'end)", "(zero? 1) ".repeat(1_500));
    assert_eq!(run_file(code).clean_output(), "is-1499\nend\n");
}
