//! An instructor's own `course.toml`, under each command that follows it.

use super::*;

const COURSE: &str = r##"
title = "Drop | *four*"
game = "connect4"
move_seconds = 3

[names]
MarkMove = "Place"
WinP = "Won?"
Game = "State"

[points]
WillWinP = 0

[[tests]]
name = "height"
calls = "(XXXStartGame) (XXXPlace 3) (XXXMarkMove 3) (list (XXXHeight 3) 'a 1/2 (make-string 3 #\\X))"
expect = "'(2 a 1/2 \"XXX\")"
points = 6

[[tests]]
name = "fresh"
calls = ["(null? XXXState)"]
expect = true
points = 4
"##;

fn solution() -> String {
    let renamed = program("connect4.scm").replace("MarkMove", "Place").replace("CFWinP", "CFWon?");
    renamed.replace("CFGame", "CFState").replace("CFWillWInP", "CFUnused")
}

fn run_with(text: &str, arguments: &[&str]) -> Run {
    let files = folder(&[("entry.scm", text), ("course.toml", COURSE)]);
    qubic_in(files, &[arguments, &["--config", "course.toml"]].concat())
}

fn verdict_with(text: &str, flags: &[&str]) -> Verdict {
    let run = run_with(text, &[&["check", "entry.scm", "--format", "json"], flags].concat());
    let [verdict]: [Verdict; 1] = serde_json::from_str(&run.output).unwrap_or_else(|_| panic!("{run:#?}"));
    verdict
}

fn assert_tests_are_graded(flags: &[&str]) {
    assert_eq!(verdict_with(&solution(), flags).score, 100.0);
    let verdict = verdict_with(&solution().replace("CFHeight", "CFDepth"), flags);
    let failed = Vec::from_iter(verdict.findings.iter().filter(|finding| finding.severity == "error"));
    assert_eq!((verdict.score, failed.len(), failed[0].test.as_deref()), (94.0, 1, Some("height")));
    assert!(failed[0].message.contains("(CFStartGame) (CFPlace 3) (CFPlace 3)\n(list (CFHeight 3)"), "{failed:?}");
}

#[test]
fn a_solution_with_the_course_s_names_gets_all_its_points_and_a_test_fails_with_calls_to_paste() {
    assert_tests_are_graded(&[]);
}

#[test]
#[ignore = "needs Racket"]
fn the_tests_run_under_racket_too() {
    assert_tests_are_graded(&["--runtime", "racket"]);
}

#[test]
fn an_original_name_is_a_slip_and_json_keeps_the_original_names() {
    let verdict = verdict_with(&solution().replace("CFWon?", "CFWinP"), &["--only", "WinP"]);
    let [finding] = &verdict.behaviour()[..] else { panic!("{verdict:#?}") };
    assert_eq!((verdict.score, finding.function.as_deref()), (11.25, Some("WinP")));
    assert!(finding.message.starts_with("CFWinP must be named CFWon?"));
}

#[test]
fn the_prompt_has_the_course_s_game_and_names() {
    let calls = "(XXXPlace 4) (XXXPlace 4) XXXState (undo) (for-each XXXPlace '(1 4 1 4 1)) (hint) (XXXWillWinP 4) \
        (XXXWon? (XXXMakeMove)) (XXXLegalMoveP 8) (define-player AB) (ABPlace 7) ABState";
    let said = run_with("", &["run", "-e", calls]).clean_output();
    assert_eq!(said, "4\n4\n(4 4)\n4\n4 wins: it completes a line.\n4\n#t\n#t\n#f\n7\n(7)\n");
    assert!(run_with("", &["run", "-e", "(help)"]).clean_output().contains("(XXXPlace 2)"));
    assert_eq!(run_with("", &["run", "--game", "3x3", "-e", "(XXXPlace '(3 3))"]).clean_output(), "(3 3)\n");
}

#[test]
fn a_hint_follows_a_program_s_own_game_or_says_that_it_is_for_another_board() {
    let calls = "(void (CFStartGame)) (for-each CFPlace '(1 2 1 2 1)) (hint)";
    assert!(run_with(&solution(), &["run", "entry.scm", "-e", calls]).clean_output().contains("1 blocks a line"));
    let run = run_on(&program("connect4.scm"), "run", &["-e", &calls.replace("Place", "MarkMove")]);
    run.failed_saying(&["hint: 1 is no move here", "--game"]);
}

#[test]
fn a_match_takes_the_course_s_game_names_and_title() {
    let said =
        run_with(&solution(), &["match", "entry.scm", "builtin:strong", "--games", "1", "--seed", "1"]).clean_output();
    assert!(said.starts_with("Drop | *four*") && said.contains("builtin:strong beats entry with four"), "{said}");
}

#[test]
fn the_skeleton_is_the_course_s_and_never_replaces_a_file() {
    let files = folder(&[("course.toml", COURSE), ("mine.scm", "(solution)")]);
    let read = |name| fs::read_to_string(files.path().join(name)).unwrap();
    qubic_in(&files, &["new", "AB", "ab.scm", "--config", "course.toml"]).clean_output();
    let skeleton = read("ab.scm");
    assert!(skeleton.contains("(ABPlace (ABChooseMove ABState))") && !skeleton.contains("WillWinP"), "{skeleton}");
    assert_eq!(qubic_in(&files, &["new", "AB", "mine.scm"]).status, Some(2));
    assert_eq!(read("mine.scm"), "(solution)");
}

#[test]
fn the_handout_is_the_course_s_and_its_examples_have_run() {
    let handout = run_with("", &["handout"]).clean_output();
    for part in [
        r"# Drop \| \*four\*",
        "> (XXXWon? 1)\n#t\n",
        r#"(2 a 1/2 "XXX")"#,
        "`XXXState` is the only",
        "A move may take 3 s",
        "| In all | 100 |",
    ] {
        assert!(handout.contains(part), "no {part} in {handout}");
    }
    assert!(!handout.contains("MarkMove") && !handout.contains("WillWinP") && !handout.contains("cube"));
    for game in ["qubic", "2x3,line=3", "3x3x3,gravity", "12x12"] {
        let handout = qubic_in(".", &["handout", "--game", game]).clean_output();
        assert_eq!(handout.matches("WinP").count() - 4, handout.matches("WinP '(").count(), "{handout}");
        assert_eq!(handout.matches("\n#t\n").count(), 6, "{handout}");
    }
}

#[test]
fn a_config_is_never_picked_up_unasked() {
    let files = folder(&[("course.toml", COURSE)]);
    assert_eq!(qubic_in(files, &["run", "-e", "(XXXMarkMove '(4 4 4))"]).clean_output(), "(4 4 4)\n");
}
