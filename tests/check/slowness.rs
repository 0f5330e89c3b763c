//! A slow or hanging function costs only its own points.

use super::*;

/// The verdict on the Connect Four program with this code at the start of one function, as each function and severity.
fn findings_with(header: &str, code: &str, flags: &[&str]) -> (Vec<String>, f64) {
    let pause = "(define (CFPause n) (or (= n 0) (CFPause (- n 1))))
        (define (CFWait until) (or (> (current-process-milliseconds) until) (CFWait until)))
        (define (CFSpend milliseconds) (CFWait (+ (current-process-milliseconds) milliseconds)))";
    let text = edited(&program("connect4.scm"), header, &format!("{header} {code}")) + pause;
    let verdict = verdict_on(&text, &[&["--game", "connect4", "--check-seconds", "2"], flags].concat());
    let described = |finding: &Finding| format!("{} {}", finding.function.as_ref().unwrap(), finding.severity);
    let mut findings = Vec::from_iter(verdict.behaviour().into_iter().map(described));
    findings.dedup();
    (findings, verdict.score)
}

#[test]
fn a_slow_drawing_costs_only_its_own_points() {
    assert_eq!(findings_with("(define (CFShowGame)", "(CFSpend 100)", &[]), (vec!["ShowGame unchecked".into()], 90.0));
}

#[test]
fn a_drawing_that_sleeps_runs_out_of_time_too() {
    assert_eq!(findings_with("(define (CFShowGame)", "(sleep 0.3)", &[]), (vec!["ShowGame unchecked".into()], 90.0));
}

#[test]
fn a_slow_start_leaves_the_others_checked_on_a_sample() {
    let (findings, score) = findings_with("(define (CFStartGame)", "(CFSpend 20)", &[]);
    assert_eq!((findings, score), (vec!["StartGame warning".into()], 100.0));
}

#[test]
fn a_drawing_that_never_ends_on_some_boards_costs_only_its_own_points() {
    let found =
        findings_with("(define (CFShowGame)", "(if (> (CFHeight 1) 0) (CFPause -1))", &["--move-seconds", "0.3"]);
    assert_eq!(found, (vec!["ShowGame error".into(), "ShowGame unchecked".into()], 90.0));
}
