//! Correct programs get no behaviour finding, whatever their style.

use super::*;

const CORRECT: [&str; 7] =
    ["reference.scm", "blocker.scm", "flat.scm", "vectors.rkt", "history.scm", "connect4.scm", "structs.rkt"];

#[track_caller]
fn assert_clean(text: &str, flags: &[&str]) {
    let verdict = verdict_on(text, flags);
    assert!(verdict.behaviour().is_empty(), "{flags:?}: {:#?}", verdict.behaviour());
}

#[test]
fn the_reference_player_gets_full_marks_and_no_finding() {
    let verdict = verdict_on(&program("reference.scm"), &[]);
    assert!(verdict.findings.is_empty() && verdict.student.is_none(), "{verdict:#?}");
    assert_eq!((&*verdict.file, verdict.prefix.as_deref(), verdict.score), ("entry.scm", Some("REF"), 100.0));
}

#[test]
fn other_styles_are_clean() {
    for (seed, name) in CORRECT.iter().enumerate().skip(1) {
        assert_clean(&program(name), &["--game", game_of(name), "--seed", &seed.to_string()]);
    }
}

#[test]
#[ignore = "needs Racket"]
fn every_style_is_clean_under_racket() {
    for name in CORRECT {
        assert_clean(&program(name), &["--game", game_of(name), "--runtime", "racket"]);
    }
}

#[test]
fn a_player_may_keep_notes_in_its_state_and_draw_lots_for_who_starts() {
    let text = edited(&program("structs.rkt"), "(grid heights turn)", "(grid heights turn plan)");
    let text = edited(&text, r"(make-vector 7 0) #\R)", r"(make-vector 7 0) (if (zero? (random 2)) #\R #\Y) '())");
    let text = edited(&text, r#"(printf "Game ~a\n" STGamesPlayed)"#, "");
    let text = edited(&text, "  (STMarkMove (car", "  (set-STgame-plan! STGame open) (STMarkMove (car");
    assert_clean(&text, &["--game", "connect4"]);
}

#[test]
fn a_state_inside_a_closure_and_a_running_score_are_no_faults() {
    let text = program("connect4.scm").replace("CFGame", "(CFGame)").replace("(set! (CFGame) ", "(CFKeep ");
    let keeper = "(define CFGame #f) (define CFWins 0) (define (CFKeep game) (set! CFGame (lambda () game)))";
    let text = edited(&text, "(define (CFGame) '())", keeper);
    let text = edited(&text, "    column))", "(if (CFWinP column) (set! CFWins (+ CFWins 1))) column))");
    assert_clean(
        &edited(&text, "(define (CFShowGame)", "(define (CFShowGame) (display CFWins)"),
        &["--game", "connect4"],
    );
}

#[test]
fn markers_that_cannot_be_worked_out_are_asked_for_and_then_used() {
    let secret = "(define (CFWillWInP column who)
      (CFWinsP (+ (CFHeight column) 1) column (list (substring (car who) 2 3)))) (define (CFUnused column)";
    let text = edited(&program("connect4.scm"), "(define (CFWillWInP column)", secret);
    let verdict = verdict_on(&text, &["--game", "connect4"]);
    let [finding] = verdict.behaviour()[..] else { panic!("{verdict:#?}") };
    assert!(finding.severity == "unchecked" && finding.message.contains("--markers"), "{finding:#?}");
    assert_eq!(verdict.score, 90.0);
    assert_clean(&text, &["--game", "connect4", "--markers", r#"("--r"),("--b")"#]);
}

#[test]
fn markers_are_found_though_the_empty_cell_s_value_makes_will_win_run_away() {
    let counting = "(define (H-Who cell moves)
        (cond ((null? moves) '-) ((equal? cell (car moves)) (if (odd? (length moves)) 'X 'O)) (else (H-Who cell (cdr moves)))))
      (define (H-Run cell step who)
        (let ((next (map + cell step))) (if (eq? (H-Who next H-Game) who) (+ 1 (H-Run next step who)) 0)))
      (define (H-Wins? move who)
        (for*/or ((a '(0 1)) (b '(-1 0 1)) (c '(-1 0 1)) #:unless (= a b c 0))
          (= 3 (+ (H-Run move (list a b c) who) (H-Run move (map - (list a b c)) who)))))
      (define (H-WillWinP move who) (H-Wins? move who))
      (define (H-Unused move)";
    let text = edited(&program("history.scm"), "(define (H-WillWinP move)", counting);
    let flags = ["--only", "WillWinP", "--move-seconds", "1"];
    assert_eq!(verdict_on(&text, &flags).score, 10.0);
    let verdict = verdict_on(&edited(&text, "(= 3 (+", "(= 9 (+"), &flags);
    assert!(verdict.behaviour().iter().any(|finding| finding.message.contains("misses all 76")), "{verdict:#?}");
}

#[test]
fn markers_may_stand_for_the_side_to_move_and_the_other() {
    let relative = "(define (CFWillWInP column who)
      (CFWinsP (+ (CFHeight column) 1) column (if (eq? who 'me) (car CFGame) (CFOther (car CFGame)))))
      (define (CFUnused column)";
    let text = edited(&program("connect4.scm"), "(define (CFWillWInP column)", relative);
    assert_clean(&text, &["--game", "connect4"]);
    assert_clean(&text, &["--game", "connect4", "--markers", "me,them"]);
}
