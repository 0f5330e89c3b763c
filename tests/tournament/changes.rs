//! Changes on the day: `--update` and `--exclude` give the results of a fresh run, and play no game twice.

use std::fs;

use predicates::str::contains;
use serde_json::json;

use crate::class::{Class, each, named, player};

const PLAY: &str = "tournament in --game connect4 --seed 9";

/// It forfeits now and then, by playing in a full column.
fn columns() -> String {
    player("(ABMarkMove (+ 1 (random 7)))")
}

fn class() -> Class {
    Class::of(&["in/b.scm", "in/c.scm", "in/d.scm"].map(|name| (name, columns())))
}

/// How many games had to be played to bring the folder to the results of a fresh run.
#[track_caller]
fn games_played(class: &Class, command: &str, flags: &str) -> usize {
    let games =
        || fs::read_to_string(class.path("out/journal.jsonl")).unwrap_or_default().matches("\"players\"").count();
    let before = games();
    assert_eq!(class.json(&format!("{command} --out out {flags}")), class.json(command));
    games() - before
}

#[test]
fn an_update_plays_only_the_games_that_a_change_touches() {
    let class = class();
    assert_eq!(games_played(&class, PLAY, "--update"), 6);
    class.write("in/a.scm", columns());
    assert_eq!(games_played(&class, PLAY, "--update"), 6);
    assert_eq!(games_played(&class, PLAY, ""), 0);
    class.write("in/c.scm", player("(ABMarkMove (+ 1 (random 6)))"));
    assert_eq!(games_played(&class, PLAY, "--update"), 6);
    fs::remove_file(class.path("in/b.scm")).unwrap();
    assert_eq!(games_played(&class, PLAY, "--update"), 0);
    assert_eq!(games_played(&class, &format!("{PLAY} --games 4"), "--update"), 6);
    assert_eq!(games_played(&class, &format!("{PLAY} --strict"), "--update"), 6);
}

#[test]
fn an_update_by_mistake_loses_no_game() {
    let class = class();
    assert_eq!(games_played(&class, PLAY, ""), 6);
    assert_eq!(games_played(&class, "tournament builtin:random builtin:blocker --game 3x3 --seed 1", "--update"), 2);
    assert_eq!(games_played(&class, PLAY, "--update"), 0);
}

#[test]
fn a_kept_forfeit_leads_to_where_its_program_lies_now() {
    let class = class();
    class.write("in/b.scm", player("(car 0)"));
    games_played(&class, PLAY, "");
    fs::rename(class.path("in"), class.path("later")).unwrap();
    assert_eq!(games_played(&class, &PLAY.replace(" in ", " later "), ""), 0);
}

#[test]
fn a_disqualified_entrant_loses_its_games_and_comes_back_only_on_purpose() {
    let class = class();
    games_played(&class, PLAY, "");
    let without = format!("{PLAY} --exclude c");
    assert_eq!(games_played(&class, &without, ""), 0);
    let results = class.json(&without);
    assert_eq!(results, class.json(&format!("{PLAY} --exclude in/c.scm")));
    assert_eq!(each(&results["entrants"], "name"), json!(["b", "d"]));
    assert_eq!(named(&results["excluded"], "c")["reason"], "disqualified");
    fs::rename(class.path("in"), class.path("later")).unwrap();
    let later = PLAY.replace(" in ", " later ");
    assert_eq!(each(&class.json(&format!("{later} --out out --update"))["excluded"], "name"), json!(["c"]));
    assert_eq!(games_played(&class, &later, "--include c"), 0);
}

#[test]
fn flags_that_cannot_be_meant_are_refused() {
    let class = class();
    class.run(&format!("{PLAY} --exclude C")).code(2).stderr(contains("did you mean `c`"));
    class.run(&format!("{PLAY} --update")).code(2).stderr(contains("--out"));
    class.run(&format!("{PLAY} --playoff 1")).code(2);
    class.run(&format!("{PLAY} --playoff 4 --out out")).code(1).stderr(contains("3 can play"));
    assert!(!class.path("out").exists());
}

#[test]
fn a_version_1_journal_gains_a_late_entry_and_a_playoff() {
    let class = class();
    games_played(&class, PLAY, "");
    let old = class.read("out/journal.jsonl").replace("\"version\":2", "\"version\":1");
    class.write("out/journal.jsonl", &old);
    let with_playoff = format!("{PLAY} --playoff 2");
    assert_eq!([0, 1].map(|_| games_played(&class, &with_playoff, "")), [2, 0]);
    class.write("in/a.scm", columns());
    assert_eq!(games_played(&class, PLAY, "--update --playoff 0"), 6);
    assert!(class.read("out/journal.jsonl").starts_with(&old));
}
