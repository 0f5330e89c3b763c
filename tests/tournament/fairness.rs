//! A result depends on the two programs and the seed alone, and a forfeit's calls lead to it.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::class::{Class, assert_has, each, erratic, named, player, steady};

under_both_runtimes!(
    memory_that_earlier_games_left_costs_no_later_one,
    most_of_the_memory_limit_can_be_used_in_every_game,
    a_form_that_fails_by_chance_costs_only_those_games,
    a_form_that_is_left_out_is_named_in_the_forfeit,
    the_calls_lead_to_a_prelude_function_being_undefined,
    a_player_that_times_itself_reads_cpu_time,
    a_dry_run_warns_of_a_first_move_that_is_no_move,
);

fn forfeits(results: &Value) -> Vec<&Value> {
    results["games"].as_array().unwrap().iter().map(|game| &game["fault"]).filter(|fault| !fault.is_null()).collect()
}

/// The last error that a forfeit's calls give at the prompt.
fn pasted(class: &Class, fault: &Value) -> String {
    let calls = Vec::from_iter(fault["calls"].as_array().unwrap().iter().map(|call| call.as_str().unwrap()));
    let output = assert_cmd::Command::from_std(class.command("")).write_stdin(calls.join("\n")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    errors.lines().rev().find_map(|line| line.strip_prefix("error: ")).unwrap_or_default().into()
}

fn memory_that_earlier_games_left_costs_no_later_one(runtime: &str) {
    // Steel frees no cycle, and Racket no module. Together the games leave more than the system allows a worker.
    let hoard = "(define ABTree (vector 0 (make-vector 1500000 0))) (vector-set! ABTree 0 ABTree)";
    let class = Class::of(&[("cycle.rkt", format!("#lang racket/base\n{}{hoard}", player("(ABMarkMove 1)")))]);
    let games = if runtime == "steel" { 56 } else { 12 };
    let play = format!("match cycle.rkt builtin:blocker --game 3x3,gravity --games {games} --jobs 1 --seed 2");
    let results = class.json(&format!("{play} --memory-mb 32 --runtime {runtime}"));
    assert!(
        forfeits(&results).iter().all(|fault| fault["message"] == "ABMakeMove's move 1 is a full column"),
        "{results}"
    );
}

fn most_of_the_memory_limit_can_be_used_in_every_game(runtime: &str) {
    // About 100 MB, as a pair takes 64 bytes under Steel and 16 under Racket.
    let pairs = if runtime == "steel" { 1_600_000 } else { 6_400_000 };
    let table =
        format!("(define ABTable (let grow ((n 0) (all '())) (if (< n {pairs}) (grow (+ n 1) (cons n all)) all)))");
    let class = Class::of(&[("large.scm", steady() + &table)]);
    let results =
        class.json(&format!("match large.scm builtin:blocker --jobs 1 --memory-mb 128 --seed 1 --runtime {runtime}"));
    assert_eq!(each(&results["games"], "reason"), json!(["line", "line"]), "{results}");
    assert_eq!(results["entrants"][0]["slips"], json!([]));
}

fn a_form_that_fails_by_chance_costs_only_those_games(runtime: &str) {
    let chancy = "(define ABFirst 'none) (set! ABFirst (list-ref '(0 1) (random 4)))\n";
    let class = Class::of(&[
        ("sets.scm", format!("{chancy}{}", player("(ABPlay (+ ABFirst 0))"))),
        (
            "defines.scm",
            steady().replace("(define (ABMakeMove) (ABPlay 0))", "")
                + "(define ABMakeMove (list-ref (list (lambda () (ABPlay 0))) (random 2)))",
        ),
    ]);
    for (name, flags) in [("sets", ""), ("sets", "--strict"), ("defines", "")] {
        let results =
            class.json(&format!("match {name}.scm builtin:random --games 8 --seed 1 --runtime {runtime} {flags}"));
        assert_has(named(&results["entrants"], name)["slips"][0]["message"].as_str().unwrap(), "fails with some seeds");
        let lost = forfeits(&results);
        assert!((1..8).contains(&lost.len()), "{results}");
        assert!(lost.iter().all(|fault| fault.to_string().contains("list-ref")), "{results}");
    }
}

fn a_form_that_is_left_out_is_named_in_the_forfeit(runtime: &str) {
    let setup = "(define ABTable 'none)\n(let ((until (+ (current-process-milliseconds) 2300)))
        (let wait () (if (< (current-process-milliseconds) until) (wait) (set! ABTable 0))))\n";
    let class = Class::of(&[("slow.scm", format!("{setup}{}", player("(ABPlay (+ ABTable 0))")))]);
    let play = format!("match slow.scm builtin:random --games 1 --runtime {runtime}");
    let fault = &class.json(&play)["games"][0]["fault"];
    assert_has(&fault["notes"].to_string(), "the form on line 2 was left out: took more than 2 s");
    assert_has(&fault["notes"].to_string(), "--move-seconds");
    assert_eq!(pasted(&class, fault), "+: expected a number, given none");
    assert_eq!(class.json(&format!("{play} --move-seconds 600"))["games"][0]["fault"], Value::Null);
}

fn the_calls_lead_to_a_prelude_function_being_undefined(runtime: &str) {
    let class = Class::of(&[("a.scm", player("(XXXLegalMoveP '(1 1 1))"))]);
    let results = class.json(&format!("match builtin:random a.scm --games 1 --runtime {runtime}"));
    assert_eq!(pasted(&class, &results["games"][0]["fault"]), "XXXLegalMoveP is not defined");
}

