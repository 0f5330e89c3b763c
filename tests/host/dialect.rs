//! The suites in `data/`, whose results were recorded from Racket.

use crate::common::{Run, evaluate, run_in_racket};
use crate::{MODES, run_file_in};

/// `=== name`, a program, then `--- output` or `--- error: words | words`, then what it prints.
struct Case {
    name: &'static str,
    program: &'static str,
    error_words: Option<Vec<&'static str>>,
    output: &'static str,
}

fn cases() -> Vec<Case> {
    let parse = |text: &'static str| {
        let (name, rest) = text.split_once('\n').unwrap();
        let (program, rest) = rest.rsplit_once("\n--- ").unwrap();
        let (kind, output) = rest.split_once('\n').unwrap_or((rest, ""));
        Case {
            name,
            program,
            error_words: kind.strip_prefix("error: ").map(|words| words.split(" | ").collect()),
            output,
        }
    };
    include_str!("data/programs.txt").trim_start_matches("=== ").split("\n=== ").map(parse).collect()
}

fn assert_agrees(case: &Case, run: &Run) {
    let expected = (Some(i32::from(case.error_words.is_some())), case.output.trim_end_matches('\n'));
    assert_eq!((run.status, run.output.trim_end_matches('\n')), expected, "{}: {}", case.name, run.errors);
}

#[test]
fn programs_give_the_recorded_output_and_errors() {
    for case in cases() {
        let [run, hot, all] = MODES.map(|mode| run_file_in(mode, case.program));
        assert_eq!([&hot, &all], [&run, &run], "{}", case.name);
        assert_agrees(&case, &run);
        if let Some(words) = &case.error_words {
            run.failed_saying(words);
        }
    }
}

#[test]
#[ignore = "needs Racket"]
fn the_recorded_output_is_rackets() {
    cases().iter().for_each(|case| assert_agrees(case, &run_in_racket(case.program)));
}

/// Each suite of expressions, with the header of its language.
const SUITES: [(&str, &str); 3] = [
    ("#lang racket/load", include_str!("data/expressions.txt")),
    ("#lang racket/load", include_str!("data/forms.txt")),
    ("", include_str!("data/pretty-big.txt")),
];

/// Writes the values of each expression on a line.
const DRIVER: &str = r#"
    (define (results-of expression)
      (with-handlers ([void (lambda (raised) '(error))]) (call-with-values (lambda () (eval expression)) list)))
    (define (show expression)
      (let ([results (results-of expression)])
        (for-each (lambda (result) (printf "~s " result)) (if (null? results) '(nothing) results))
        (newline)))"#;

/// Evaluates a whole suite in one process, and compares each result with the line below its expression.
fn check_expressions(run: impl Fn(&str) -> Run) {
    for (header, text) in SUITES {
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')).collect();
        let (suite, _) = lines.as_chunks::<2>();
        let expressions: Vec<_> = suite.iter().map(|[expression, _]| *expression).collect();
        let output = run(&format!("{header}{DRIVER}(for-each show '({}))", expressions.join("\n"))).clean_output();
        assert_eq!(output.lines().count(), suite.len());
        for ([expression, expected], result) in suite.iter().zip(output.lines()) {
            assert_eq!(result.trim(), expected.trim(), "{expression}");
        }
    }
}

#[test]
fn expressions_give_the_recorded_values() {
    MODES.iter().for_each(|mode| check_expressions(|program| run_file_in(mode, program)));
}

#[test]
#[ignore = "needs Racket"]
fn the_recorded_values_are_rackets() {
    check_expressions(run_in_racket);
}

#[test]
fn what_is_left_out_is_refused_by_name() {
    for (code, name) in [
        ("(new frame% [label 1])", "new is not supported"),
        ("(open-input-file \"a\")", "files are not supported"),
        ("(regexp-match 1 2)", "regular expressions"),
        ("(require racket/gui)", "racket/gui is not supported"),
        ("(define (f #:depth d) d) (f)", "keyword parameters"),
        ("(define (f) '(1 #px\"a\")) (f)", "regular expressions"),
        ("(read (open-input-string \"(#&1)\"))", "box literals"),
        ("#hash((a . 1))", "hash table literals"),
        ("(circle 1 'solid 'red)", "graphics are not supported"),
        ("(set-union 1 2)", "sets are not supported"),
        ("#lang htdp/asl (define-datatype a)", "define-datatype is not supported"),
        ("1+2i", "complex"),
        ("#lang racket (match '(1) [(list-no-order a) a])", "list-no-order is not supported"),
        ("(make-parameter 1 add1)", "guard is not supported"),
        ("(define (f d) d) (f #:depth 1)", "keyword arguments"),
        ("(sort '(1) < #:stable #t)", "#:stable is not supported"),
        ("(define-syntax (m stx) 1)", "not supported"),
        ("(struct p (x) #:prefab)", "#:prefab is not supported"),
        ("(sqrt -4)", "complex"),
        ("(#%prim.car '(1))", "#%prim.car is not defined"),
        ("(%run \"1\")", "%run is not defined"),
    ] {
        evaluate(code).failed_saying(&[name]);
    }
}

#[test]
fn a_value_that_holds_itself_can_be_printed() {
    assert_eq!(evaluate("(define v (vector 1 2)) (vector-set! v 0 v) v").clean_output(), "#(#<cycle> 2)\n");
}

#[test]
fn every_built_in_that_the_manual_lists_exists() {
    let manual = include_str!("../../docs/dialect.md");
    let listing = manual.split_once("## Functions").unwrap().1.split_once("\n## ").unwrap().0;
    let names: Vec<_> = listing.split('`').skip(1).step_by(2).flat_map(str::split_whitespace).collect();
    assert!(names.len() > 300);
    assert_eq!(evaluate(&format!("(void {})", names.join(" "))).clean_output(), "");
}
