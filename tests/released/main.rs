//! What each release promised: its programs, flags and stored files keep working.
//!
//! A release's folder holds what that release's own binary printed and wrote. Never record it again with a later one.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

mod rust_api;

const FIRST_RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/a4a4659");

fn output_of(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_qubic")).current_dir(FIRST_RELEASE).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Each recorded command with its output, up to the standings, which have times in them.
fn transcript() -> Vec<(Vec<&'static str>, String)> {
    let entries = include_str!("a4a4659/transcript.txt").strip_prefix("$ ").unwrap().split("\n$ ");
    let entries = entries.map(|entry| entry.split_once('\n').unwrap());
    entries.map(|(command, output)| (command.split(' ').collect(), output.trim_end().into())).collect()
}

/// Later releases may add fields, and times differ from run to run.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields.iter().filter(|(name, _)| *name != "times") {
                assert_keeps(
                    now.get(name).unwrap_or_else(|| panic!("no {place}.{name}")),
                    value,
                    &format!("{place}.{name}"),
                );
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, &format!("{place}[]")));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[track_caller]
fn assert_same_output(command: &[&str], recorded: &str) {
    let output = output_of(command);
    match serde_json::from_str(recorded) {
        Ok(json) => assert_keeps(&serde_json::from_str(&output).unwrap(), &json, &command.join(" ")),
        Err(_) => assert_eq!(output.split("\nStandings").next().unwrap().trim_end(), recorded, "{command:?}"),
    }
}

#[test]
fn recorded_commands_give_the_same_output() {
    let transcript = transcript();
    assert_eq!(transcript.len(), 9);
    transcript.iter().for_each(|(command, recorded)| assert_same_output(command, recorded));
}

#[test]
fn a_journal_resumes_with_all_its_games() {
    let tournaments = Vec::from_iter(transcript().into_iter().filter(|(command, _)| command[0] == "tournament"));
    for (index, name) in ["qubic.jsonl", "connect4.jsonl"].into_iter().enumerate() {
        let (command, recorded) = &tournaments[index];
        let whole = fs::read_to_string(Path::new(FIRST_RELEASE).join(name)).unwrap();
        for journal in [whole.clone(), whole.split_inclusive('\n').take(4).collect()] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("journal.jsonl"), &journal).unwrap();
            assert_same_output(&[command, &["--out", folder.path().to_str().unwrap()][..]].concat(), recorded);
            let resumed = fs::read_to_string(folder.path().join("journal.jsonl")).unwrap();
            assert!(resumed.starts_with(&journal) && resumed.lines().count() == whole.lines().count(), "{name}");
        }
    }
}
