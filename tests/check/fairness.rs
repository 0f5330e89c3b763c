//! What the default settings do not charge, and what they leave to the instructor.

use super::*;

fn connect_four(old: &str, new: &str) -> Verdict {
    verdict_on(&edited(&program("connect4.scm"), old, new), &["--game", "connect4"])
}

#[test]
fn a_value_that_make_move_only_passes_on_is_charged_once() {
    assert_eq!(connect_four("column)))\n    column))", "column)))))").score, 100.0 - 15.0 / 4.0);
}

#[test]
fn restrictions_earn_nothing_where_nothing_is_written() {
    assert_eq!(verdict_on("(define ABGame 0) (define (ABStartGame) (display 1) #t)", &[]).score, 0.0);
}

#[test]
fn what_only_racket_has_awaits_the_instructor() {
    for (code, awaited) in [
        ("(regexp-match? \"a\" \"b\") (CFAny 4)", Some("15 points await")),
        ("(send 1 2) (CFAny 4)", Some("15 points await")),
        ("(CFUndefined)", None),
    ] {
        let verdict = connect_four("(CFAny 4)", &format!("(and {code})"));
        let severities = Vec::from_iter(verdict.behaviour().iter().map(|finding| finding.severity.as_str()));
        assert_eq!(severities, [if awaited.is_some() { "unchecked" } else { "error" }], "{verdict:#?}");
        assert_eq!(verdict.doubt.as_deref().map(|doubt| &doubt[..15]), awaited);
    }
    let verdict = verdict_on("#lang typed/racket\n(define (ABStartGame) #t)", &[]);
    assert!(verdict.doubt.unwrap().starts_with("100 points await"));
}

#[test]
#[ignore = "needs Racket"]
fn under_racket_a_contract_is_checked_and_the_use_of_a_file_awaits_the_instructor() {
    let flags = ["--only", "StartGame", "--runtime", "racket"];
    let text = "#lang racket\n(define ABGame '()) (define (ABMarkMove move) (set! ABGame (cons move ABGame)) move)
        (define/contract (ABStartGame) (-> boolean?) (set! ABGame '()) (display 1) #t)";
    assert_eq!(verdict_on(text, &flags).score, 10.0);
    let reads = text.replace("(display 1)", "(display (file->string \"/etc/greeting\"))");
    assert!(verdict_on(&reads, &flags).doubt.is_some());
}

#[test]
fn a_sample_awaits_the_instructor_under_any_prefix_but_not_as_an_opponent() {
    let sample = program("reference.scm").replace("REF", "QZ").replace("ChooseMove", "Think");
    assert!(verdict_on(&sample, &["--only", "StartGame"]).doubt.unwrap().contains("reference.scm"));
    let own = program("flat.scm") + &program("reference.scm");
    assert_eq!(verdict_on(&own, &["--only", "StartGame"]).doubt, None);
}

#[test]
fn a_program_for_another_board_is_told_so_first() {
    let only_plays = "(define ABGame '()) (define (ABStartGame) (set! ABGame '()) #t)
        (define (ABMarkMove move) (set! ABGame (cons move ABGame)) move)
        (define (ABMakeMove) (ABMarkMove (list (+ 1 (random 5)) (+ 1 (random 5)))))";
    for (text, game, other) in [
        (only_plays.into(), "qubic", "5x5"),
        (program("connect4.scm"), "qubic", "connect4"),
        (program("flat.scm"), "5x5", "qubic"),
    ] {
        let first = verdict_on(&text, &["--game", game, "--move-seconds", "1"]).findings.swap_remove(0).message;
        assert!(first.starts_with(&format!("This looks like a program for {other},")), "{first}");
    }
    let takes_any_length = edited(&program("history.scm"), "(cons (car moves) (H-Alternate (cddr moves)))", "moves");
    for slip in [connect_four("(<= column 7) (<", "(< column 7) (<"), verdict_on(&takes_any_length, &[])] {
        assert!(slip.findings.iter().all(|finding| finding.rule != "game"), "{slip:#?}");
    }
}

#[test]
fn repeats_in_one_function_and_of_one_undefined_name_are_one_finding() {
    let more =
        "(define (CFMore)\n(let ((a (CFNo)))\n(let* ((b (CFNo))) b)))\n(define (CFLast) (CFNo))\n(define (CFShowGame)";
    let verdict = connect_four("(define (CFShowGame)", more);
    let count = |word| verdict.findings.iter().filter(|finding| finding.message.contains(word)).count();
    assert_eq!([count("makes variables"), count("CFNo")], [1, 1]);
}
