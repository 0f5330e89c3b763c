//! `match --watch`, and people who play.

use predicates::str::contains;

use crate::class::{Class, assert_has, erratic, player, steady};

#[test]
fn each_move_is_shown_by_the_movers_own_show_game() {
    let class = Class::of(&[("ab.scm", steady()), ("cd.scm", steady().replace("AB", "CD"))]);
    let start = "Hello from AB!\nHello from CD!\n\n1. ab plays (1 1 1)\nAB sees 1\n\n2. cd plays (1 2 1)\nCD sees 2\n";
    assert_has(&class.text("match ab.scm cd.scm --watch"), start);
}

#[test]
fn a_broken_show_game_changes_no_game() {
    let class = Class::of(&[("a.scm", erratic() + "(define (ABShowGame) (set! ABGame 0) (ABShowGame))")]);
    let play = "match a.scm builtin:random --seed 2 --move-seconds 0.2";
    assert_eq!(class.json(&format!("{play} --watch")), class.json(play));
    let text = class.text(&format!("{play} --watch"));
    assert_has(&text, "ABShowGame failed, which forfeits nothing");
    assert_has(&text, "        plane 1   plane 2   plane 3   plane 4\n row 4  ");
}

#[test]
fn only_colours_reach_the_terminal() {
    let class = Class::of(&[("a.scm", player(r#"(display "\e[2J\e]0;title\a\e[31mred") (ABPlay 0)"#))]);
    let output = class.command("match a.scm a.scm --watch").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), "(1 1 1)\n\x1b[31mred\x1b[0m\n");
}

#[test]
fn a_person_is_asked_again_after_a_bad_move_and_resigns_by_leaving() {
    let class = Class::of(&[("a.scm", steady())]);
    assert_cmd::Command::from_std(class.command("match human a.scm"))
        .write_stdin("4 4 1\nfour\n9 9 9\n(1 1 1)\n4,4,2\n'(4 4 3)\n[4 4 4]\n")
        .assert()
        .success()
        .stderr(contains("(9 9 9) is off the board"))
        .stderr(contains("(1 1 1) is taken"))
        .stdout(contains("human beats a with four in a line"))
        .stdout(contains("a wins: human forfeits by exiting"));
}

#[test]
fn each_step_takes_a_line_of_input_and_changes_no_game() {
    let class = Class::of(&[("a.scm", steady())]);
    let play = "match a.scm a.scm --games 1 --seed 1";
    let moves = |text: &str| text.split("\nGames").next().unwrap().to_owned();
    let stepped = assert_cmd::Command::from_std(class.command(&format!("{play} --step"))).write_stdin("\nc\n").unwrap();
    assert_eq!(moves(&String::from_utf8_lossy(&stepped.stdout)), moves(&class.text(&format!("{play} --pace 0.001"))));
    class.run(&format!("{play} --pace -1")).code(2);
}

#[test]
fn a_person_can_ask_for_advice_and_take_a_move_back() {
    let class = Class::of(&[("a.scm", steady())]);
    assert_cmd::Command::from_std(class.command("match human a.scm --games 1 --out out"))
        .write_stdin("undo\n64\n30\nundo\n63\n62\nhint\n61\n")
        .assert()
        .success()
        .stderr(contains("There is no move to undo."))
        .stderr(contains("Try cell 61 (4 1 4), which wins"))
        // The program has forgotten both moves, so it makes its own again.
        .stdout(contains("4. a plays (1 2 1)\nAB sees 4\n").count(2))
        .stdout(contains("row 1   O (O) .  ."))
        .stdout(contains("[X][X][X][X]"));
}

#[test]
fn a_reviewed_loss_ends_with_calls_to_the_losers_own_program() {
    let class = Class::of(&[("a.scm", steady())]);
    let text = class.text("match a.scm builtin:perfect --games 1 --seed 1 --review");
    assert_has(&text, "Game 1, with a as X: builtin:perfect beats a with four in a line.");
    assert_has(&text, "builtin:perfect could win by force");
    assert_has(&text, "paste:\n  (load \"a.scm\")\n  (ABStartGame)\n  (for-each ABMarkMove '((1 1 1) ");
}
