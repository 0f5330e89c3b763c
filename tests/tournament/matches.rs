//! Openings, the margin and the review of a match.

use std::collections::HashSet;

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::class::{Class, assert_has, player, steady};

/// Neither draws a random number.
fn class() -> Class {
    Class::of(&[("a.scm", steady()), ("b.scm", steady())])
}

fn moves(results: &Value) -> Vec<&[Value]> {
    results["games"].as_array().unwrap().iter().map(|game| &game["moves"].as_array().unwrap()[..]).collect()
}

#[test]
fn one_game_played_again_and_again_shows_nothing() {
    let class = class();
    let text = class.text("match a.scm b.scm --games 20");
    assert_has(
        &text,
        "1 different game out of 20: every game was the same.\na scored 50%, in too few different games for a margin",
    );
    assert_has(text.lines().last().unwrap(), "--openings");
    // Now b wins all twenty, but they are only two different games.
    class.write("b.scm", player("(ABPlay (if (even? (length ABGame)) 16 (if (= (length ABGame) 1) 0 16)))"));
    class.write("a.scm", player("(ABPlay (* 3 (length ABGame)))"));
    let expected = json!({"different_games": 2, "score": 0.0, "margin": 1.0, "stronger": null});
    assert_eq!(class.json("match a.scm b.scm --games 20")["match"], expected);
}

#[test]
fn a_real_difference_is_told() {
    let text = class().text("match a.scm builtin:reference --games 20 --openings 4 --seed 1");
    assert_has(&text, "20 different games out of 20.\na scored 5%, with a margin of error of ±30%.");
    assert!(text.ends_with("The difference is real: builtin:reference is stronger, with 95% confidence.\n"), "{text}");
}

#[test]
fn each_pair_of_games_has_its_own_opening_with_the_sides_swapped() {
    let class = class();
    let results = class.json("match a.scm b.scm --games 7 --openings 3 --seed 1");
    let games = moves(&results);
    assert_eq!(games.iter().map(|game| &game[..3]).collect::<HashSet<_>>().len(), 4);
    // The two programs are the same, so they play the same game if both were told of the opening.
    assert!(games.chunks_exact(2).all(|pair| pair[0] == pair[1]));
    assert_eq!([&results["games"][4]["first"], &results["games"][5]["first"]], ["a", "b"]);
    assert!(results["games"].as_array().unwrap().iter().all(|game| game["reason"] == "line"));
    assert_eq!((&results["match"]["score"], &results["settings"]["openings"]), (&json!(0.5), &json!(3)));
    assert_ne!(games[0][..3], moves(&class.json("match a.scm b.scm --openings 3 --seed 2"))[0][..3]);
}

#[test]
fn an_opening_that_the_board_cannot_give_is_refused() {
    for (game, length) in [("qubic", 64), ("3x3", 9), ("connect4", 1_000_000_000), ("10x10x10,line=3", 999)] {
        let command = format!("match builtin:random builtin:random --game {game} --openings {length}");
        class().run(&command).failure().stdout("").stderr(contains("no threat"));
    }
}

#[test]
fn the_calls_of_a_forfeit_mark_the_opening() {
    let class = Class::of(&[("a.scm", player("(car '())"))]);
    let results = class.json("match a.scm builtin:perfect --games 1 --openings 2");
    let calls = results["games"][0]["fault"]["calls"].as_array().unwrap();
    let functions: Vec<_> = calls.iter().map(|call| call.as_str().unwrap().split(' ').next().unwrap()).collect();
    assert_eq!(functions[2..], ["(ABStartGame)", "(ABMarkMove", "(ABMarkMove", "(ABMakeMove)"]);
}

#[test]
fn a_person_cannot_take_back_the_opening() {
    let class = class();
    let mut command = Command::from_std(class.command("match human a.scm --games 1 --openings 3"));
    let played = command.write_stdin("undo\nquit\n").assert().success();
    played.stdout(contains("3. The opening has (")).stderr(contains("The opening cannot be undone."));
}

#[test]
fn a_journal_keeps_its_openings_apart() {
    let (class, play) = (class(), "match builtin:random builtin:blocker --game 3x3 --games 4 --out out");
    let unbroken = class.json(&format!("{play} --openings 2"));
    let whole = class.read("out/journal.jsonl");
    assert_has(&whole, "\"version\":3");
    class.write("out/journal.jsonl", whole.split_inclusive('\n').take(2).collect::<String>());
    assert_eq!(class.json(&format!("{play} --openings 2")), unbroken);
    class.run(play).code(1).stderr(contains("--openings was 2 and is now 0"));
    class.run(&format!("{play} --openings 3 --update")).success().stderr(contains("keeping 0 of 4 games"));
}

#[test]
fn a_review_tallies_the_students_mistakes_and_tells_its_losses_once_each_the_plainest_first() {
    let playing = |cells| player(&format!("(ABPlay (list-ref '({cells}) (quotient (length ABGame) 2)))"));
    // As X it fails to block, and as O it even has a line to complete.
    let careless = "(if (even? (length ABGame)) '(0 6 25 31 31) '(0 1 2 22))";
    let careless = player(&format!("(ABPlay (list-ref {careless} (quotient (length ABGame) 2)))"));
    let class = Class::of(&[("careless.scm", careless), ("slow.scm", playing("48 35 53 58 63"))]);
    let text = class.text("match careless.scm slow.scm --games 4 --review").replace('\n', " ");
    assert_has(
        &text,
        "In 4 games, careless missed 2 wins, 2 blocks and 0 forks, allowed 0 forks, and threw away 4 won games.",
    );
    let told: Vec<_> = text
        .match_indices(", with ")
        .map(|(at, _)| &text[at - 6..at])
        .filter(|game| game.starts_with("Game"))
        .collect();
    assert_eq!(told, ["Game 2", "Game 1"]);
    assert_has(&text, "The same game was played 2 times.");
}

#[test]
fn games_that_were_lost_from_the_opening_are_told_after_those_that_were_thrown_away() {
    let text = class().text("match builtin:random builtin:strong --game 3x3 --games 30 --openings 2 --seed 1 --review");
    let (last_thrown, first_hopeless) = (text.rfind("Thrown away at").unwrap(), text.find("never had a").unwrap());
    assert!(last_thrown < first_hopeless, "{text}");
}

#[test]
fn a_review_is_for_the_file_and_leaves_out_its_wins() {
    let text = class().text("match builtin:random a.scm --seed 1 --review");
    assert_has(&text, "a beats builtin:random");
    assert!(text.contains("In 2 games, a missed") && !text.contains("as X"), "{text}");
}
