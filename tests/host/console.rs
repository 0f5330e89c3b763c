//! `qubic play` and its steps.

use crate::common::{Run, evaluate, qubic};

fn play(arguments: &[&str], input: &str) -> String {
    Run::of(qubic().args(["play", "--seed", "1"]).args(arguments).write_stdin(input)).clean_output()
}

fn replies(transcript: &str) -> Vec<&str> {
    transcript.lines().filter_map(|line| line.strip_prefix("Computer takes cell ")?.strip_suffix('.')).collect()
}

#[test]
fn it_welcomes_asks_and_leaves_on_no() {
    let transcript = play(&[], "\nn\n");
    assert!(
        transcript.starts_with("Hello and welcome to the Tic-Tac-Toe Comp 208 challenge: Player against Computer.\n")
    );
    assert!(
        transcript.contains(" 21 | 22 | 23 | 24 | 25\n") && transcript.ends_with("Start? (y/n): \nGoodbye.\n"),
        "{transcript}"
    );
}

#[test]
fn each_ending_is_announced() {
    for (moves, ending) in [
        ("1\n9\n7\n4\n8", "Congratulations. Player wins."),
        ("2\n4\n6\n8", "Computer wins."),
        ("5\n2\n4\n3\n9", "It's a tie."),
    ] {
        let transcript = play(&["--size", "3"], &format!(" Yes \n{moves}\n"));
        assert_eq!(transcript.lines().last(), Some(ending), "{transcript}");
    }
}

#[test]
fn each_kind_of_bad_answer_has_its_own_warning_and_the_game_goes_on() {
    let bad = ["five", "2.5", "", "99999999999999999999", "10", "5"];
    let transcript = play(&["--size", "3"], &format!("y\n5\n{}\n2\n", bad.join("\n")));
    let mut warnings: Vec<_> =
        transcript.split("occupy: \n").skip(2).take(bad.len()).map(|reply| reply.lines().next().unwrap()).collect();
    warnings.sort_unstable();
    warnings.dedup();
    assert_eq!(warnings.len(), bad.len(), "{transcript}");
    assert_eq!(replies(&transcript), replies(&play(&["--size", "3"], "y\n5\n2\n")));
    let sizes = play(&[], "2\n31\n-4\nbig\n7/2\n4\nmaybe\nn\n");
    assert_eq!((sizes.matches("Board size").count(), sizes.matches("Start?").count()), (6, 2), "{sizes}");
}

#[test]
fn hint_undo_and_quit_work_at_the_move_prompt() {
    let transcript = play(&["--size", "3"], "y\nundo\n5\n2\nundo\n2\nHint\nquit\n7\n");
    assert!(
        transcript.contains("no move to undo")
            && transcript.contains("Try cell ")
            && transcript.ends_with("Goodbye.\n")
    );
    assert_eq!(replies(&transcript), ["1", "8", "8"]);
}

#[test]
fn the_computer_can_start_and_the_engine_then_wins_the_cube() {
    let every_cell: String = (1..=64).map(|cell| format!("{cell}\n")).collect();
    let transcript = play(&["--cube", "--level", "strong", "--second"], &format!("y\n{every_cell}"));
    assert!(transcript.contains("  5 |  6 |  7 |  8   21 | 22 | 23 | 24   37 |"), "{transcript}");
    assert!(
        transcript.contains("(y/n): \nComputer takes cell") && transcript.ends_with("Computer wins.\n"),
        "{transcript}"
    );
}

#[test]
fn the_cube_has_the_commands_and_marks_of_a_match() {
    let transcript = play(&["--cube", "--level", "random"], "y\n9\nundo\n1\n(1 2 1)\n2\n1,3,1\nanalyze\nhint\n4\n");
    for shown in ["(O)", "2 is taken.", "  X |  X |  X |  + ", "Try cell 4 (1 4 1), which wins", " [X]| [X]| [X]| [X]"]
    {
        assert!(transcript.contains(shown), "no {shown} in {transcript}");
    }
}

