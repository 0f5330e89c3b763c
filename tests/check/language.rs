//! What DrRacket would refuse, and what the text alone shows to be wrong.

use std::process::Command;

use crate::common::folder;
use crate::{program, run_on, verdict_on};

const MODULE: &str = "(module case lang/plt-pretty-big-text";
const ADVANCED: &str = "#lang htdp/asl";

/// A header, the program under it, and the start of its one complaint. Without a complaint, Racket runs it.
const CASES: [(&str, &str, &str); 30] = [
    ("#lang racket", "(define (f x) (if x 1))", "#lang racket refuses an if without an else"),
    ("#lang racket", "(define (f) (list ()))", "#lang racket refuses a bare ()"),
    ("#lang racket", "(define (f) 1) (define (f) 2)", "f is defined a second time"),
    (
        "#lang racket",
        "(define (f) (iota 3))",
        "#lang racket has no iota, so DrRacket would stop here; add (require srfi/1)",
    ),
    ("#lang racket", "(define (first [x '()]) (for/list ([y (range 3)]) `(() ,y)))", ""),
    ("#lang racket/base", "(first '(1))", "#lang racket/base has no first"),
    ("#lang racket/base", "(require racket/list) (first '(1))", ""),
    ("#lang mzscheme", "(define (f x) (if x ()))", ""),
    (ADVANCED, "(define (first x) x)", "first is built in"),
    (ADVANCED, "(define (f) (display 1) 2)", "Advanced Student refuses several expressions"),
    ("#lang htdp/bsl", "(define (f) 1)", "Beginning Student refuses a function without parameters"),
    ("", "(define (f [x 1]) x)", "Pretty Big refuses optional parameters"),
    ("", "(range 3)", "Pretty Big has no range, so DrRacket would stop here; add (require racket/list)"),
    ("", "(for ([x '(1)]) x)", "Pretty Big has no for"),
    ("", "(struct point (x))", "Pretty Big has no struct"),
    ("", "(sort '(1) < #:key abs)", "Pretty Big refuses the keyword #:key"),
    ("", "(define (first x) x)", "first is built in, and DrRacket refuses to define it again"),
    ("", "(define (last x) (if x ())) (define (last x) 2) (define (take a b) a) (take 1 2)", ""),
    ("", "(require racket/list) (range 3)", ""),
    ("", "(define (f) (gg)) (f)", "gg is not defined"),
    ("", "(define (f) (set! total 1)) (f)", "total is not defined"),
    ("", "(define (f x) (f x x)) (f 1)", "f takes 1 argument, and is called with 2"),
    ("", "(define (f x) (car x x)) (f 1)", "car takes 1 argument, and is called with 2"),
    ("", "(let loop ([x 1]) (loop))", "loop takes 1 argument, and is called with 0"),
    ("", "(provide f) (define (f) 1)", "Pretty Big refuses provide outside a module"),
    (MODULE, "(provide first) (define (first x) x))", ""),
    (MODULE, "(define (f) 1) (define (f) 2))", "f is defined a second time"),
    ("#lang racket", "(define/match (f x) [(_) 1]) (struct p (x) #:prefab) (p-x (p (f 1)))", ""),
    ("#lang racket", "(require rackunit) (define-simple-check (small n) (< n 5)) (define (f) (small 1))", ""),
    ("", "(define (f car) (cond [car 1 2]) (with-handlers ([void void]) (car 1 2)))", ""),
];

#[test]
fn each_language_has_its_own_complaints() {
    for (header, text, start) in CASES {
        let verdict = verdict_on(&format!("{header}\n{text}"), &[]);
        let complaints = Vec::from_iter(verdict.findings.iter().filter(|finding| finding.rule == "language"));
        assert_eq!(complaints.len(), usize::from(!start.is_empty()), "{text}: {complaints:?}");
        for finding in complaints {
            assert!(finding.message.starts_with(start), "{text}: {}", finding.message);
            assert_eq!((finding.severity.as_str(), finding.line), ("warning", Some(2)));
        }
    }
}

#[test]
#[ignore = "needs Racket"]
fn racket_fails_on_just_the_programs_that_get_a_complaint() {
    const START: &str = "(begin (current-namespace (make-base-empty-namespace))
                                (namespace-require/constant 'lang/plt-pretty-big-text))";
    let as_drracket = ["-n", "-l", "racket/base", "-e", START, "-f"];
    for (header, text, start) in CASES {
        let folder = folder(&[("case.scm", format!("{header}\n{text}"))]);
        let flags: &[&str] = if header.is_empty() { &as_drracket } else { &[] };
        let output = Command::new("racket").current_dir(&folder).args(flags).arg("case.scm").output().unwrap();
        assert_eq!(output.status.success(), start.is_empty(), "{text}: {output:?}");
    }
}

#[test]
fn the_complaint_comes_first_and_costs_no_points() {
    let text = program("reference.scm") + "(define (REFUnused) (REFNoSuch (car)))";
    let run = run_on(&text, "check", &[]);
    assert_eq!(run.status, Some(0));
    let output = run.output;
    assert!(
        output.lines().nth(2).unwrap().starts_with("warning [language]") && output.contains("100 of 100"),
        "{output}"
    );
}