fn a_player_that_times_itself_reads_cpu_time(runtime: &str) {
    let napping = "(let ((start (current-process-milliseconds))) (sleep 1) (error (if (< (- (current-process-milliseconds) start) 800) \"cpu\" \"wall\")))";
    let class = Class::of(&[("timed.scm", player(napping))]);
    let results = class.json(&format!("match timed.scm builtin:random --games 1 --runtime {runtime}"));
    assert_eq!(results["games"][0]["fault"]["message"], "cpu");
}

fn a_dry_run_warns_of_a_first_move_that_is_no_move(runtime: &str) {
    let class = Class::of(&[
        ("fine.scm", player("(ABMarkMove 1)")),
        ("opening.scm", player("(ABMarkMove (car ABGame))")),
        ("void.scm", player("(set! ABGame (cons 1 ABGame))")),
    ]);
    let text = class.text(&format!("tournament . --game connect4 --dry-run --runtime {runtime}"));
    assert_has(&text, "Warnings: likely to forfeit\nopening: a trial game fails: car");
    assert_has(&text, "void: in a trial, ABMakeMove's first move #<void> is not");
}

#[test]
fn the_calls_lead_to_the_fault_however_the_file_was_loaded() {
    let failing = player("(error \"drew\" (random 1000000))");
    for (text, flags) in [
        (format!("(define x (random 9)) (begin (random 9) (car 0)) {failing}"), ""),
        (format!("(exit)\n{failing}"), ""),
        (format!("(define answer (read))\n{failing}"), ""),
        (format!("#lang racket\n(require rackunit)\n{failing}(check-true (< (random 9) 9))"), ""),
        (failing + "(define (ABShowGame) (random 9) (display 1))", "--watch"),
    ] {
        let class = Class::of(&[("a.scm", text.clone())]);
        let results = class.json(&format!("match builtin:random a.scm --games 1 --seed 1 {flags}"));
        let fault = &results["games"][0]["fault"];
        assert_eq!(pasted(&class, fault), fault["message"].as_str().unwrap(), "{text}");
    }
}

#[test]
fn the_calls_find_a_program_and_its_helper_in_a_download() {
    let files = [
        ("doejane_11_501_game.scm", format!("(load \"lists.scm\")\n{}", player("(ABHelp)"))),
        ("doejane_11_502_lists-2.scm", "(define (ABHelp) (error \"drew\" (random 1000000)))".into()),
        ("roerich_12_503_game.scm", steady()),
    ];
    let class = Class::of(&[]);
    files.iter().for_each(|(name, text)| class.write(&format!("unpacked/{name}"), text));
    let mut zip = ZipWriter::new(File::create(class.path("download.zip")).unwrap());
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for download in ["unpacked", "download.zip"] {
        let results = class.json(&format!("tournament {download} builtin:random --exclude 12 --seed 1"));
        let fault = &results["games"][0]["fault"];
        assert_has(fault["message"].as_str().unwrap(), "drew");
        assert_eq!(pasted(&class, fault), fault["message"].as_str().unwrap(), "{fault}");
    }
}

#[test]
#[ignore = "needs Racket"]
fn a_lang_file_is_one_module_as_in_racket() {
    let module = |forms: &str| format!("#lang racket\n{}{forms}", player("(ABPlay (ABFrom))"));
    let advanced = "#lang htdp/asl
        (define-struct spot (n))
        (define ABGame empty)
        (define (ABStartGame) (set! ABGame empty))
        (define (ABMarkMove move) (begin (set! ABGame (cons move ABGame)) move))
        (define (ABCell spot) (list (+ 1 (quotient (spot-n spot) 16)) (+ 1 (remainder (spot-n spot) 4)) 2))
        (define (ABTry move) (if (member move ABGame) (ABMakeMove) (ABMarkMove move)))
        (define (ABMakeMove) (ABTry (if (< (length ABGame) 8) (ABCell (make-spot (random 64))) (build-list 3 (lambda (n) (+ 1 (random 4)))))))";
    let class = Class::of(&[
        ("advanced.rkt", advanced.into()),
        ("macro.rkt", module("(define (ABFrom) (zero)) (define-syntax-rule (zero) 0)")),
        (
            "requires.rkt",
            module("(require racket/base racket/list) (define (ABFrom) (first (shuffle (range (random 1 64)))))"),
        ),
        ("struct.rkt", module("(define (ABFrom) (match (pos 0 1) [(pos a b) b])) (struct pos (r c))\n(car 0)")),
    ]);
    let [steel, racket] =
        ["steel", "racket"].map(|runtime| class.json(&format!("tournament . --seed 5 --runtime {runtime}")));
    assert_eq!(steel["games"], racket["games"]);
    assert_eq!(each(&racket["standings"], "forfeits"), json!([0, 0, 0, 0]));
    assert_eq!(each(&named(&racket["entrants"], "struct")["slips"], "line"), json!([11]));
    class.write("unbound.rkt", format!("#lang racket\n{}(define (unused) (nowhere))", erratic()));
    let refused = class.json("match unbound.rkt builtin:random --runtime racket --dry-run");
    assert_has(refused["excluded"][0]["reason"].as_str().unwrap(), "nowhere: unbound identifier");
}
