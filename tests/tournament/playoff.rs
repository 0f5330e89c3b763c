//! `--playoff` and `--title`.

use serde_json::{Value, json};

use crate::class::{Class, assert_has, each, player};

const PLAY: &str = "tournament in builtin:blocker --game connect4 --seed 4 --playoff 5";

fn class() -> Class {
    let names = ["in/a.scm", "in/b.scm", "in/c.scm", "in/d.scm", "in/e.scm"];
    Class::of(&names.map(|name| (name, player("(ABMarkMove (+ 1 (random 7)))"))))
}

#[test]
fn the_best_of_the_round_robin_play_a_knockout_that_changes_no_standing() {
    let class = class();
    let results = class.json(&format!("{PLAY} --jobs 1"));
    assert_eq!(results, class.json(&format!("{PLAY} --jobs 3")));
    let plain = class.json(&PLAY.replace("--playoff 5", ""));
    assert_eq!((&results["standings"], &results["games"]), (&plain["standings"], &plain["games"]));
    let rounds = &results["playoff"]["rounds"];
    assert_eq!(each(rounds, "name"), json!(["Quarter-finals", "Semi-finals", "Final"]));
    let ties = Vec::from_iter(rounds.as_array().unwrap().iter().flat_map(|round| round["ties"].as_array().unwrap()));
    assert_eq!(each(&ties[0]["sides"], "seed"), json!([4, 5]));
    assert_eq!(each(&ties[1]["sides"], "name"), json!([plain["standings"][0]["name"], ties[0]["winner"]]));
    assert_eq!(each(&ties[3]["sides"], "name"), json!([ties[1]["winner"], ties[2]["winner"]]));
    let numbers = Value::from_iter(ties.iter().map(|tie| each(&tie["games"], "number")));
    assert_eq!(numbers, json!([[31, 32], [33, 34], [35, 36], [37, 38]]));
    let text = class.text(&format!("{PLAY} --title Winter-Cup"));
    assert_has(&text, &format!("Champion: {}", ties[3]["winner"].as_str().unwrap()));
    assert!(text.starts_with("Winter-Cup\n"));
}

#[test]
fn a_playoff_resumes_after_any_of_its_games() {
    let class = class();
    let unbroken = class.json(&format!("{PLAY} --out out"));
    let whole = class.read("out/journal.jsonl");
    for lines in [30, 31, 32, 34, 38, 39] {
        class.write("out/journal.jsonl", String::from_iter(whole.split_inclusive('\n').take(lines)));
        assert_eq!(class.json(&format!("{PLAY} --out out")), unbroken, "after {lines} lines");
        assert_eq!(class.read("out/journal.jsonl").lines().count(), 39);
    }
    let smaller = PLAY.replace("--playoff 5", "--playoff 4");
    assert_eq!(class.json(&format!("{smaller} --out out")), class.json(&smaller));
    assert_eq!(class.json(&format!("{PLAY} --out out")), unbroken);
}
