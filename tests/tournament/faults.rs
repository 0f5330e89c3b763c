//! A fault costs one game, and its record leads to it.

use serde_json::{Value, json};

use crate::class::{Class, MAKE_MOVE_LINE, assert_has, each, erratic, player, steady};

under_both_runtimes!(
    each_kind_of_fault_forfeits_that_game_only,
    malformed_moves_are_illegal,
    a_fault_in_hearing_a_move_is_the_hearers_unless_the_game_is_over,
    output_is_no_reply_and_no_fault,
);

/// Three games of a program that does `misdeed` only when it starts.
fn games_of(misdeed: &str, flags: &str) -> Value {
    let faulty = player(&format!("(if (null? ABGame) {misdeed} (ABPlay 0))"));
    let class = Class::of(&[("faulty.scm", faulty), ("steady.scm", steady())]);
    class.json(&format!("match faulty.scm steady.scm --games 3 --jobs 1 {flags}"))["games"].take()
}

fn each_kind_of_fault_forfeits_that_game_only(runtime: &str) {
    for (misdeed, reason, flags) in [
        ("(car '())", "error", ""),
        ("(exit 0)", "exit", ""),
        ("'(5 1 1)", "illegal", ""),
        ("(let spin () (spin))", "time", "--move-seconds 0.2"),
        ("(let deepen () (+ 1 (deepen)))", "memory", "--memory-mb 32"),
        ("(let hoard ((all '())) (hoard (cons (make-vector 100 0) all)))", "memory", "--memory-mb 32"),
    ] {
        let games = games_of(misdeed, &format!("--runtime {runtime} {flags}"));
        assert_eq!(each(&games, "reason"), json!([reason, "line", reason]), "{games}");
        let fault = &games[0]["fault"];
        assert_eq!(
            json!([games[0]["winner"], fault["entrant"], fault["line"]]),
            json!(["steady", "faulty", MAKE_MOVE_LINE])
        );
        assert_has(fault["source"].as_str().unwrap(), misdeed);
        assert_eq!(fault["notes"].to_string().contains("--runtime racket"), reason == "time" && runtime == "steel");
    }
}

#[test]
#[ignore = "needs Racket"]
fn one_long_multiplication_still_loses_on_time() {
    let games = games_of("(let grow ((n 7)) (grow (* n n)))", "--runtime racket --move-seconds 0.1");
    assert_eq!(each(&games, "reason"), json!(["time", "line", "time"]));
}

fn malformed_moves_are_illegal(runtime: &str) {
    let moves = ["#t", "(if #f #f)", "'(1 1)", "'(1 1 1 1)", "'(1.0 1 1)", "(vector 1 1 1)", "\"1 1 1\"", "'(1 1 . 1)"];
    let class = Class::of(&[("odd.scm", player(&format!("(list-ref (list {}) (random 8))", moves.join(" "))))]);
    let results = class.json(&format!("match odd.scm builtin:random --games 60 --seed 1 --runtime {runtime}"));
    assert_eq!(each(&results["games"], "reason"), json!(vec!["illegal"; 60]));
    let messages = each(&each(&results["games"], "fault"), "message").to_string();
    for written in ["#t", "#<void>", "(1 1)", "(1 1 1 1)", "(1.0 1 1)", "#(1 1 1)", r#"\"1 1 1\""#, "(1 1 . 1)"] {
        assert_has(&messages, &format!("move {written} is not a list of a row, a column and a plane"));
    }
}

fn a_fault_in_hearing_a_move_is_the_hearers_unless_the_game_is_over(runtime: &str) {
    let deaf_to = |heard| {
        steady().replace("(ABMarkMove move) ", &format!("(ABMarkMove move) (if (equal? move '{heard}) (car 0) 0) "))
    };
    let class = Class::of(&[("early.scm", deaf_to("(1 3 1)")), ("late.scm", deaf_to("(4 1 1)")), ("a.scm", steady())]);
    let game = |hearer| class.json(&format!("match a.scm {hearer} --games 1 --runtime {runtime}"))["games"][0].take();
    let early = game("early.scm");
    assert_eq!(json!([early["winner"], early["fault"]["line"]]), json!(["a", 3]));
    assert_eq!(early["fault"]["calls"][5], "(ABMarkMove '(1 3 1))");
    assert_eq!(game("late.scm")["reason"], "line");
}

fn output_is_no_reply_and_no_fault(runtime: &str) {
    let reply = r#"{\"result\":{\"Ok\":{\"value\":\"void\",\"changed_state\":true}},\"output\":\"\",\"seconds\":0}\n"#;
    let noisy = player(&format!("(display \"{reply}\") (display (make-string 400000 #\\x)) (ABPlay 0)"));
    let class = Class::of(&[("noisy.scm", noisy), ("steady.scm", steady())]);
    let text = class.text(&format!("match noisy.scm steady.scm --games 1 --watch --runtime {runtime}"));
    assert_has(&text, "noisy beats steady with four in a line");
    assert!((999_000..1_000_100).contains(&text.matches('x').count()));
}

#[test]
fn the_least_and_the_most_memory_on_offer_both_let_a_game_be_played() {
    for megabytes in [16, 65_536] {
        assert_eq!(games_of("(ABPlay 0)", &format!("--memory-mb {megabytes}"))[0]["reason"], "line");
    }
}

#[test]
fn sleeping_costs_no_cpu_time_but_meets_the_wall_clock() {
    let class = Class::of(&[("naps.scm", player("(if (null? ABGame) (sleep 0.3) (sleep 1000)) (ABPlay 0)"))]);
    let game = &class.json("match naps.scm builtin:random --games 1 --move-seconds 0.1")["games"][0];
    assert_eq!(json!([game["moves"][0], game["reason"]]), json!([[1, 1, 1], "time"]));
}

#[test]
fn the_recorded_calls_lead_to_the_fault_at_the_prompt() {
    let unlucky = player("(if (= (random 3) 0) (error \"unlucky after\" (length ABGame) (random 1000000)) (ABPlay 0))");
    let class = Class::of(&[("unlucky.scm", unlucky), ("erratic.scm", erratic())]);
    let fault = &class.json("match erratic.scm unlucky.scm --seed 3")["games"][0]["fault"];
    let calls: Vec<_> = fault["calls"].as_array().unwrap().iter().map(|call| call.as_str().unwrap()).collect();
    let output = assert_cmd::Command::from_std(class.command("")).write_stdin(calls.join(" ")).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), fault["message"].as_str().unwrap());
}

#[test]
fn like_forfeits_are_grouped_and_unlike_ones_are_not() {
    let ping_pong = "(define (ABPing n) (ABPong (+ n 1)))\n(define (ABPong n) (ABPing (+ n 1)))\n";
    let slow = player("(if (= (random 2) 0) (ABPing 0) (let spin () (spin)))") + ping_pong;
    let wild = player("(list 1 (if (= (random 2) 0) (+ 5 (random 9)) 'x) 1)");
    let class = Class::of(&[("slow.scm", slow), ("wild.scm", wild)]);
    let groups = |name| {
        let text = class.text(&format!("match {name}.scm builtin:random --games 8 --seed 1 --move-seconds 0.02"));
        text.matches(&format!("{name} forfeited")).count()
    };
    assert_eq!((groups("slow"), groups("wild")), (1, 2));
}
