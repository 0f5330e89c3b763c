//! Beginners' slips, and what each is told.

use crate::common::{evaluate, folder, qubic_in};

const CORRECT: &str = include_str!("data/beginner.scm");

/// What is said when the program, with one change, is loaded and makes some moves.
fn errors_after(old: &str, new: &str) -> String {
    assert!(CORRECT.contains(old), "{old}");
    let folder = folder(&[("mine.scm", CORRECT.replacen(old, new, 1))]);
    qubic_in(folder, &["run", "mine.scm", "--seed", "1", "-e", "(JEJStartGame) (JEJMakeMove) (JEJMakeMove)"]).errors
}

#[test]
fn each_slip_is_told_how_scheme_writes_it() {
    assert_eq!(errors_after("Huzzah", "Hello"), "");
    for (old, new, said) in [
        ("x (cdr l))))))", "x (cdr l)))))", "missing on line 10"),
        ("x (cdr l))))))", "x (cdr l)))))", "the definition of JEJEmpty on line 12 is inside that of JEJPut"),
        ("(caddr Move) 1))", "(caddr Move) 1)", "missing on line 18"),
        ("(cons x (cdr l)))", "(cons x (cdr l))))", "one closing bracket too many on line 9"),
        ("(JEJEmpty (- n 1))", "(JEJEmpty (n - 1))", "the operator comes first: (- n 1)"),
        ("(JEJEmpty (- n 1))", "(JEJEmpty n-1)", "write (- n 1)"),
        ("(= n 0)", "(== n 0)", "compares numbers with ="),
        ("(define (JEJOther", "// the other one\n(define (JEJOther", "a comment starts with ;"),
        ("(JEJNth n l)", "(JEJNth n, l)", "warning: Scheme separates items with spaces, not commas"),
        ("    Move))", "    (return Move)))", "the value of its last expression"),
        ("(list 'X", "(list X", "write 'X"),
        ("    #t))", "    t))", "true is written #t"),
        ("      (JEJNth (- n 1)", "      else (JEJNth (- n 1)", "an if has no word else"),
        (
            "((= n 1) (cons x (cdr l)))",
            "(= n 1) (cons x (cdr l))",
            "warning: this cond clause lacks a pair of brackets",
        ),
        ("(cadr Move)))", "(cadr move)))", "did you mean Move?"),
        ("(define (JEJTry Move)", "(define (JEJTry list) (define Move (list 1 1 1))", "list hides the function list"),
    ] {
        let errors = errors_after(old, new);
        assert!(errors.contains(said) && !errors.contains("recur?"), "{new}: {errors}");
    }
}

#[test]
fn what_only_resembles_a_slip_gets_no_warning() {
    let program = "(define (f ok x) (cond [ok x] [(f 1 2) => car] [else `(a ,x,x)]))\n(define (g f) (cond (f 1)))\n\
                   (define (h)\n(define (inner) 1)\n(inner))\n(list '(cond (= 1 2)) '(a ,b) (h))";
    assert_eq!(evaluate(program).clean_output().lines().count(), 1);
}

#[test]
fn tracing_an_unknown_name_says_so() {
    evaluate("(trace nosuch)").failed_saying(&["trace: there is no function named nosuch"]);
}

#[test]
fn a_loop_over_an_improper_list_fails_before_its_first_turn() {
    let run = evaluate("(for ([item '(1 . 2)]) (display item))");
    assert_eq!(run.output, "");
    run.failed_saying(&["for: expected a sequence"]);
}
