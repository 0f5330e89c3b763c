//! The table of openings, and the commands that make and check such results.

use std::fs;

use predicates::str::contains;
use qubic::engine::{Budget, Engine, GameValue};

use crate::{game, qubic};

const TABLE: &str = include_str!("../../src/engine/openings.txt");

/// Each line's game, and the words after it.
fn entries() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    TABLE
        .lines()
        .skip(1)
        .map(|line| line.split_once(": ").unwrap())
        .map(|(moves, rest)| (moves, rest.split(' ').collect()))
}

fn value(moves: &str) -> Option<GameValue> {
    Engine::new().solve(&game(moves), Budget::work(0)).unwrap().map(|(value, _)| value)
}

#[test]
fn the_table_has_every_class_and_the_first_player_wins_all_of_one_or_two_markers() {
    let count = |markers| entries().filter(|(moves, _)| moves.split(' ').count() == markers).count();
    assert_eq!([1, 2, 3].map(count), [2, 35, 757]);
    let replies: Vec<_> =
        entries().filter(|(moves, _)| moves.split(' ').count() == 3).map(|(_, words)| words[0]).collect();
    let with_value = |wanted| replies.iter().filter(|&&value| value == wanted).count();
    assert_eq!(["loss", "win", "draw"].map(with_value), [395, 253, 109]);
    assert_eq!(value("2 3 15"), Some(GameValue::Draw));
    for first in [1, 7, 22, 48] {
        let rated = Engine::new().analyze(&game(&first.to_string()), Budget::work(0)).unwrap();
        assert!(rated.iter().all(|rated| rated.value == Some(GameValue::Loss)));
        assert!((1..=64).all(|reply| reply == first || value(&format!("{first} {reply}")) == Some(GameValue::Win)));
    }
}

#[test]
fn a_winning_move_from_the_table_leads_to_a_loss_in_any_orientation() {
    for reply in (1..=64).filter(|&reply| reply != 47) {
        let (_, cell) = Engine::new().solve(&game(&format!("47 {reply}")), Budget::work(0)).unwrap().unwrap();
        assert_eq!(value(&format!("47 {reply} {cell}")), Some(GameValue::Loss), "47 {reply} {cell}");
    }
}

#[test]
fn the_table_changes_no_move_that_a_seed_gave_before_there_was_one() {
    let games = ["2", "2 1", "2 3", "2 1 3"];
    let moves = games.map(|moves| Engine::new().choose(&game(moves), 1, Budget::MOVE).unwrap().cell.number());
    assert_eq!(moves, [22, 22, 22, 13]);
}

#[test]
fn the_command_keeps_what_a_file_holds_and_decides_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    // The second line is wrong, so it can only have been kept.
    fs::write(&path, "qubic openings 1\r\n1: unknown 0\r\n2: draw 9\r\n").unwrap();
    let summary = "1: loss\nAfter move 1: X wins 1, O wins 0, 1 drawn, 0 unknown.\n";
    qubic(&["openings", "--markers", "1"]).arg(&path).assert().success().stdout(contains(summary));
    let table = fs::read_to_string(&path).unwrap();
    assert!(table.starts_with("qubic openings 1\n1: loss\n2: draw 9\n1 2: unknown 0\n"));
    assert_eq!(table.lines().count(), TABLE.lines().count());
    qubic(&["openings", "--time-ms", "1"]).arg(&path).assert().success();
}

#[test]
fn the_command_leaves_any_other_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    for (text, line) in [("my essay", 1), ("qubic openings 1\n1: win 1", 2), ("qubic openings 1\n1: loss\n3: loss", 3)]
    {
        fs::write(&path, text).unwrap();
        qubic(&["openings"]).arg(&path).assert().code(1).stderr(contains(format!("line {line} is not")));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn prove_takes_any_position_that_one_side_wins() {
    for (moves, winner) in [
        ("1 17 2 18 3 19", "first"),
        ("1 17 2 18 3 19 64", "second"),
        ("1 2 4 3 13", "first"),
        ("2 1 3 22 5 43 9", "second"),
        ("2 1 15 22 31 4 50 13", "second"),
    ] {
        qubic(&["prove", moves]).assert().success().stdout(contains(format!("The {winner} player wins")));
    }
    qubic(&["prove", "1 17 2 18 3 19 4"]).assert().code(1).stderr(contains("the game is over"));
    let draw = include_str!("../tournament/draw.txt").split_whitespace();
    qubic(&["prove"]).args(draw.take(63)).assert().code(1).stderr(contains("is a draw"));
}

#[test]
#[ignore = "slow"]
fn a_position_with_too_many_sequences_to_try_is_proven_all_the_same() {
    qubic(&["prove", "--threads", "1", "2 61 12 52"]).assert().success().stdout(contains("The second player wins"));
}