#[test]
fn columns_stay_aligned_at_every_size() {
    let output =
        evaluate("(for ([n (in-range 3 31)]) (displayBoard (markCell (makeBoard n) 2 'X)) (newline))").clean_output();
    let boards: Vec<_> = output.trim_end().split("\n\n").collect();
    assert_eq!(boards.len(), 28);
    for board in boards {
        assert!(board.lines().all(|line| line.len() == board.find('\n').unwrap()), "{board}");
    }
}

#[test]
fn smart_blocks_before_it_wins_and_strong_wins_first() {
    let code = "(define b (makeBoard 3 '((X X -) (O O -) (- - X)))) (smartComputerMove b) (strongComputerMove b)";
    assert_eq!(evaluate(code).clean_output(), "3\n6\n");
}

#[test]
fn the_steps_work_on_a_board_made_by_hand() {
    let code = "(define b (makeBoard 3 '(X X X O O 6 7 8 9))) (checkWinner b) (checkWinner (markCell b 9 'O)) (checkIfLegal 1 b)
        (sort (remove-duplicates (for/list ([i 99]) (computerMove b))) <)";
    let won = "Congratulations. Player wins.\n#t\n";
    assert_eq!(evaluate(code).clean_output(), format!("{won}{won}Cell 1 is already taken.\n#f\n(6 7 8 9)\n"));
    evaluate("(makeBoard 3 '(X))").failed_saying(&["expected 9 marks"]);
    evaluate("(displayBoard '(X))").failed_saying(&["displayBoard", "makeBoard"]);
}

/// `(Reply size marks)` gives the marks after the strong level's move. They are a list, so that positions can be compared.
const STRONG: &str = "
(define (Put marks cell mark) (list-set marks (- cell 1) mark))
(define (Free marks) (map add1 (indexes-of marks '-)))
(define (Holds? size marks mark cell)
  (for/or ([line (board-lines size cell)]) (andmap (lambda (cell) (eq? (list-ref marks (- cell 1)) mark)) line)))
(define (Reply size marks continue)
  (if (null? (Free marks))
      0
      (let* ([cell (strongComputerMove (makeBoard size marks))] [next (Put marks cell 'O)])
        (if (Holds? size next 'O cell) 0 (continue next)))))
(define (Move size marks cell continue)
  (let ([next (Put marks cell 'X)]) (if (Holds? size next 'X cell) 1 (Reply size next continue))))
(define (Either-start size continue)
  (let ([empty (make-list (* size size) '-)]) (list (continue empty) (Reply size empty continue))))";

#[test]
fn strong_loses_no_line_of_play_on_3x3_and_4x4() {
    let code = "(define (Losses size)
          (define seen (make-hash))
          (define (Open? marks) (for/or ([line (board-lines size)]) (not (memq 'O (map (lambda (c) (list-ref marks (- c 1))) line)))))
          (define (From marks)
            (hash-ref! seen marks (lambda () (if (Open? marks) (for/sum ([cell (Free marks)]) (Move size marks cell From)) 0))))
          (list (Either-start size From) (> (hash-count seen) 100)))
        (Losses 3) (Losses 4)";
    assert_eq!(evaluate(&format!("{STRONG} {code}")).clean_output(), "((0 0) #t)\n((0 0) #t)\n");
}

#[test]
fn strong_loses_no_seeded_game_against_a_forking_opponent_on_larger_boards() {
    // The opponent takes the cell whose open lines hold most of its marks, which favours the crossings.
    let code = "(define (Promise size marks cell)
          (for/sum ([line (board-lines size cell)])
            (let ([held (map (lambda (c) (list-ref marks (- c 1))) line)])
              (if (memq 'O held) 0 (expt 2 (length (indexes-of held 'X)))))))
        (define ((Forker size) marks)
          (if (null? (Free marks))
              0
              (Move size marks (argmax (lambda (cell) (+ (random 3) (Promise size marks cell))) (Free marks)) (Forker size))))
        (for*/sum ([size '(5 6 7 9)] [game 4]) (apply + (Either-start size (Forker size))))";
    assert_eq!(evaluate(&format!("{STRONG} {code}")).clean_output(), "0\n");
}
