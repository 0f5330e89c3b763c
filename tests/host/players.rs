//! The sample players, against the prelude and against Racket.

use crate::common::{PLAYERS, Run, evaluate, qubic, qubic_in, run_file, run_in_racket};

const REFERENCE: &str = include_str!("../../scheme/players/reference.scm");

/// Plays seeded games through one prefix's functions, and prints every predicate on every cell after each move.
/// It draws its own numbers, so that Racket plays the same games.
const SURVEY: &str = "
(define state 1)
(define (Draw n) (set! state (modulo (* state 48271) 2147483647)) (modulo state n))
(define (Cube low high)
  (let ((axis (build-list (+ (- high low) 1) (lambda (n) (+ n low)))))
    (apply append (map (lambda (r) (apply append (map (lambda (c) (map (lambda (p) (list r c p)) axis)) axis))) axis))))
(define (Show test moves) (for-each (lambda (move) (display (case (test move) ((#t) 1) ((#f) 0)))) moves) (newline))
(define (Play)
  (let* ((free (filter PPPLegalMoveP (Cube 1 4))) (move (PPPMarkMove (list-ref free (Draw (length free))))))
    (Show PPPLegalMoveP (Cube 0 5))
    (Show PPPWinP (Cube 1 4))
    (Show (lambda (move) (PPPWillWinP move 'X)) (Cube 1 4))
    (Show (lambda (move) (PPPWillWinP move 'O)) (Cube 1 4))
    (unless (or (PPPWinP move) (null? (cdr free))) (Play))))
(do ((game 0 (+ game 1))) ((= game 4)) (parameterize ((current-output-port (open-output-string))) (PPPStartGame)) (Play))";

fn survey(prefix: &str) -> String {
    SURVEY.replace("PPP", prefix)
}

#[test]
fn the_players_predicates_are_the_preludes() {
    let prelude = run_file(survey("XXX")).clean_output();
    assert!(prelude.lines().count() > 250);
    assert_eq!(run_file(format!("{REFERENCE}{}", survey("REF"))).clean_output(), prelude);
    assert_eq!(qubic_in(PLAYERS, &["run", "blocker.scm", "-e", &survey("BLK")]).clean_output(), prelude);
}

#[test]
#[ignore = "needs Racket"]
fn the_reference_in_racket_agrees_with_the_prelude() {
    assert_eq!(
        run_in_racket(&format!("{REFERENCE}{}", survey("REF"))).clean_output(),
        run_file(survey("XXX")).clean_output()
    );
}

#[test]
#[ignore = "needs Racket"]
fn every_player_and_the_skeleton_move_in_racket() {
    let read = |name| std::fs::read_to_string(format!("{PLAYERS}/{name}.scm")).unwrap();
    let skeleton = Run::of(qubic().args(["new", "XXX"])).clean_output();
    for (prefix, text) in
        [("REF", read("reference")), ("BLK", read("blocker")), ("RND", read("random")), ("XXX", skeleton)]
    {
        let calls = "(display (list (PPPStartGame) (length (PPPMakeMove)) (PPPShowGame)))".replace("PPP", prefix);
        assert!(run_in_racket(&(text + &calls)).clean_output().ends_with("(#t 3 #t)"), "{prefix}");
    }
}

#[test]
fn the_reference_wins_blocks_and_forks() {
    for (moves, reply) in [
        ("(1 1 1) (1 1 2) (1 2 1) (1 2 2) (1 3 1) (1 3 2)", "(1 4 1)"),
        ("(1 1 1) (1 1 2) (1 2 1) (1 2 2) (1 3 1)", "(1 4 1)"),
        ("(1 2 1) (2 1 4) (1 3 1) (3 4 3) (2 1 1) (4 2 2) (3 1 1) (2 4 2)", "(1 1 1)"),
    ] {
        let code = format!("(void (REFStartGame)) (for-each REFMarkMove '({moves})) (REFMakeMove)");
        assert_eq!(
            qubic_in(PLAYERS, &["run", "reference.scm", "-e", &code]).clean_output().lines().last(),
            Some(reply)
        );
    }
}

#[test]
fn the_prelude_beats_each_player_when_it_starts() {
    for (file, prefix) in [("reference", "REF"), ("blocker", "BLK"), ("random", "RND")] {
        let game = "(void (PPPStartGame))
            (let play () (let ([move (XXXMakeMove)])
              (if (XXXWinP move) 'won (begin (PPPMarkMove move) (XXXMarkMove (PPPMakeMove)) (play)))))";
        let code = format!("(load {:?}) {}", format!("{PLAYERS}/{file}.scm"), game.replace("PPP", prefix));
        assert!(evaluate(&code).clean_output().ends_with("won\n"));
    }
}

#[test]
fn the_tournament_script_plays_a_game_to_its_end() {
    let output = qubic_in(PLAYERS, &["run", "--seed", "1", "../tournament.scm"]).clean_output();
    assert!(output.ends_with("REF wins.\n"), "{output}");
}
