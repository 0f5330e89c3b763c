//! The course's functions, by the specification and its rulings.

use crate::common::{PLAYERS, Run, evaluate, qubic, qubic_in};

/// X holds three of row 1 in plane 1, and O three of row 1 in plane 2. X is to move.
const THREE_EACH: &str = "(for-each XXXMarkMove '((1 1 1) (1 1 2) (1 2 1) (1 2 2) (1 3 1) (1 3 2)))";

#[track_caller]
fn assert_gives(code: &str, expected: &str) {
    assert_eq!(evaluate(&format!("{THREE_EACH} {code}")).clean_output().trim_end(), expected);
}

#[test]
fn legal_means_on_the_cube_and_empty() {
    assert_gives("(list (XXXLegalMoveP '(4 4 4)) (XXXLegalMoveP 4 4 4) (XXXLegalMoveP 1 1 1))", "(#t #t #f)");
    assert_gives(
        "(ormap XXXLegalMoveP `((0 1 1) (1 5 1) (2 2) (2 2 2 2) (2 2 . 2) (2.0 2 2) (a b c) 7 () \"s\" ,car))",
        "#f",
    );
    assert_gives("(XXXMarkMove '(1 4 1)) (XXXLegalMoveP '(1 4 2)) (XXXMarkMove '(1 4 2))", "(1 4 1)\n#t\n(1 4 2)");
}

#[test]
fn will_win_takes_every_spelling_of_a_marker_or_none() {
    assert_gives(
        "(for/list ([m '(X x \"X\" \"x\" 1 O o \"O\" 2)]) (XXXWillWinP '(1 4 1) m))",
        "(#t #t #t #t #t #f #f #f #f)",
    );
    assert_gives("(list (XXXWillWinP 1 4 2 'O) (XXXWillWinP 1 4 2) (XXXWillWinP '(1 4 1)))", "(#t #f #t)");
    evaluate("(XXXWillWinP '(1 1 1) 'Z)").failed_saying(&["XXXWillWinP: Z is not a marker"]);
}

#[test]
fn win_is_false_on_an_empty_cell_and_will_win_on_a_filled_one() {
    assert_gives("(XXXWinP '(1 4 1)) (XXXMakeMove) (XXXWinP 1 4 1) (XXXWillWinP '(1 4 1) 'X)", "#f\n(1 4 1)\n#t\n#f");
}

#[test]
fn a_refused_move_names_its_cause_and_changes_nothing() {
    let calls =
        "(XXXMarkMove '(1 1 1)) (XXXMarkMove '(0 1 1)) (length XXXGame) (XXXMakeMove) (XXXMakeMove) (length XXXGame)";
    let run = Run::of(qubic().write_stdin(format!("{THREE_EACH} {calls}")));
    assert_eq!(run.output, "6\n(1 4 1)\n7\n");
    run.failed_saying(&["(1 1 1) is taken by X", "(0 1 1) is not on the cube", "X has won"]);
}

#[test]
fn the_game_is_data_that_can_be_put_back() {
    assert_gives(
        "(define saved (~s XXXGame)) (undo) (set! XXXGame (read (open-input-string saved))) (XXXMakeMove)",
        "(1 3 2)\n(1 4 1)",
    );
    evaluate("(set! XXXGame 5) (XXXShowGame)").failed_saying(&["expected a game", "given 5"]);
}

#[test]
fn the_drawing_has_row_1_at_the_bottom_and_marks_the_last_move_and_the_line() {
    let expected = "
       |   plane 1    |   plane 2    |   plane 3    |   plane 4    |
row 4  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |
row 3  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |
row 2  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |  .  .  .  .  |
row 1  |  X  X  X  .  |  O  O (O) .  |  .  .  .  .  |  .  .  .  .  |
column |  1  2  3  4  |  1  2  3  4  |  1  2  3  4  |  1  2  3  4  |
Last move: O at (1 3 2). X to move.
#t";
    assert_gives("(newline) (XXXShowGame)", expected);
    let won = evaluate(&format!("{THREE_EACH} (XXXMakeMove) (XXXShowGame)")).clean_output();
    assert!(won.contains("| [X][X][X][X] |") && won.contains("X wins"), "{won}");
}

#[test]
fn a_copy_has_its_own_game() {
    assert_gives(
        "(define-player JEJ) (JEJMarkMove '(1 1 1)) (map length (list JEJGame XXXGame)) (undo 'JEJ)",
        "(1 1 1)\n(1 6)\n(1 1 1)",
    );
}

