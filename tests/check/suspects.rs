//! From a finding to the line that causes it. `benches/suspects.rs` measures how often that line is named.

use super::*;

fn searched(text: &str, flags: &[&str]) -> Verdict {
    let run = qubic_in(folder(&[("entry.scm", text)]), &[&["check", "entry.scm", "--format", "json"], flags].concat());
    let [verdict]: [Verdict; 1] = serde_json::from_str(&run.output).unwrap_or_else(|error| panic!("{error}: {run:#?}"));
    verdict
}

fn one_sign() -> String {
    edited(&program("nested.scm"), "(- (caddr d))", "(caddr d)")
}

fn base_case() -> String {
    edited(&program("nested.scm"), "(if (= n 1) (car lst)", "(if (= n 0) (car lst)")
}

#[test]
fn findings_with_one_cause_stay_apart_in_json_and_become_one_in_text() {
    let verdict = searched(&one_sign(), &[]);
    assert!(verdict.findings.len() > 3);
    for finding in &verdict.findings {
        let first = &finding.suspects[0];
        assert_eq!((first.line, first.column, &*first.function), (54, 34, "SAMFlip"), "{finding:#?}");
    }
    let text = qubic_in(folder(&[("entry.scm", &one_sign())]), &["check", "entry.scm"]).output;
    assert_eq!((text.matches("[behaviour]").count(), text.matches("row 4").count()), (1, 1), "{text}");
    assert!(text.contains("line 54, in SAMFlip") && !text.contains("(- (caddr d))"), "{text}");
}

#[test]
fn the_search_changes_no_score_and_can_be_turned_off() {
    let files = [("entry.scm", &*base_case()), ("course.toml", "suspects = false")];
    let run = qubic_in(folder(&files), &["check", "entry.scm", "--format", "json", "--config", "course.toml"]);
    let ([off], on): ([Verdict; 1], _) = (serde_json::from_str(&run.output).unwrap(), searched(&base_case(), &[]));
    assert_eq!((off.score, off.findings.len()), (on.score, on.findings.len()));
    assert!(off.findings.iter().all(|finding| finding.suspects.is_empty()) && off.near_score.is_none());
    assert_eq!(on.near_score, Some(serde_json::json!({"change": "edit", "line": 5, "score": 100.0})));
}

#[test]
fn the_sheet_tells_of_one_edit_bracket_or_quote_and_the_feedback_does_not() {
    let correct = program("nested.scm");
    let bracket = edited(&correct, "(define (SAMCol move) (cadr move))", "(define (SAMCol move) (cadr move)))");
    let quote = edited(&correct, "here!\"", "here!");
    let place = folder(&[("in/edit.scm", &base_case()), ("in/bracket.scm", &bracket), ("in/quote.scm", &quote)]);
    let run = qubic_in(&place, &["check", "in", "--out", "out"]);
    assert!(run.errors.contains("The grades are written"), "{run:#?}");
    let read = |name: &str| fs::read_to_string(place.path().join("out").join(name)).unwrap();
    let sheet = read("grades.csv");
    for (change, line) in [("edit", 5), ("bracket", 12), ("quote", 27)] {
        assert!(sheet.contains(&format!("one {change} from 100 points, on line {line}")), "{sheet}");
    }
    let feedback = read("feedback/edit.txt");
    assert!(feedback.contains("line 5, in SAMNth") && !feedback.contains("from 100"), "{feedback}");
    let again = qubic_in(&place, &["check", "in", "--out", "out"]);
    assert!(!again.errors.contains("The grades are written") && read("grades.csv") == sheet, "{again:#?}");
}

#[test]
fn a_suspect_may_lie_in_a_helper_file_or_in_a_table() {
    let main = edited(
        &program("nested.scm"),
        "(define (SAMDirections)\n  '(",
        "(load \"table.scm\") (define (SAMUnused)\n  '(",
    );
    let table = "(define SAMTable\n'((1 0 0) (0 1 0) (0 0 1) (1 1 0) (1 -1 0) (1 0 1) (1 0 -1) (0 1 1) (0 1 -1)\n\
                 (1 1 1) (1 1 -1) (1 -1 1) (1 -1 -2)))\n(define (SAMDirections) SAMTable)";
    let files = [("entry.scm", &*main), ("table.scm", table)];
    let text = qubic_in(folder(&files), &["check", "entry.scm", "--only", "WinP"]).output;
    assert!(text.contains("line 3 of table.scm, in SAMTable"), "{text}");
}

#[test]
fn an_edit_that_leaves_other_functions_wrong_gives_way_to_one_that_does_not() {
    let verdict = searched(&edited(&program("nested.scm"), "(cons item (cdr lst))", "(cons (cdr lst) item)"), &[]);
    let suspects: Vec<_> = verdict.findings.iter().flat_map(|finding| finding.suspects.first()).collect();
    assert!(!suspects.is_empty() && suspects.iter().all(|suspect| suspect.function == "SAMReplace"), "{verdict:#?}");
}

#[test]
fn a_loop_that_never_steps_has_its_suspect() {
    let text = edited(&program("nested.scm"), "move (cdr ds) m", "move ds m");
    let verdict = searched(&text, &["--only", "WinP", "--move-seconds", "0.2"]);
    assert_eq!(verdict.behaviour()[0].suspects[0].function, "SAMAnyLineP");
}

#[test]
fn an_endless_recursion_has_its_suspect_also_with_little_memory() {
    let text = edited(&program("connect4.scm"), "(CFRun (+ row up) (+ column", "(CFRun row (+ column");
    let verdict = searched(&text, &["--game", "connect4", "--only", "WinP", "--memory-mb", "32"]);
    assert_eq!(verdict.behaviour()[0].suspects[0].function, "CFRun");
}

#[test]
fn without_an_edit_it_gives_the_code_that_only_failing_calls_reach_and_says_so() {
    let text = edited(
        &program("connect4.scm"),
        "(and (>= column 1) (<= column 7)",
        "(and (>= column 1) (or (<= column 7) (begin (car 0) (car 1) #t))",
    );
    let text = qubic_in(
        folder(&[("entry.scm", &text)]),
        &["check", "entry.scm", "--game", "connect4", "--only", "LegalMoveP"],
    )
    .output;
    assert!(text.contains("in CFLegalmoveP\n"), "{text}");
}

/// Each result is named as it comes, the simplest finding is the first, and Ctrl-C prints what is known.
#[cfg(unix)]
#[test]
fn an_endless_move_does_not_hold_up_the_other_findings() {
    let place = folder(&[("entry.scm", &edited(&program("nested.scm"), "(<= n 4)", "(< n 4)"))]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.current_dir(place.path()).args(["check", "entry.scm", "--move-seconds", "3600"]).env("NO_COLOR", "1");
    let mut terminal = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
    terminal.exp_string("LegalMoveP  error: SAMLegalMoveP refuses an empty cell").unwrap();
    assert!(!terminal.exp_string("SAMLegalMoveP refuses an empty cell").unwrap().contains("expected:"));
    terminal.exp_string("line 42, in SAMInRangeP").unwrap();
    terminal.exp_string("Still checking MakeMove").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("Interrupted, so there is no score").unwrap();
}
