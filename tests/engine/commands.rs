use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use predicates::str::{contains, starts_with};

use crate::qubic;

#[test]
fn both_notations_give_the_same_answer() {
    qubic(&["best", "1", "17", "2", "18", "3", "19"]).assert().success().stdout("4 (1 4 1) win\n");
    let lists = ["solve", "(1 1 1)(1 1 2)", "(1", "2", "1)", "18,3", "(1, 3, 2)"];
    qubic(&lists).assert().success().stdout("win 4 (1 4 1)\n");
}

#[test]
fn each_bad_game_gets_its_error_and_the_rest_go_on() {
    let cases = [
        ("1 1", "error: move 2, `1`: cell 1 is taken by X"),
        ("65", "error: move 1, `65`: off the board, cells run from 1 to 64"),
        ("1 (5 1 1)", "error: move 2, `(5 1 1)`: off the board, coordinates run from 1 to 4"),
        ("(1 1)", "error: move 1, `(1 1)`: a move is a cell number from 1 to 64, or (row column plane)"),
        ("\x1b[2J", "error: move 1, `\\u{1b}[2J`: a move is a cell number from 1 to 64, or (row column plane)"),
        ("(1 1 1", "error: move 1, `(1 1 1`: the list is not closed"),
        ("1 17 2 18 3 19 4", "error: move 7, `4`: the game is over, X has won"),
        ("1 17 2 18 3 19 4 20", "error: move 8, `20`: X has already won"),
        (&"1 ".repeat(40_000), "error: the line is longer than 65536 bytes"),
        ("1 17 2 18 3 19\r", "win 4 (1 4 1)"),
    ];
    let (games, answers): (String, String) =
        cases.iter().map(|(game, line)| (format!("{game}\n"), format!("{line}\n"))).unzip();
    qubic(&["solve"]).write_stdin(games).assert().code(1).stdout(answers);
}

#[test]
fn an_empty_line_is_the_empty_cube_and_is_answered_before_the_next_is_read() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_qubic"));
    let mut child = command.arg("solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap()).unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.starts_with("win "), "{answer}");
    assert!(child.wait().unwrap().success());
}

#[test]
fn solve_says_unknown_when_time_runs_out() {
    qubic(&["solve", "--time-ms", "1", "61 13 52 64 53"]).assert().success().stdout("unknown\n");
}

#[test]
fn a_seed_repeats_the_moves() {
    let run =
        || qubic(&["best", "--seed", "9"]).write_stdin("\n1\n1 22\n").assert().success().get_output().stdout.clone();
    assert_eq!(run(), run());
}

#[test]
fn settings_out_of_range_are_usage_errors() {
    for setting in [["--threads", "0"], ["--threads", "1000"], ["--memory-mb", "1"], ["--time-ms", "soon"]] {
        qubic(&["solve"]).args(setting).assert().code(2).stderr(contains(setting[0]));
    }
}

#[test]
fn prove_writes_a_verified_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    qubic(&["prove", "--out"]).arg(&path).assert().success().stdout(contains("The first player wins"));
    let book = std::fs::read(path).unwrap();
    assert!(book.starts_with(b"qubic book 1\n") && (10_000..200_000).contains(&book.len()));
}

#[test]
fn prove_refuses_a_path_that_it_cannot_write_before_it_searches() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = qubic(&["prove", "--out"]);
    command
        .arg(folder.path().join("missing/book"))
        .assert()
        .code(1)
        .stdout("")
        .stderr(starts_with("error: cannot write"));
}

#[test]
fn review_tells_a_finished_game_on_any_board() {
    let story = "\
1. (1 1)  2. (2 1)  3. (1 2)  4. (3 3)  5. (1 3)  X wins.

Who wins with best play (= is a draw, ? was not decided):
after move  0  1  2  3  4  5
winner      =  =  X  X  X  X
                  ^

Thrown away at move 2: O played (2 1), which loses, where (2 2) does not lose.

After move 2, with * on the better cell:
row 3   .  .  .
row 2  (O) *  .
row 1   X  .  .
column  1  2  3

Move 4: O played (3 3), and did not block (1 3).
";
    qubic(&["review", "--game", "3x3", "1 4 (1 2) 9 3"]).assert().success().stdout(starts_with(story));
    qubic(&["review", "--game", "connect4", "--json", "1 1 8"])
        .assert()
        .code(1)
        .stdout("error: move 3, `8`: it is off the board\n");
}

#[test]
fn the_calls_that_end_a_review_open_the_position() {
    let output = qubic(&["review", "1 17 2 18 3 19 64 20"]).output().unwrap();
    let story = String::from_utf8(output.stdout).unwrap();
    let calls = story.split_once("run qubic and paste:").unwrap().1;
    qubic(&[]).write_stdin(calls).assert().success().stdout(contains("X (1 4 1) completes a line."));
}

#[test]
fn a_review_names_the_move_that_holds_a_draw_and_each_win_that_was_thrown_away() {
    let moves = "64 1 61 4 3 13 7 16 15 11 6 49 8 5 9 52 39 43 27 51 50 38 33 42 34 26 18 2 62 63 58 54 55 23 20 24 41 21 \
                 22 37 25 53";
    let output = qubic(&["review", "--json", moves]).output().unwrap();
    let story: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let before = moves.split(' ').take(36).collect::<Vec<_>>().join(" ");
    qubic(&["solve", &before, &story["turning_point"]["better"].to_string()]).assert().stdout(starts_with("draw"));
    let thrown = story["thrown_wins"][0]["text"].as_str().unwrap();
    assert!(thrown.starts_with("X threw away a win 7 times: at move 9, where ("), "{thrown}");
    assert_eq!(thrown.matches(", where (").count(), 7);
}
