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

/// A person's turn in an unfinished game.
pub struct Turn<'a> {
    pub board: &'a Board,
    /// What the person's markers are called. In the console game that is X, whoever started.
    pub marker: Side,
}

/// What may be typed, in a sentence.
pub fn instructions(game: Game) -> String {
    let cell = match game.notation() {
        Notation::Column => "a column".into(),
        notation => format!("a cell's number or its ({})", notation.parts().join(" ")),
    };
    format!("Enter {cell}, or hint, analyze, undo or quit.")
}

impl Turn<'_> {
    /// The budget is for an analysis. Only a hint that has a choice to make draws a `seed`.
    pub fn respond(&self, line: &str, budget: Budget, seed: impl FnOnce() -> u64) -> Response {
        let (board, game) = (self.board, self.board.game());
        match line.trim().to_lowercase().as_str() {
            "" | "help" | "?" => Response::Say(instructions(game)),
            "hint" => Response::Say(self.hint(seed)),
            "analyze" | "analyse" => Response::Show(Analysis::of(board, self.marker, budget, |cell| game.spell(cell))),
            "undo" if board.moves().len() < 2 => Response::Say("There is no move to undo.".into()),
            "undo" => Response::Undo,
            "quit" | "q" | "exit" | "resign" => Response::Quit,
            _ => self.cell(line).map_or_else(Response::Say, Response::Play),
        }
    }

    fn hint(&self, seed: impl FnOnce() -> u64) -> String {
        let board = self.board;
        let is_forced = [Side::X, Side::O].into_iter().any(|side| board.winning_moves(side).next().is_some());
        let hint = hint(board, if is_forced { 0 } else { seed() }, Budget::MOVE).expect("the game is not over");
        let noun = if board.game().notation() == Notation::Column { "column" } else { "cell" };
        format!("Try {noun} {}, which {}.", board.game().spell(hint.cell), hint.purpose.against(!self.marker))
    }

    fn cell(&self, line: &str) -> Result<Cell, String> {
        let game = self.board.game();
        let written = Move::typed(line).filter(|written| !written.numbers().is_empty());
        let written = written
            .ok_or_else(|| format!("`{}` is no move. {}", printable(&clipped(line.trim(), 24)), instructions(game)))?;
        self.board.cell_meant_by(&written).map_err(|why| format!("{} {why}.", clipped(&written.to_string(), 24)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(game: &str, moves: &[i64], marker: Side, line: &str) -> String {
        let board = Board::numbered(game, moves).unwrap();
        match (Turn { board: &board, marker }).respond(line, Budget::MOVE, || 0) {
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
            ("qubic", &[1], "1", "1 is taken."),
            ("qubic", &[1], "65", "65 is off the board."),
            ("qubic", &[1], "2 3", "(2 3) is not a list of a row, a column and a plane."),
            ("qubic", &[1], "undo", "There is no move to undo."),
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
