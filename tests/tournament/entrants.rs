//! Who can play, and with what slips.

use serde_json::json;

use crate::class::{Class, MAKE_MOVE_LINE, assert_has, each, erratic, named, player, steady};

under_both_runtimes!(
    slips_are_tolerated_and_change_no_game,
    slips_forfeit_when_strict,
    a_file_that_cannot_play_is_listed_and_the_rest_go_on,
    files_of_the_own_folder_can_be_required_and_start_afresh,
    a_helper_that_is_missing_is_named_wherever_it_is_asked_for,
    state_that_set_never_touches_is_not_taken_for_an_unmarked_move,
    connect_four_is_refereed_by_columns,
);

fn slipping() -> Class {
    Class::of(&[
        ("case.scm", steady().replace("ABMakeMove", "abMakemove")),
        ("exits.scm", format!("(exit)\n(car '())\n{}", steady())),
        ("plain.scm", steady().replace("AB", "")),
        ("unmarked.scm", player("(ABFreeFrom 0)")),
        ("waits.scm", steady() + "(let ask () (display \"Your move: \") (if (pair? (read)) 'done (ask)))"),
    ])
}

fn slips_are_tolerated_and_change_no_game(runtime: &str) {
    let results = slipping().json(&format!("tournament . --runtime {runtime}"));
    let slips = |name, field| each(&named(&results["entrants"], name)["slips"], field);
    let kinds = ["case", "exits", "plain", "unmarked", "waits"].map(|name| slips(name, "kind"));
    assert_eq!(json!(kinds), json!([["case"], ["load", "load"], [], ["unmarked"], ["load"]]));
    assert_eq!(json!([slips("exits", "line"), slips("waits", "line")]), json!([[1, 2], [MAKE_MOVE_LINE + 1]]));
    // Taking the cells in turn, the first player completes column 1 of plane 1 with the 13th move.
    for game in results["games"].as_array().unwrap() {
        assert_eq!(
            json!([game["winner"], game["reason"], game["moves"][12]]),
            json!([game["first"], "line", [4, 1, 1]])
        );
    }
    assert_eq!(each(&results["standings"], "points"), json!([4.0, 4.0, 4.0, 4.0, 4.0]));
}

fn slips_forfeit_when_strict(runtime: &str) {
    let results = slipping().json(&format!("tournament . --strict --runtime {runtime}"));
    let against_plain = results["games"].as_array().unwrap().iter().filter(|game| game["first"] == "plain");
    let endings: Vec<_> = against_plain.map(|game| json!([game["fault"]["entrant"], game["reason"]])).collect();
    assert_eq!(
        json!(endings),
        json!([["case", "error"], ["exits", "exit"], ["unmarked", "illegal"], ["waits", "time"]])
    );
    assert_eq!(named(&results["standings"], "plain")["wins"], 8);
}

fn a_file_that_cannot_play_is_listed_and_the_rest_go_on(runtime: &str) {
    let class = Class::of(&[
        ("a/game.scm", steady()),
        ("b/game.rkt", format!("#lang racket\n(provide ABMakeMove)\n{}", erratic())),
        ("b/game.rkt~", steady()),
        ("__MACOSX/a/._game.scm", "\0\u{5}".into()),
        ("essay.scm", "%PDF-1.7".into()),
        ("half.ss", steady().replace("ABMakeMove", "ABChoose")),
        ("open.scm", player("(ABPlay 0")),
        ("syntax.scm", player("(let (x) 1)")),
    ]);
    let results = class.json(&format!("tournament . --runtime {runtime}"));
    assert_eq!(each(&results["games"], "first"), json!(["a/game", "b/game"]));
    assert_eq!(each(&results["excluded"], "name"), json!(["essay", "half", "open", "syntax"]));
    let reasons =
        [("essay", "a PDF"), ("half", "not define ABMakeMove"), ("open", "open.scm:8"), ("syntax", "syntax.scm:8")];
    for (name, reason) in reasons {
        assert_has(named(&results["excluded"], name)["reason"].as_str().unwrap(), reason);
    }
}

fn files_of_the_own_folder_can_be_required_and_start_afresh(runtime: &str) {
    let counter =
        "#lang racket\n(provide next!)\n(define n -1)\n(define (next!) (set! n (+ n 1)) (remainder (* 5 n) 64))";
    let class = Class::of(&[
        ("a/modular.rkt", format!("#lang racket\n(require \"lib/counter.rkt\")\n{}", player("(ABPlay (next!))"))),
        ("a/lib/counter.rkt", counter.into()),
        ("b/loading.scm", "(load \"rest.txt\")".into()),
        ("b/rest.txt", format!("(define turns 0)\n{}(car 'test)", player("(set! turns (+ turns 1)) (ABPlay turns)"))),
    ]);
    let results = class.json(&format!("match a/modular.rkt b/loading.scm --games 4 --jobs 1 --runtime {runtime}"));
    assert_eq!(each(&results["games"], "reason"), json!(["line", "line", "line", "line"]));
    let moves = each(&results["games"], "moves");
    assert_eq!([&moves[0], &moves[1]], [&moves[2], &moves[3]]);
    assert_eq!(json!([moves[0][0], moves[0][1], moves[0][2]]), json!([[1, 1, 1], [1, 2, 1], [2, 2, 1]]));
}

