//! report.html

use serde_json::Value;

use crate::class::{Class, player};

/// In game 1 `careless` has three in a row, does not finish it, and loses in 8 moves.
fn careless_against_straight() -> Class {
    let playing = |cells| player(&format!("(ABPlay (list-ref '({cells}) (quotient (length ABGame) 2)))"));
    let class = Class::of(&[("careless.scm", playing("0 1 2 22")), ("straight.scm", playing("48 53 58 63"))]);
    class.text("tournament . --out out");
    class
}

#[test]
fn the_journal_names_a_move_that_threw_the_game_away() {
    let journal = careless_against_straight().read("out/journal.jsonl");
    let mut records = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let turn = records.find(|record| record["number"] == 1).unwrap()["review"]["turning_point"].take();
    let index = turn["last"].as_u64().unwrap();
    assert!(index <= 6 && index.is_multiple_of(2) && turn["after"] == "loss", "{turn}");
}
