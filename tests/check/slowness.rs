//! A function that sleeps or hangs, which it does on any machine. `src/check/behaviour/tests.rs` has the slow ones.

use super::*;

/// Each function and severity in the verdict on the Connect Four program, with this code at the start of ShowGame.
fn findings_with(code: &str, flags: &[&str]) -> (Vec<String>, f64) {
    let text = edited(&program("connect4.scm"), "(define (CFShowGame)", &format!("(define (CFShowGame) {code}"));
    let verdict = verdict_on(&text, &[&["--game", "connect4"], flags].concat());
    let described = |finding: &Finding| format!("{} {}", finding.function.as_ref().unwrap(), finding.severity);
    let mut findings: Vec<_> = verdict.behaviour().into_iter().map(described).collect();
    findings.dedup();
    (findings, verdict.score)
}

#[test]
fn a_drawing_that_sleeps_is_judged_on_a_sample() {
    let found = findings_with("(sleep 0.3)", &["--only", "ShowGame", "--check-seconds", "1"]);
    assert_eq!(found, (vec!["ShowGame warning".into()], 10.0));
}

#[test]
fn a_drawing_that_never_ends_on_some_boards_costs_only_its_own_points() {
    let found = findings_with("(if (> (CFHeight 1) 0) (CFShowGame))", &["--move-seconds", "1"]);
    assert_eq!(found, (vec!["ShowGame error".into(), "ShowGame unchecked".into()], 90.0));
}