fn a_helper_that_is_missing_is_named_wherever_it_is_asked_for(runtime: &str) {
    for (text, name) in [
        (format!("(load \"lists.scm\")\n{}", steady()), "lists.scm"),
        (format!("(include \"lists.scm\")\n{}", steady()), "lists.scm"),
        (format!("(require \"lib/lists.ss\")\n{}", steady()), "lib/lists.ss"),
        (format!("#lang racket\n(require \"lists.rkt\")\n{}", steady()), "lists.rkt"),
        (player("(load \"lists.scm\")"), "lists.scm"),
    ] {
        let class = Class::of(&[("class/a.scm", text)]);
        let results = class.json(&format!("tournament class builtin:random builtin:blocker --runtime {runtime}"));
        let results = results.to_string();
        assert_has(&results, &format!("cannot load {name}: it is missing from the submission"));
        assert!(!results.contains("an entrant may"), "{results}");
    }
}

fn state_that_set_never_touches_is_not_taken_for_an_unmarked_move(runtime: &str) {
    let boxed = "(define moves (make-vector 1 0))
        (define (StartGame) (vector-set! moves 0 0))
        (define (MarkMove move) (vector-set! moves 0 (+ 1 (vector-ref moves 0))) move)
        (define (MakeMove) (MarkMove (list (+ 1 (quotient (vector-ref moves 0) 4)) (+ 1 (remainder (vector-ref moves 0) 4)) 1)))";
    let class = Class::of(&[("boxed.scm", boxed.into())]);
    let results = class.json(&format!("match boxed.scm boxed.scm --strict --runtime {runtime}"));
    assert_eq!(each(&results["games"], "winner"), json!(["boxed", "boxed (2)"]));
    assert_eq!(each(&results["games"], "reason"), json!(["line", "line"]));
}

fn connect_four_is_refereed_by_columns(runtime: &str) {
    let class = Class::of(&[("left.scm", player("(ABMarkMove 1)")), ("right.scm", player("(ABMarkMove 7)"))]);
    let play = |sides| class.json(&format!("match {sides} --game connect4 --runtime {runtime}"));
    assert_eq!(play("left.scm right.scm")["games"][0]["moves"], json!([1, 7, 1, 7, 1, 7, 1]));
    assert_eq!(play("left.scm left.scm")["games"][0]["fault"]["message"], "ABMakeMove's move 1 is a full column");
    assert_eq!(each(&play("builtin:random builtin:blocker")["games"], "fault"), json!([null, null]));
}

#[test]
fn a_dry_run_shows_entrants_slips_and_exclusions_and_writes_nothing() {
    let class = Class::of(&[("lazy.scm", player("(ABFreeFrom 0)")), ("empty.scm", String::new())]);
    let text = class.text("tournament . builtin:random --dry-run --out results");
    for part in ["2, who would play 2 games", "lazy: ABMakeMove does not mark its move", "empty: it does not define"] {
        assert_has(&text, part);
    }
    assert!(!class.path("results").exists());
}

#[test]
#[ignore = "needs Racket"]
fn both_runtimes_play_the_same_games_from_the_same_seed() {
    let shuffling = player("(ABPlay (if (< (random) 0.5) (random 10 60) (first (shuffle (range 64)))))");
    let class = Class::of(&[
        ("steady.scm", steady()),
        ("erratic.scm", erratic()),
        ("strings.scm", player(r#"(ABPlay (if (eq? (ABMarker) "X") 7 0))"#) + r#"(define (ABMarker) "X")"#),
        ("bare-null.scm", steady().replace("'()", "()")),
        ("reference.scm", include_str!("../../scheme/players/reference.scm").into()),
        ("blocker.scm", include_str!("../../scheme/players/blocker.scm").into()),
        ("own-seed.scm", erratic() + "(random-seed 2147483647)"),
        ("shuffling.rkt", format!("#lang racket\n{shuffling}")),
        ("shadowing.rkt", format!("#lang racket\n{}(define (last x) 9)", player("(ABPlay (last '(1 2)))"))),
    ]);
    let [steel, racket] =
        ["steel", "racket"].map(|runtime| class.json(&format!("tournament . --seed 5 --runtime {runtime}")));
    assert_eq!(steel["games"], racket["games"]);
    assert_eq!(each(&steel["standings"], "forfeits"), json!(vec![0; 9]));
}

#[test]
fn a_racket_that_does_not_work_is_named_as_the_cause() {
    let class = Class::of(&[("a.scm", steady())]);
    // A Racket that is installed cannot be hidden, so another program comes before it.
    let racket = class.path("racket").with_extension(std::env::consts::EXE_EXTENSION);
    std::fs::copy(env!("CARGO_BIN_EXE_qubic"), racket).unwrap();
    let output = class.command("match a.scm a.scm --runtime racket").env("PATH", class.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("`racket` cannot run") || errors.contains("cannot run `racket`"), "{errors}");
}
