//! The tests that students write in their own files, and their languages in a tournament.

use crate::common::{Run, folder, qubic, qubic_in, run_file};

const RANDOM_PLAYER: &str = include_str!("../../scheme/players/random.scm");
const ADVANCED_STUDENT: &str = include_str!("data/advanced-student.rkt");

#[test]
fn check_expect_runs_after_the_file_in_any_language() {
    for header in ["", "#lang racket", "#lang htdp/asl"] {
        let program = format!("{header}\n(check-expect (twice 2) 4)\n(define (twice n) (* n 2))\n(display \"end\n\")");
        assert_eq!(run_file(&program).clean_output(), "end\nThe test passed!\n");
        let loaded = qubic_in(folder(&[("a.scm", program)]), &["run", "-e", "(load \"a.scm\") (twice 3)"]);
        assert_eq!(loaded.clean_output(), "end\nThe test passed!\n6\n");
    }
}

#[test]
fn each_failed_test_is_told_with_its_line() {
    let program = r#"#lang htdp/isl
        (check-expect (make-posn 1 2) (make-posn 1 3))
        (check-expect (first empty) 1)
        (check-expect (sqrt 2) (sqrt 2))
        (check-within (list 1) (list 2) 0.5)
        (check-error (+ 1 1))
        (check-error (error 'f "no " 1) "other")
        (check-satisfied 1 even?)
        (check-member-of 1 2 3)
        (check-range 1 2 3)
        (check-random (random 1000) (random 1000))"#;
    let expected = r#"
case.scm:2: the actual value (make-posn 1 2) differs from (make-posn 1 3), the expected value
case.scm:3: it raised an error: first: expected a list of 1 or more items, given ()
case.scm:4: it raised an error: check-expect cannot compare inexact numbers; use check-within
case.scm:5: the actual value (list 1) is not within 0.5 of (list 2), the expected value
case.scm:6: an error was expected, but the value was 2
case.scm:7: the error's message was "f: no 1", not "other"
case.scm:8: the actual value 1 does not satisfy even?
case.scm:9: the actual value 1 is none of (list 2 3)
case.scm:10: the actual value 1 is not between 2 and 3
9 of the 10 tests failed.
"#;
    assert_eq!(run_file(program).clean_output(), expected);
}

#[test]
fn a_test_at_the_prompt_runs_at_once_even_after_a_load_that_failed() {
    let folder = folder(&[("a.scm", "(check-expect 1 2) (car 1)")]);
    let run = Run::of(qubic().current_dir(&folder).write_stdin("(load \"a.scm\")\n(check-expect 1 1)"));
    assert_eq!(run.output, "The test passed!\n");
}

#[test]
fn a_failed_rackunit_check_is_reported_and_ends_only_its_case() {
    let run = run_file("(check-equal? 1 2 \"why\")\n(test-case \"c\" (check-true 1) (display 0))\n(display 1)");
    assert_eq!((run.status, run.output.as_str()), (Some(0), "1"));
    let first = "FAILURE\nname:       check-equal?\nlocation:   case.scm:1\nactual:     1\nexpected:   2\n";
    assert!(run.errors.contains(first) && run.errors.contains("c\nFAILURE\nname:       check-true"), "{}", run.errors);
}

#[test]
fn a_programs_own_function_may_have_a_tests_name() {
    let program = "(define (check-expect a b) (display a)) (check-expect 1 2) (check-true #t) (display 3)";
    assert_eq!(run_file(program).clean_output(), "13");
}

#[test]
fn the_checker_finds_the_same_with_tests_as_without() {
    let check = |program: &str| qubic_in(folder(&[("a.rkt", program)]), &["check", "a.rkt", "--seed", "1"]).output;
    let (program, tests) = ("#lang racket\n(define ABGame '())", "(require rackunit) (check-eq? (exit) (nosuch))");
    let findings = |report: String| Vec::from_iter(report.lines().filter(|line| line.contains('[')).map(String::from));
    let plain = findings(check(program));
    assert!(!plain.is_empty());
    assert_eq!(findings(check(&format!("{program}\n{tests}\n(check-expect (car 1) 2)"))), plain);
    let own_check = "(define-simple-check (check-small n) (< n 5)) (check-small (exit))";
    assert_eq!(findings(check(&format!("{program}\n{tests}\n{own_check}"))), plain);
}

/// The moves of each game. Any test that ran would exit, which `--strict` makes a forfeit.
fn games_under(runtime: &str) -> Vec<serde_json::Value> {
    let rackunit = "(check-eq? (exit) 1) (define all (test-suite \"all\" (exit))) (run-tests all)";
    let folder = folder(&[
        ("advanced.rkt", format!("{ADVANCED_STUDENT}(check-expect (exit) 1)")),
        ("rackunit.rkt", format!("#lang racket\n(require rackunit rackunit/text-ui)\n{RANDOM_PLAYER}{rackunit}")),
        ("module.scm", "(module player lang/plt-pretty-big (include \"parts/a.scm\"))\n(require 'player)".into()),
        ("parts/a.scm", "(include \"b.scm\") (check-expect (exit) 1)".into()),
        ("parts/b.scm", RANDOM_PLAYER.into()),
    ]);
    let command = "tournament advanced.rkt rackunit.rkt module.scm --strict --json --seed 1 --runtime";
    let run = qubic_in(&folder, &Vec::from_iter(command.split(' ').chain([runtime])));
    let results: serde_json::Value = serde_json::from_str(&run.output).unwrap();
    let games = results["games"].as_array().unwrap();
    assert!(games.len() == 6 && games.iter().all(|game| game["fault"].is_null()), "{results:#}");
    games.iter().map(|game| game["moves"].clone()).collect()
}

/// A class's zip with two copies of a file that DrRacket saved with comment boxes.
fn play_drrackets_own_files(runtime: &str) {
    let player = include_bytes!("data/wxme/player.scm");
    let files = ["ann/game.scm", "bo/game.scm"].map(|name| (name.to_string(), player.to_vec()));
    let folder = folder(&[("class.zip", qubic::workflow::zip(&files).unwrap())]);
    let run = qubic_in(&folder, &["tournament", "class.zip", "--strict", "--json", "--runtime", runtime]);
    let results: serde_json::Value = serde_json::from_str(&run.output).unwrap();
    let games = results["games"].as_array().unwrap();
    assert!(games.len() == 2 && games.iter().all(|game| game["fault"].is_null()), "{results:#}");
}

#[test]
fn entrants_may_be_drrackets_own_files() {
    play_drrackets_own_files("steel");
}

#[test]
#[ignore = "needs Racket"]
fn entrants_may_be_drrackets_own_files_under_racket() {
    play_drrackets_own_files("racket");
}

#[test]
fn entrants_in_each_language_play_without_running_their_tests() {
    games_under("steel");
}

#[test]
#[ignore = "needs Racket"]
fn they_play_the_same_games_under_racket() {
    assert_eq!(games_under("racket"), games_under("steel"));
}
