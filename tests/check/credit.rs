//! What a faulty function earns.

use super::*;

fn score(text: &str, game: &str) -> f64 {
    verdict_on(text, &["--game", game]).score
}

#[test]
fn missing_one_line_of_76_costs_little() {
    // It spoils WinP and WillWinP, which are worth 25 points.
    let score = score(&edited(&program("reference.scm"), " (1 -1 -1)", ""), "qubic");
    assert!((99.0..100.0).contains(&score), "{score}");
}

#[test]
fn a_constant_answer_earns_nothing() {
    for answer in ["#t", "#f"] {
        let text = format!(
            "(define ABGame '())
            (define (ABStartGame) (begin (set! ABGame '()) (display 1) #t))
            (define (ABMarkMove move) (begin (set! ABGame (cons move ABGame)) move))
            (define (ABShowGame) (begin (display 1) #t)) (define (ABMakeMove) (ABMarkMove 4))
            (define (ABLegalMoveP move) {answer}) (define (ABWinP move) {answer})
            (define (ABWillWinP move who) {answer})"
        );
        // StartGame, MarkMove, and the restrictions for the three functions that do anything.
        assert_eq!(score(&text, "connect4"), 31.4, "{answer}");
    }
}

#[test]
fn a_slip_costs_a_quarter_and_a_move_that_is_not_marked_a_half() {
    let text = edited(&program("connect4.scm"), "(display \"Drop everything!\")", "");
    assert_eq!(score(&edited(&text, "(CFMarkMove (or", "(values (or"), "connect4"), 100.0 - 2.5 - 7.5);
}
