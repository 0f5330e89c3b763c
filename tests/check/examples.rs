//! Pastes the calls of a finding after the program, to see that they do what the finding says.

use std::time::Duration;

use super::*;

/// Printed before and after the last call.
const BEFORE: &str = "<<<";
const AFTER: &str = "@@@";

/// The parts of a finding's message that show a fault.
pub struct Example {
    /// The lines of calls of one game, or of two that look alike.
    pub games: Vec<Vec<String>>,
    pub expected: String,
    pub actual: String,
}

impl Example {
    pub fn in_finding(finding: &Finding) -> Option<Example> {
        let (head, rest) = finding.message.split_once("\nexpected: ")?;
        let (expected, rest) = rest.split_once("\nactual:   ").unwrap();
        let lines = Vec::from_iter(head.lines().skip_while(|line| !line.starts_with('(')).map(String::from));
        let is_drawing =
            |line: &String| line.is_empty() || ["row ", "column ", " "].iter().any(|start| line.starts_with(start));
        let games = lines.split(is_drawing).filter(|calls| !calls.is_empty()).map(Vec::from).collect();
        let mut lines = rest.lines();
        let first = lines.next().unwrap_or_default();
        let more = lines.map_while(|line| line.strip_prefix("          "));
        let actual = Vec::from_iter([first].into_iter().chain(more)).join("\n");
        Some(Example { games, expected: expected.into(), actual })
    }

    fn is_reproduced(&self, program: &str, summary: &str) -> bool {
        let endless = summary.contains("does not return in time");
        let runs = Vec::from_iter(self.games.iter().map(|calls| paste(program, calls, endless)));
        let last_calls = Vec::from_iter(runs.iter().map(|run| Some(run.output.split_once(BEFORE)?.1)));
        match (&runs[..], &last_calls[..]) {
            (_, [Some(a), Some(b)]) => self.actual.starts_with("the same") && a.contains(AFTER) && a == b,
            ([run], _) if endless => run.status.is_none() && !run.output.contains(AFTER),
            ([run], [Some(last_call)]) => match last_call.split_once(AFTER) {
                Some((printed, _)) if self.actual == "no output" => printed.trim().is_empty(),
                // A finding shows a struct's fields, while `write` gives only its name.
                Some((_, value)) if value.starts_with("#<") && self.actual.starts_with(&value.replace('>', " ")) => {
                    true
                }
                Some((printed, value)) => {
                    self.actual == value || self.actual == printed.trim_end().replace('\x1b', "\\u{1b}")
                }
                None if summary.contains("calls exit") => run.errors.is_empty(),
                None => run.status == Some(1) && run.errors.contains(self.actual.lines().next().unwrap()),
            },
            _ => false,
        }
    }
}

fn paste(program: &str, calls: &[String], endless: bool) -> Run {
    let (last, earlier) = calls.split_last().unwrap();
    let setup = format!("(void {})", earlier.join(" "));
    let script = format!("{program}\n{setup}\n(display {BEFORE:?})\n(printf \"{AFTER}~s\" {last})");
    let folder = folder(&[("entry.scm", script)]);
    let patience = Duration::from_secs(if endless { 3 } else { 600 });
    let output = common::qubic().current_dir(&folder).args(["run", "entry.scm"]).timeout(patience).output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), output: printed, errors }
}

/// Whether a finding's example is true. Only those that need none may have none.
pub fn is_reproduced(program: &str, finding: &Finding) -> bool {
    let summary = finding.message.lines().next().unwrap();
    match Example::in_finding(finding) {
        Some(example) => example.is_reproduced(program, summary),
        None => {
            finding.severity == "unchecked"
                || ["is not defined", "on a sample only", "must be named", "it must take"]
                    .iter()
                    .any(|words| summary.contains(words))
        }
    }
}

#[test]
fn an_example_that_is_untrue_is_not_reproduced() {
    let program = r#"(define (f) (display "drawn") 7) (define (g) (car 1)) (define (h) 8)"#;
    let holds = |evidence: &str| {
        let message = format!("f is wrong\n{}", evidence.replace("->", "\nexpected: 0\nactual:   "));
        is_reproduced(
            program,
            &Finding {
                suspects: Vec::new(),
                test: None,
                rule: "behaviour".into(),
                severity: "error".into(),
                function: None,
                helper: None,
                line: None,
                message,
            },
        )
    };
    for evidence in ["(f)->7", "(f)->drawn", "(h)->no output", "(g)->car: ", "(f)\nrow 1\n(f)->the same state twice"] {
        assert!(holds(evidence), "{evidence}");
    }
    for evidence in
        ["", "(f)->8", "(f)->no output", "(f)->car: ", "(g)->cdr: ", "(f)\nrow 1\n(h)->the same state twice"]
    {
        assert!(!holds(evidence), "{evidence}");
    }
}
