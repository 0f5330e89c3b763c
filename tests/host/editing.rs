//! The loop of editing a file and trying it at the prompt.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::common::{Run, evaluate, folder, qubic, qubic_in};

/// What the prompt prints for `after`, when `before` has been typed and the files have then been changed.
fn across_an_edit(files: [&[(&str, &str)]; 2], before: &str, after: &str) -> (String, String) {
    let folder = folder(files[0]);
    let mut command = Command::new(qubic().get_program());
    let mut prompt = command
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = prompt.stdin.take().unwrap();
    writeln!(input, "{before} 'ready").unwrap();
    assert!(BufReader::new(prompt.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "ready"));
    files[1].iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    writeln!(input, "{after}").unwrap();
    drop(input);
    let output = prompt.wait_with_output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn reload_drops_deleted_definitions_and_keeps_traces() {
    let old = [
        ("a.scm", "(load \"b.scm\") (define (f) 1) (define (gone) 2) (define (first x) 'mine)"),
        ("b.scm", "(define lost 3)"),
    ];
    let new = [("a.scm", "(load \"b.scm\") (define (f) 10)"), ("b.scm", "(define kept 4)")];
    let before = "(load \"a.scm\") (define typed 5) (trace f gone)";
    let (output, errors) =
        across_an_edit([&old, &new], before, "(reload) (f) (gone) lost (list kept typed (first '(6)))");
    assert_eq!(output, "> (f)\n< 10\n10\n(4 5 6)\n");
    let messages = Vec::from_iter(errors.lines().filter(|line| line.starts_with(char::is_alphabetic)));
    assert_eq!(messages, ["error: gone is not defined", "error: lost is not defined"]);
}

#[test]
fn reload_reads_required_files_again_and_loses_nothing_to_a_syntax_error() {
    let old = [
        ("a.rkt", "#lang racket (require \"b.rkt\") (define (f) (g))"),
        ("b.rkt", "#lang racket (provide g) (define (g) 1)"),
    ];
    let changed = |edit| across_an_edit([&old, &[edit]], "(load \"a.rkt\")", "(reload) (f)").0;
    assert_eq!(changed(("b.rkt", "#lang racket (provide g) (define (g) 2)")), "2\n");
    assert_eq!(changed(("a.rkt", "(define (f)")), "1\n");
    evaluate("(reload)").failed_saying(&["no file has been loaded"]);
}

#[test]
fn a_new_version_under_another_name_gives_one_warning() {
    let text = include_str!("data/beginner.scm");
    let errors = qubic_in(folder(&[("v1.scm", text), ("v2.scm", text)]), &["run", "v1.scm", "v2.scm"]).errors;
    assert!(errors.starts_with("warning: this replaces the JEJGame and 11 more definitions of v1.scm\n"), "{errors}");
    assert_eq!(errors.lines().count(), 4);
}

#[test]
fn hint_and_analyze_follow_a_students_own_game() {
    let folder = folder(&[("mine.scm", include_str!("data/beginner.scm"))]);
    let moves = "(JEJStartGame) (JEJMarkMove '(4 4 4)) (JEJStartGame) (for-each JEJMarkMove '((1 1 1) (2 1 1) (1 2 1) (2 2 1) (1 3 1)))";
    let output = |then| qubic_in(&folder, &["run", "mine.scm", "-e", moves, "-e", then]).clean_output();
    assert!(output("(hint)").ends_with("(1 4 1) blocks a line that X would complete next.\n(1 4 1)\n"));
    assert!(output("(XXXStartGame) (JEJMarkMove '(2 3 1)) (XXXStartGame) (hint 'JEJ)").contains("(1 4 1) wins"));
    assert!(output("(JEJMarkMove '(2 3 1)) (analyze)").ends_with("X (1 4 1) completes a line.\n"));
}

#[test]
fn the_followed_game_has_the_move_that_make_move_returns_and_none_that_it_only_tried() {
    let program = "(define (ABStartGame) #t) (define (ABMarkMove move) move)
        (define (ABMakeMove) (ABMarkMove '(1 4 1)) '(1 3 1))
        (ABStartGame) (for-each ABMarkMove '((1 1 1) (2 1 1) (1 2 1) (2 2 1))) (ABMakeMove) (hint)";
    assert!(Run::of(qubic().args(["run", "-e", program])).clean_output().contains("(1 4 1) blocks a line"));
}

#[test]
fn a_run_follows_the_game_however_indirectly_it_asks_for_a_hint() {
    let moves = "(void (JEJStartGame)) (for-each JEJMarkMove '((1 1 1) (2 1 1) (1 2 1) (2 2 1) (1 3 1)))";
    let folder = folder(&[
        ("mine.scm", include_str!("data/beginner.scm")),
        ("lib/outer.scm", "(load \"inner.scm\")"),
        ("lib/inner.scm", "(hint)"),
        ("asking.rkt", "#lang racket (provide ask) (define (ask) (hint))"),
    ]);
    let run = ["run", "mine.scm", "-e", moves];
    let mut ways: Vec<(&[&str], &str)> = vec![
        (&["-e", "(load \"lib/outer.scm\")"], ""),
        (&["-e", "(for-each load '(\"lib/inner.scm\"))"], ""),
        (&["-e", "(require (only-in \"asking.rkt\" ask)) (ask)"], ""),
        (&["-e", "(eval (read))"], "(hint)"),
        (&["-i"], "(hint)"),
    ];
    if cfg!(unix) {
        ways.push((&["-e", "(load \"/dev/stdin\")"], "(hint)"));
    }
    for (way, input) in ways {
        let output = Run::of(qubic().current_dir(&folder).args(run).args(way).write_stdin(input)).clean_output();
        assert!(output.contains("(1 4 1) blocks a line"), "{way:?}: {output}");
    }
}

#[test]
fn every_allowed_built_in_has_help_with_a_true_example() {
    let config: toml::Table = Run::of(qubic().args(["check", "--print-config"])).clean_output().parse().unwrap();
    let names = config["builtins"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    let names = Vec::from_iter(names.chain(["list", "caddr", "quotient", "remainder", "modulo", "length"]));
    let help = evaluate(&String::from_iter(names.iter().map(|name| format!("(help '{name})")))).clean_output();
    let lines = Vec::from_iter(help.lines());
    assert_eq!(lines.len(), 3 * names.len());
    let examples = String::from_iter(lines.chunks(3).map(|entry| entry[1].strip_prefix("  >").unwrap()));
    assert_eq!(
        evaluate(&examples).clean_output(),
        String::from_iter(lines.chunks(3).map(|entry| format!("{}\n", entry[2].trim())))
    );
    assert_eq!(evaluate("(help car) (help >=)").clean_output(), evaluate("(help 'car) (help '>=)").clean_output());
}

#[test]
fn the_samples_are_there_outside_the_checkout_but_not_for_a_submission() {
    let thief = "(load \"scheme/players/reference.scm\") (define AStartGame REFStartGame) (define AMarkMove REFMarkMove) (define AMakeMove REFMakeMove)";
    let folder = folder(&[("thief.scm", thief)]);
    assert!(qubic_in(&folder, &["run", "scheme/tournament.scm"]).clean_output().contains("wins"));
    let field = qubic_in(&folder, &["tournament", "thief.scm", "builtin:reference", "--dry-run"]).clean_output();
    assert!(field.contains("Entrants: 1") && field.contains("Excluded\nthief"), "{field}");
}
