//! `--anonymous`.

use serde_json::Value;

use crate::class::{Class, assert_has, each, named, player};

const PLAY: &str = "tournament handins builtin:random --game connect4 --seed 2 --playoff 3 --exclude Zebulon_555123";

/// Students who sign their work wherever they can.
fn class() -> Class {
    let signed = |make_move| {
        let show_game = r#"(define (ABShowGame) (display "Plane 1 XO by Quentin and Ottoline, 424242"))"#;
        format!("{}{show_game}\n(ottolines-test)", player(make_move)).replace("AB", "QJK")
    };
    Class::of(&[
        ("handins/Quentin_424242.scm", signed("(ABMarkMove (+ 1 (random 7)))")),
        ("handins/Wilhelmina_717171.scm", signed(r#"(display "Wilhelmina") (error "Wilhelmina gives up")"#)),
        ("handins/Xerxes_838383.scm", signed("'Xerxes")),
        ("handins/Yolanda_919191.scm", "(define (Yolanda".into()),
        ("handins/Zebulon_555123.scm", signed("1")),
    ])
}

#[test]
fn no_rendering_names_a_student() {
    let class = class();
    let mut shown = class.text(&format!("{PLAY} --anonymous --out out"));
    shown += &(class.read("out/report.html") + &class.read("out/standings.csv"));
    shown += &class.json(&format!("{PLAY} --anonymous")).to_string();
    shown += &class.text(&format!("{PLAY} --anonymous --dry-run"));
    let secrets = "quentin ottoline wilhelmina xerxes yolanda zebulon 424242 717171 555123 handins qjk hello (random";
    for secret in secrets.split(' ') {
        assert!(!shown.to_lowercase().contains(secret), "{secret} is shown");
    }
    assert!(!shown.contains("Plane 1 XO"), "what a program prints is shown");
    assert_has(&shown, "Entrant 5");
}

#[test]
fn the_key_leads_back_to_the_same_results() {
    let class = class();
    let (open, hidden) = (class.json(PLAY), class.json(&format!("{PLAY} --anonymous --out out")));
    let mut unhidden = hidden.to_string();
    for (alias, name) in class.read("out/aliases.csv").lines().skip(1).map(|row| row.split_once(',').unwrap()) {
        unhidden = unhidden.replace(alias, name);
    }
    let unhidden: Value = serde_json::from_str(&unhidden).unwrap();
    for row in open["standings"].as_array().unwrap() {
        assert_eq!(named(&unhidden["standings"], row["name"].as_str().unwrap()), row);
    }
    assert_eq!(each(&unhidden["excluded"], "name"), each(&open["excluded"], "name"));
    assert_eq!(unhidden["playoff"]["champion"], open["playoff"]["champion"]);
    assert_ne!(each(&unhidden["entrants"], "name"), each(&open["entrants"], "name"));
    assert_eq!(each(&hidden["games"], "first")[0], "Entrant 1");
}
