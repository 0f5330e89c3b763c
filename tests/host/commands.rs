//! `qubic` on a pipe, `run` and `new`.

use std::process::{Command, Stdio};

use crate::common::{Run, evaluate, folder, qubic, qubic_in, run_file};

fn piped(input: &str) -> Run {
    Run::of(qubic().write_stdin(input))
}

#[test]
fn a_pipe_gets_values_alone_each_ending_a_line() {
    let run = piped("(define x\n  \"a\")\nx (display 1) 'b (void) (values 1 2)");
    assert_eq!(run.clean_output(), "\"a\"\n1b\n1\n2\n");
}

#[test]
fn a_pipe_carries_on_after_errors_and_fails_at_the_end() {
    let run = piped("1\n(car 0)\n2 ) skipped\n(define (f) 3)\n(define (f) (if))\n(f)\n(open");
    assert_eq!(run.output, "1\n2\n3\n");
    run.failed_saying(&["<stdin>:2:1", "<stdin>:3:3", "<stdin>:5:13", "<stdin>:7:1"]);
}

#[test]
fn read_shares_the_pipe_with_the_prompt() {
    assert_eq!(
        piped("(read)\n(1 2 3)\n(read-line)\na line\r\n; old Mac\r4").clean_output(),
        "(1 2 3)\n\"a line\"\n4\n"
    );
}

#[test]
fn a_later_entry_fills_in_a_name_that_racket_would_not_have_bound() {
    let run = piped(
        "(define (f) (list (threats) (find) (first '(1))))\n(define (threats) 2)\n(define (find) 3)\n(define (first l) 4)\n(f)",
    );
    assert_eq!(run.clean_output(), "(2 3 1)\n");
}

#[test]
fn run_takes_files_then_expressions_and_stops_at_the_first_error() {
    let folder = folder(&[("a.scm", "(define x 1) x"), ("b.scm", "(+ x 1)")]);
    let run = qubic_in(folder, &["run", "-e", "-3", "a.scm", "b.scm", "-e", "(car x)", "-e", "4"]);
    assert_eq!(run.output, "1\n2\n-3\n");
    run.failed_saying(&["car: expected a pair, given 1"]);
}

#[test]
fn run_can_stay_at_the_prompt() {
    assert_eq!(Run::of(qubic().args(["run", "-i", "-e", "(define x 5)"]).write_stdin("x")).clean_output(), "5\n");
}

#[test]
fn exit_gives_its_status_and_cannot_be_caught() {
    let run = evaluate("(display 1) (with-handlers ([void void]) (exit 3)) 2");
    assert_eq!((run.status, run.output.as_str(), run.errors.as_str()), (Some(3), "1", ""));
}

#[test]
fn an_error_leaves_no_output_redirected() {
    assert_eq!(piped("(with-output-to-string (lambda () (car 0))) (display 1)").output, "1");
}

#[test]
fn a_seed_repeats_a_run() {
    let run = |seed| {
        Run::of(qubic().args(["--seed", seed]).write_stdin("(shuffle (range 20)) (XXXMakeMove) (random)"))
            .clean_output()
    };
    assert_eq!(run("7"), run("7"));
    assert_ne!(run("7"), run("8"));
}

#[test]
fn trace_shows_nested_calls_until_it_is_taken_off() {
    let run = evaluate("(define (f n) (if (= n 0) 1 (* 2 (f (- n 1))))) (trace f) (f 1) (untrace f) (f 2)");
    assert_eq!(run.clean_output(), "> (f 1)\n > (f 0)\n < 1\n< 2\n2\n4\n");
}

#[test]
fn help_names_only_what_exists() {
    let help = evaluate("(help) (help 'primitives) (help 'console)").clean_output();
    let usages = help.lines().flat_map(|line| line.split("  ").next().unwrap().split(") ("));
    let names = usages.map(|usage| usage.trim_start_matches('(').split([' ', ')']).next().unwrap());
    let values: Vec<_> = names
        .filter(|name| !["define-player", "explain", "help", "profile", "trace", "untrace"].contains(name))
        .collect();
    assert!(values.len() > 35);
    assert_eq!(evaluate(&format!("(void {})", values.join(" "))).clean_output(), "");
    assert!(evaluate("(help XXXWinP)").clean_output().contains("did this move"));
    assert!(evaluate("(help explain)").clean_output().starts_with("(explain "));
}

#[test]
fn the_skeleton_loads_under_its_initials() {
    let skeleton = Run::of(qubic().args(["new", "JEJ"])).clean_output();
    assert!(!skeleton.contains("XXX"));
    assert!(run_file(skeleton + "(JEJStartGame) (JEJMakeMove)").clean_output().ends_with("#t\n(1 1 1)\n"));
}

#[test]
fn a_submission_under_another_extension_is_not_skipped_in_silence() {
    let class = folder(&[("a.scm", ""), ("b/q.scm.txt", ""), ("c/q.PDF", ""), ("marks.csv", "")]);
    for command in [&["check", "."][..], &["tournament", "."]] {
        let errors = qubic_in(&class, command).errors;
        assert!(errors.matches("warning: skipped").count() == 2 && errors.contains("q.scm.txt"), "{errors}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [&["run"][..], &["new"], &["new", "a b"], &["--seed", "x"], &["fly"], &["play", "--size", "2"]] {
        assert_eq!(Run::of(qubic().args(arguments)).status, Some(2), "{arguments:?}");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_printer_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.args(["run", "-e", "(let loop () (with-handlers ([void void]) (displayln 1)) (loop))"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn nothing_is_left_in_the_home_folder() {
    let home = tempfile::tempdir().unwrap();
    let mut command = qubic();
    command.env("HOME", home.path()).env("XDG_DATA_HOME", home.path()).env("STEEL_DEBUG_AST", "1");
    assert_eq!(Run::of(command.write_stdin("1")).clean_output(), "1\n");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn each_shell_gets_completions_of_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Run::of(qubic().args(["completions", shell])).clean_output();
        assert!(script.contains("tournament") && script.contains("move-seconds"), "{shell}");
    }
}
