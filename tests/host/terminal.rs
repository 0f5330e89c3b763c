//! The prompt and the console game on a real pseudo-terminal.

use std::path::Path;
use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use tempfile::tempdir;

/// What the line editor sends each time that it starts to read.
const READING: &str = "\x1b[?2004h";

struct Screen(PtySession);

impl Screen {
    fn open(home: &Path, arguments: &[&str], no_color: &str) -> Screen {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
        command.args(arguments).env_clear().env("HOME", home).env("TERM", "xterm").env("NO_COLOR", no_color);
        Screen(spawn_command(command, Some(120_000)).unwrap())
    }

    fn prompt(home: &Path) -> Screen {
        let mut screen = Screen::open(home, &[], "");
        assert!(screen.until(READING).contains("(help)"));
        screen
    }

    fn until(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Types keys, and gives all that appears until the editor reads again.
    fn enter(&mut self, keys: &str) -> String {
        self.press(keys);
        self.until(READING)
    }

    fn leave(mut self, keys: &str) -> String {
        self.press(keys);
        let rest = self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process_mut().wait(), Ok(WaitStatus::Exited(_, 0))));
        rest
    }
}

#[test]
fn entries_may_span_lines_be_pasted_and_be_completed() {
    let home = tempdir().unwrap();
    let mut screen = Screen::prompt(home.path());
    assert!(screen.enter("(* 6\r7)\r").contains("42\r\n"));
    let pasted = screen.enter("\x1b[200~(define (twice n)\n\t(* 2 n))\n(car 0)\n(twice 400)\x1b[201~\r");
    assert!(pasted.contains("expected a pair") && pasted.contains("800\r\n"), "{pasted}");
    assert!(screen.enter("(twi\t 500)\r").contains("1000\r\n"));
    assert!(screen.enter("(XXXLeg\t 1 1 1)\r").contains("#t\r\n"));
    screen.press("(twice 3)\r(twice 4444)\r");
    screen.until("8888");
    screen.until(READING);
    screen.leave("\x04");
}

#[test]
fn a_continuation_line_is_indented() {
    let home = tempdir().unwrap();
    let mut screen = Screen::prompt(home.path());
    assert!(screen.enter("(list 1\rnosuch)\r").contains("2 |         nosuch)"));
}

#[test]
fn a_dumb_terminal_shows_a_question_once() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.args(["run", "-i", "-e", "(begin (display (* 11 11)) (read) (exit))"]).env("TERM", "dumb");
    let mut screen = Screen(spawn_command(command, Some(120_000)).unwrap());
    screen.until("121");
    assert!(!screen.leave("5\n").contains("121"));
}

#[test]
fn the_matching_bracket_is_lit() {
    let home = tempdir().unwrap();
    let mut screen = Screen::prompt(home.path());
    assert!(screen.enter("(list 1)\r").contains("\x1b[1;34m("));
}

#[test]
fn ctrl_c_clears_the_line_or_stops_the_call() {
    let home = tempdir().unwrap();
    let mut screen = Screen::prompt(home.path());
    screen.enter("(define kept (* 11 11))\r");
    screen.enter("(car\x03");
    for endless in
        ["(let loop () (with-handlers ([void void]) (sqr 2)) (loop))", "(let loop () (analyze) (loop))", "(sleep 999)"]
    {
        screen.press(&format!("(begin (displayln (* 9 9)) {endless})\r"));
        screen.until("81\r\n");
        assert!(screen.enter("\x03").contains("interrupted"));
    }
    screen.enter("(read)\r");
    assert!(screen.enter("\x03").contains("interrupted"));
    assert!(screen.enter("kept\r").contains("121\r\n"));
}

#[test]
fn output_without_a_final_newline_is_kept() {
    let home = tempdir().unwrap();
    let mut screen = Screen::prompt(home.path());
    assert!(screen.enter("(display (* 6 7))\r").ends_with("42\r\n"));
    screen.enter("(begin (display (* 7 7)) (add1 (read)))\r");
    let asked = screen.enter("99\r");
    assert!(asked.contains("49") && asked.contains("100\r\n"), "{asked:?}");
}

#[test]
fn two_open_prompts_both_keep_their_history_and_nothing_else() {
    let home = tempdir().unwrap();
    let (mut one, mut other) = (Screen::prompt(home.path()), Screen::prompt(home.path()));
    one.enter("(* 1 111)\r");
    other.enter("(* 2 111)\r");
    one.enter("(* 3 111)\r");
    one.leave("\x04");
    other.leave("\x04");
    let mut later = Screen::prompt(home.path());
    assert!(later.enter("\x1b[A\x1b[A\r").contains("222\r\n"));
    assert!(later.enter("\x1b[A\x1b[A\x1b[A\x1b[A\r").contains("111\r\n"));
    let folder = if cfg!(target_os = "linux") { ".local/state" } else { "Library/Application Support" };
    assert!(home.path().join(folder).join("qubic/history").is_file());
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_first_releases_history_file_is_still_used() {
    let home = tempdir().unwrap();
    let file = home.path().join(".qubic_history");
    std::fs::write(&file, "#V2\n(* 4 111)\n").unwrap();
    let mut screen = Screen::prompt(home.path());
    assert!(screen.enter("\x1b[A\r").contains("444\r\n"));
    screen.enter("(* 5 111)\r");
    assert!(std::fs::read_to_string(file).unwrap().ends_with("(* 5 111)\n"));
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_game_is_coloured_unless_told_not_to_be_and_leaves_on_ctrl_c() {
    let home = tempdir().unwrap();
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut screen = Screen::open(home.path(), &["play", "--size", "3"], no_color);
        screen.until("(y/n): ");
        screen.press("y\n5\n");
        screen.until("Computer takes");
        assert_eq!(screen.until("occupy: ").contains("\x1b[1;7;33mO"), coloured);
        assert!(screen.leave("\x03").contains("Goodbye."));
    }
}