#[test]
fn a_students_own_game_is_neither_misread_nor_silently_replaced() {
    qubic_in(PLAYERS, &["run", "reference.scm", "-e", "(hint 'ABC)"])
        .failed_saying(&["ABCStartGame has not been called"]);
    let errors = qubic_in(PLAYERS, &["run", "reference.scm", "-e", "(define-player REF)"]).errors;
    assert!(errors.contains("warning: this replaces the REFGame and 8 more definitions of reference.scm"), "{errors}");
}

#[test]
fn a_students_names_cannot_break_the_prelude() {
    let names =
        "car length first last help choose-move marker-at legal-move? would-win? checked-move display let begin if map";
    let definitions: String = names.split(' ').map(|name| format!("(define ({name}) 0)")).collect();
    assert_gives(
        &format!("{definitions} (define-player JEJ) (JEJLegalMoveP 1 1 1) (XXXWillWinP 1 4 1) (hint) (XXXMakeMove)"),
        "#t\n#t\n(1 4 1) wins: it completes a line.\n(1 4 1)\n(1 4 1)",
    );
}

#[test]
fn the_primitives_agree_on_lines_and_threats() {
    assert_gives(
        "(map length (list (cube-lines) (cube-lines '(1 1 1)) (board-lines 5) (board-lines 5 13)))",
        "(76 7 12 4)",
    );
    assert_gives("(list (move->cell '(2 3 2)) (cell->move 23) (threats XXXGame 'O))", "(23 (2 3 2) ((1 4 2)))");
    assert_gives("(list (solve-game XXXGame) (forcing-sequence XXXGame))", "((win (1 4 1)) ((1 4 1)))");
}

#[test]
fn analyze_rates_each_cell_and_spells_out_the_win() {
    let analysis = evaluate(&format!("{THREE_EACH} (analyze)")).clean_output();
    assert!(analysis.contains("row 1  |  X  X  X  +  |") && analysis.contains("row 4  |  -  -  -  -  |"), "{analysis}");
    assert!(analysis.ends_with("X wins by force:\n  X (1 4 1) completes a line.\n"), "{analysis}");
    evaluate("(undo)").failed_saying(&["no move has been made"]);
}

#[test]
fn the_prelude_runs_as_a_file_of_the_users() {
    let arguments = ["run", "../prelude.scm", "-e", THREE_EACH, "-e", "(XXXWinP (XXXMakeMove))"];
    let run = qubic_in(PLAYERS, &arguments);
    assert_eq!((run.status, run.output.as_str()), (Some(0), "#t\n"));
}

#[test]
fn separate_numbers_and_a_marker_are_told_apart_on_every_board() {
    for (game, moves, calls) in [
        ("connect4", "(4 5 4 5 4 5)", "(4) (4 1) (4 O) (5 2) (5)"),
        ("3x3", "((1 1) (2 1) (1 2) (2 2))", "(1 3) (1 3 1) ((1 3) O) (2 3 2) (2 3)"),
    ] {
        let code = format!("(for-each XXXMarkMove '{moves}) (for/list ([call '({calls})]) (apply XXXWillWinP call))");
        assert_eq!(Run::of(qubic().args(["run", "--game", game, "-e", &code])).clean_output(), "(#t #t #f #t #f)\n");
    }
}

/// A list that shares nothing with an earlier one is read from its start, so a copy is the naive twin.
#[test]
fn lists_that_share_tails_give_what_their_copies_do() {
    let code = "
        (define (answers game move)
          (with-handlers ([exn:fail? (const 'refused)])
            (list (side-to-move game) (free-moves game) (marker-at game move) (holds-line? game move)
                  (threats game 'X) (winning-line game))))
        (define (pick items) (list-ref items (random (length items))))
        (define moves (free-moves '()))
        (define games (make-vector 6 '()))
        (define seen
          (for/list ([step 1500])
            (let* ([index (random 6)]
                   [game (vector-ref games (if (= (random 20) 0) (random 6) index))]
                   [move (pick moves)]
                   [next (if (= (random 12) 0) (list-tail game (random (+ 1 (length game)))) (cons move game))]
                   [given (answers next move)])
              (unless (eq? given 'refused) (vector-set! games index next))
              (list next move given))))
        (for/and ([entry seen]) (equal? (answers (map values (first entry)) (second entry)) (third entry)))
        (for/or ([entry seen]) (eq? (third entry) 'refused))
        (for/or ([entry seen]) (and (pair? (third entry)) (pair? (last (third entry)))))";
    for game in ["3x3x3", "connect4", "3x3x3,gravity"] {
        let run = Run::of(qubic().args(["run", "--seed", "1", "--game", game, "-e", code]));
        assert_eq!(run.clean_output(), "#t\n#t\n#t\n", "{game}");
    }
}
