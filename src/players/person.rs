//! What a person may type on their turn, in `match human` and in `play --cube`.

use super::advice::hint;
use super::analysis::Analysis;
use crate::board::{Board, Cell, Game, Move, Notation, Side};
use crate::engine::Budget;
use crate::terminal::{clipped, printable};

/// What a typed line comes to.
pub enum Response {
    Play(Cell),
    /// Take back the person's last move, and the reply to it.
    Undo,
    Quit,
    /// Show this, and ask again.
    Show(Analysis),
    /// Say this, and ask again.
    Say(String),
}

/// What may be typed, in a sentence.
pub fn instructions(game: Game) -> String {
    let cell = match game.notation() {
        Notation::Column => "a column".into(),
        notation => format!("a cell's number or its ({})", notation.parts().join(" ")),
    };
    format!("Enter {cell}, or hint, analyze, undo or quit.")
}

/// Answers a line typed in an unfinished game. The budget is for an analysis, and only a hint with a choice draws a `seed`.
///
/// `marker` is what the person's markers are called. In the console game that is X, whoever started.
pub fn respond(board: &Board, marker: Side, line: &str, budget: Budget, seed: impl FnOnce() -> u64) -> Response {
    let game = board.game();
    match line.trim().to_lowercase().as_str() {
        "" | "help" | "?" => Response::Say(instructions(game)),
        "hint" => Response::Say(hint_text(board, marker, seed)),
        "analyze" | "analyse" => Response::Show(Analysis::of(board, marker, budget, |cell| game.spell(cell))),
        "undo" if board.moves().len() < 2 => Response::Say("There is no move to undo.".into()),
        "undo" => Response::Undo,
        "quit" | "q" | "exit" | "resign" => Response::Quit,
        _ => respond_to_move(board, line),
    }
}

fn hint_text(board: &Board, marker: Side, seed: impl FnOnce() -> u64) -> String {
    let is_forced = [Side::X, Side::O].into_iter().any(|side| board.winning_moves(side).next().is_some());
    let hint = hint(board, if is_forced { 0 } else { seed() }, Budget::MOVE).expect("the game is not over");
    let noun = if board.game().notation() == Notation::Column { "column" } else { "cell" };
    format!("Try {noun} {}, which {}.", board.game().spell(hint.cell), hint.reason.text(!marker))
}

fn respond_to_move(board: &Board, line: &str) -> Response {
    let Some(written) = Move::typed(line).filter(|written| !written.numbers().is_empty()) else {
        let typed = printable(&clipped(line.trim(), 24));
        return Response::Say(format!("`{typed}` is no move. {}", instructions(board.game())));
    };
    match board.cell_meant_by(&written) {
        Ok(cell) => Response::Play(cell),
        Err(why) => Response::Say(format!("{} {why}.", clipped(&written.to_string(), 24))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(game: &str, moves: &[i64], marker: Side, line: &str) -> String {
        let board = Board::numbered(game, moves).unwrap();
        match respond(&board, marker, line, Budget::MOVE, || 0) {
            Response::Play(cell) => format!("play {cell}"),
            Response::Undo => "undo".into(),
            Response::Quit => "quit".into(),
            Response::Show(Analysis { text, .. }) | Response::Say(text) => text,
        }
    }

    #[test]
    fn each_line_gets_its_response() {
        for (game, moves, line, expected) in [
            ("qubic", &[1][..], "23", "play 23"),
            ("qubic", &[1], "'(2 3 2)", "play 23"),
            ("qubic", &[1], "65", "65 is off the board."),
            ("qubic", &[1], "2 3", "(2 3) is not a list of a row, a column and a plane."),
            ("qubic", &[1, 2], " Undo\r\n", "undo"),
            ("qubic", &[1], "resign", "quit"),
            ("connect4", &[1], "1", "play 8"),
            ("connect4", &[1], "8", "8 is off the board."),
            ("connect4", &[1], "\x1b[2J", "`\\u{1b}[2J` is no move. Enter a column, or hint, analyze, undo or quit."),
            ("connect4", &[1, 2, 8, 9, 15], "hint", "Try column 1, which blocks a line that X would complete next."),
        ] {
            assert_eq!(answer(game, moves, Side::O, line), expected);
        }
    }

    #[test]
    fn advice_calls_the_sides_as_the_person_does() {
        let hint = "Try cell 4 (1 4 1), which blocks a line that O would complete next.";
        assert_eq!(answer("qubic", &[1, 17, 2, 18, 3], Side::X, "hint"), hint);
        assert!(answer("3x3", &[1, 4, 2, 5, 9], Side::X, "analyze").ends_with("X 6 (2 3) completes a line."));
    }
}
