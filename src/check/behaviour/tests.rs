//! A slow function costs only its own points. A call's time here is what it prints, so no clock is involved.

use std::path::Path;

use serde_json::Value;

use super::{Driver, ORDER, Subject, examine};
use crate::board::Game;
use crate::check::{Outline, ParsedProgram, Suite};
use crate::entrant::{Launcher, Names, Session};
use crate::submission::Submission;

/// Makes each `~` in a call's output count as 10 ms, and all else as no time.
fn time_by_output(json: String) -> String {
    let mut reply: Value = serde_json::from_str(&json).unwrap();
    reply["seconds"] = 0.into();
    let calls = reply.pointer_mut("/result/Ok").and_then(Value::as_array_mut);
    for call in calls.into_iter().flatten().filter(|call| call.get("seconds").is_some()) {
        call["seconds"] = (0.01 * call["output"].as_str().unwrap().matches('~').count() as f64).into();
    }
    reply.to_string()
}

/// The findings in 2 s per function, if one function of a correct program takes this long.
fn findings_if_slow(header: &str, milliseconds: usize) -> Vec<String> {
    let slow = format!("{header} (display {:?})", "~".repeat(milliseconds / 10));
    let text = include_str!("../../../tests/check/programs/connect4.scm").replace(header, &slow);
    let submission = Submission::of(Path::new("entry.scm"), text.as_bytes(), &Default::default(), |_| None);
    let session = Session::load(&Launcher::editing_replies(time_by_output), &submission).unwrap().unwrap();
    let names = Names::closest(&session.entrant().globals, &session.entrant().sources).unwrap();
    // Without its outline the program might sleep, and the wall clock would count against it.
    let outline = Outline::of(&ParsedProgram::of(&session.entrant().sources).unwrap());
    let suite = Suite::new(Game::CONNECT_FOUR, 0);
    let lacks = Default::default();
    let subject = Subject::new(Driver::new(session, suite.game, &names, &outline, 2), &outline, &suite, &lacks);
    let findings = examine(subject, &ORDER, None, |_, _| {}).unwrap();
    let mut described: Vec<_> =
        findings.iter().map(|finding| format!("{} {}", finding.function.unwrap(), finding.severity)).collect();
    described.dedup();
    described
}

#[test]
fn a_slow_drawing_is_judged_on_a_sample() {
    assert_eq!(findings_if_slow("(define (CFShowGame)", 100), ["ShowGame warning"]);
}

#[test]
fn a_slow_start_leaves_the_others_checked_on_a_sample() {
    assert_eq!(findings_if_slow("(define (CFStartGame)", 20), ["StartGame warning"]);
}

#[test]
fn a_slow_predicate_is_judged_on_a_sample_if_that_has_both_answers() {
    assert_eq!(findings_if_slow("(define (CFWinP column)", 10), ["WinP warning"]);
    assert_eq!(findings_if_slow("(define (CFWinP column)", 1500), ["WinP unchecked"]);
}
