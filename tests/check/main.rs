//! `qubic check` and `qubic compare`, as their users run them.

#[path = "../common/mod.rs"]
#[allow(dead_code)]
mod common;

mod boards;
mod compare;
mod correct;
mod course;
mod credit;
mod examples;
mod fairness;
mod formats;
mod language;
mod mutants;
mod mutation;
mod planted;
mod restrictions;
mod slowness;
mod suspects;

use std::fs;
use std::path::Path;

use common::{PLAYERS, Run, folder, qubic_in};
use serde::Deserialize;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/check/programs");

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Verdict {
    file: String,
    student: Option<serde_json::Value>,
    prefix: Option<String>,
    score: f64,
    doubt: Option<String>,
    near_score: Option<serde_json::Value>,
    findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Finding {
    rule: String,
    severity: String,
    function: Option<String>,
    helper: Option<String>,
    test: Option<String>,
    line: Option<usize>,
    message: String,
    suspects: Vec<Suspect>,
}

#[derive(Debug, Deserialize)]
struct Suspect {
    line: usize,
    column: usize,
    function: String,
}

impl Verdict {
    fn behaviour(&self) -> Vec<&Finding> {
        self.findings.iter().filter(|finding| finding.rule == "behaviour").collect()
    }
}

/// The text of a correct program.
fn program(name: &str) -> String {
    [PROGRAMS, PLAYERS].iter().find_map(|folder| fs::read_to_string(Path::new(folder).join(name)).ok()).unwrap()
}

fn game_of(name: &str) -> &'static str {
    if ["connect4.scm", "structs.rkt"].contains(&name) { "connect4" } else { "qubic" }
}

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "{old}");
    text.replace(old, new)
}

/// Runs a command on a text, saved as `entry.scm`. Suspects take seconds, and have their own tests.
fn run_on(text: &str, command: &str, flags: &[&str]) -> Run {
    let quick: &[&str] = if command == "check" { &["--no-suspects"] } else { &[] };
    qubic_in(folder(&[("entry.scm", text)]), &[&[command, "entry.scm"], quick, flags].concat())
}

fn verdict_on(text: &str, flags: &[&str]) -> Verdict {
    let run = run_on(text, "check", &[&["--format", "json"], flags].concat());
    let [verdict]: [Verdict; 1] = serde_json::from_str(&run.output).unwrap_or_else(|error| panic!("{error}: {run:#?}"));
    let has_errors = verdict.findings.iter().any(|finding| finding.severity == "error");
    assert_eq!((run.status, run.errors.as_str()), (Some(has_errors.into()), ""));
    verdict
}
