//! What each release promised: its programs, flags and stored files keep working.
//!
//! A release's folder holds what that release's own binary printed and wrote. Never record it again with a later one.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const FIRST_RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/a4a4659");
const SECOND_RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/08845d2");

fn run_in(folder: &str, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_qubic")).current_dir(folder).args(arguments).output().unwrap()
}

fn output_of(arguments: &[&str]) -> String {
    let output = run_in(FIRST_RELEASE, arguments);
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
        (Value::String(now), Value::String(then)) => assert_eq!(with_slashes(now), with_slashes(then), "{place}"),
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[track_caller]
fn assert_same_output(command: &[&str], recorded: &str) {
    let output = output_of(command);
    match serde_json::from_str(recorded) {
        Ok(json) => assert_keeps(&serde_json::from_str(&output).unwrap(), &json, &command.join(" ")),
        Err(_) => {
            let output = output.split("\nStandings").next().unwrap().trim_end();
            assert_eq!(with_slashes(output), with_slashes(recorded), "{command:?}");
        }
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

/// Runs a command on the second release's download, and gives its standard output.
fn on_download(command: &str, flags: &str, out: &[&str]) -> String {
    let flags: Vec<_> = flags.split(' ').collect();
    let output = run_in(SECOND_RELEASE, &[&[command, "download", "--game=3x3"], &flags[..], out].concat());
    assert!(matches!(output.status.code(), Some(0 | 1)) && !output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn stored(name: &str) -> String {
    fs::read_to_string(Path::new(SECOND_RELEASE).join(name)).unwrap()
}

/// The fixtures were made where paths have slashes.
fn with_slashes(text: &str) -> String {
    if cfg!(windows) { text.replace(r"\\", "/").replace('\\', "/") } else { text.into() }
}

#[test]
fn a_version_2_journal_resumes_with_its_update_and_its_playoff() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("journal.jsonl"), stored("journal.jsonl")).unwrap();
    let flags = "builtin:blocker --config=choices.toml --playoff=2 --json --out";
    let results = on_download("tournament", flags, &[folder.path().to_str().unwrap()]);
    let [now, then] = [results, stored("results.json")].map(|text| serde_json::from_str(&text).unwrap());
    assert_keeps(&now, &then, "results");
    assert_eq!(written("journal.jsonl"), stored("journal.jsonl"));
    assert_eq!(with_slashes(&written("standings.csv")), stored("standings.csv"));
}

#[test]
fn a_grades_folder_opens_and_keeps_all_that_it_held() {
    let whole = stored("grades/grades.csv");
    // Checking one student left only their row in the sheet.
    let cut = String::from_iter(
        whole.split_inclusive('\n').filter(|row| !row.contains("Bo Ek") && !row.contains("Cy Young")),
    );
    for sheet in [&whole, &cut] {
        let folder = tempfile::tempdir().unwrap();
        let written = |name: &str| with_slashes(&fs::read_to_string(folder.path().join(name)).unwrap());
        let feedback =
            ["Ann Lee_11", "Bo Ek_12", "Cy Young_13", "Di Moe_14"].map(|name| format!("feedback/{name}.txt"));
        fs::create_dir(folder.path().join("feedback")).unwrap();
        for name in feedback.iter().chain([&"verdicts.jsonl".into()]) {
            fs::write(folder.path().join(name), stored(&format!("grades/{name}"))).unwrap();
        }
        fs::write(folder.path().join("grades.csv"), sheet).unwrap();
        let di = ["check", "download/Di Moe_14_assignsubmission_file_", "--game=3x3", "--config=choices.toml", "--out"];
        run_in(SECOND_RELEASE, &[&di[..], &[folder.path().to_str().unwrap()]].concat());

        assert!(written("verdicts.jsonl").starts_with(&with_slashes(&stored("grades/verdicts.jsonl"))));
        for name in &feedback {
            assert_eq!(written(name), stored(&format!("grades/{name}")), "{name}");
        }
        let now = rows_of(&written("grades.csv"));
        assert_eq!(now.len(), 4);
        for (now, then) in now.iter().zip(rows_of(&whole)) {
            // Partial credit no longer gives these programs all the points of the restrictions.
            let is_outdated = |heading: &str| heading == "note" && now[heading].contains("other settings");
            assert!(
                then.iter().all(|(heading, cell)| now[heading] == *cell || is_outdated(heading)),
                "{now:?} was {then:?}"
            );
        }
    }
}

fn rows_of(sheet: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(sheet.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_printed_config_gives_the_same_grades() {
    let sheet = on_download("check", "--config=course.toml --format=csv", &[]);
    let [now, then] = [with_slashes(&sheet), stored("default-grades.csv")].map(|sheet| {
        let mut rows = rows_of(&sheet);
        // An undefined name is one warning now.
        rows.iter_mut().for_each(|row| _ = row.remove("warnings"));
        rows
    });
    assert_eq!(now, then);
}
