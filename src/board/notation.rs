//! Moves as programs and people write them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Board, Cell, Coordinates, Game};

/// A move as it is written. It may be of the wrong form for the game, or lie off the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Move {
    /// A column, such as `4`.
    Number(i64),
    /// Coordinates, such as `(2 3 1)`.
    List(Vec<i64>),
}

/// The form that a game's moves have. Under gravity the height is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Notation {
    /// A number, on a flat board with gravity.
    Column,
    /// `(row column)`, on a flat board without gravity or a solid one with it.
    RowColumn,
    /// `(row column plane)`, on a solid board without gravity.
    RowColumnPlane,
}

/// Why a written move cannot be played. It displays as what follows the move in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum BadMove {
    /// It is not in this notation, which is the game's.
    #[error("is not {}", .0.description())]
    Malformed(Notation),
    /// One of its numbers is out of range.
    #[error("is off the board")]
    OffBoard,
    /// Its cell holds a marker.
    #[error("is taken")]
    Taken,
    /// On a flat board with gravity, every row of its column is taken.
    #[error("is a full column")]
    FullColumn,
    /// On a solid board with gravity, its place is taken in every plane.
    #[error("is full in every plane")]
    FullPillar,
}

impl Notation {
    /// What each number of a move stands for.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Notation::Column => &["column"],
            Notation::RowColumn => &["row", "column"],
            Notation::RowColumnPlane => &["row", "column", "plane"],
        }
    }

    fn description(self) -> &'static str {
        match self {
            Notation::Column => "a column number",
            Notation::RowColumn => "a list of a row and a column",
            Notation::RowColumnPlane => "a list of a row, a column and a plane",
        }
    }

    /// The move to these coordinates, which need not be on a board.
    pub(crate) fn write(self, Coordinates { row, column, plane }: Coordinates) -> Move {
        match self {
            Notation::Column => Move::Number(column),
            Notation::RowColumn => Move::List(vec![row, column]),
            Notation::RowColumnPlane => Move::List(vec![row, column, plane]),
        }
    }

    /// The move that has one number in each of its parts.
    pub(crate) fn write_each(self, number: i64) -> Move {
        self.write(Coordinates { row: number, column: number, plane: number })
    }

    /// Where a move points, with 1 for each part that it leaves out.
    fn read(self, written: &Move) -> Option<Coordinates> {
        match (self, written) {
            (Notation::Column, &Move::Number(column)) => Some(Coordinates { row: 1, column, plane: 1 }),
            _ => self.read_list(written.numbers()),
        }
    }

    fn read_list(self, numbers: &[i64]) -> Option<Coordinates> {
        match (self, numbers) {
            (Notation::RowColumn, &[row, column]) => Some(Coordinates { row, column, plane: 1 }),
            (Notation::RowColumnPlane, &[row, column, plane]) => Some(Coordinates { row, column, plane }),
            _ => None,
        }
    }
}

impl Move {
    /// The move that takes a cell.
    pub fn to(game: Game, cell: Cell) -> Move {
        game.notation().write(game.coordinates(cell))
    }

    /// What a person typed: `2 3 1`, `2,3,1` and `'(2 3 1)` are all the same move.
    pub fn typed(text: &str) -> Option<Move> {
        let words = text.split(|character: char| character.is_whitespace() || ",'()[]\u{feff}".contains(character));
        let words = words.filter(|word| !word.is_empty());
        let numbers: Vec<i64> = words.map(str::parse).collect::<Result<_, _>>().ok()?;
        Some(if let [number] = numbers[..] { Move::Number(number) } else { Move::List(numbers) })
    }

    /// Its numbers, in the order in which they are written.
    pub fn numbers(&self) -> &[i64] {
        match self {
            Move::Number(number) => std::slice::from_ref(number),
            Move::List(numbers) => numbers,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Number(number) => number.fmt(f),
            Move::List(numbers) => write!(f, "({})", numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")),
        }
    }
}

impl Game {
    /// How its moves are written.
    pub fn notation(self) -> Notation {
        match (self.is_flat(), self.has_gravity()) {
            (true, true) => Notation::Column,
            (true, false) | (false, true) => Notation::RowColumn,
            (false, false) => Notation::RowColumnPlane,
        }
    }

    /// A move in each notation that a person may use, the number first.
    pub(crate) fn spell(self, cell: Cell) -> String {
        match Move::to(self, cell) {
            Move::Number(column) => column.to_string(),
            list => format!("{cell} {list}"),
        }
    }

    /// The cell that a move takes on the empty board.
    pub fn target(self, written: &Move) -> Result<Cell, BadMove> {
        let at = self.notation().read(written).ok_or(BadMove::Malformed(self.notation()))?;
        self.cell_at(at).ok_or(BadMove::OffBoard)
    }

    /// The same for a list of these numbers.
    #[inline(always)]
    pub(crate) fn target_of_list(self, numbers: &[i64]) -> Option<Cell> {
        self.cell_at(self.notation().read_list(numbers)?)
    }
}

impl Board {
    /// Like `cell_of`, for a person, who may also give a cell's number where a move is a list.
    pub(crate) fn cell_meant_by(&self, written: &Move) -> Result<Cell, BadMove> {
        match *written {
            Move::Number(number) if self.game().notation() != Notation::Column => {
                self.cell_of(&Move::to(self.game(), self.game().cell(number).ok_or(BadMove::OffBoard)?))
            }
            _ => self.cell_of(written),
        }
    }

    /// The free cell that a move takes, whether or not the game is over.
    pub fn cell_of(&self, written: &Move) -> Result<Cell, BadMove> {
        let game = self.game();
        match game.stack(game.target(written)?).find(|&cell| self.marker(cell).is_none()) {
            Some(cell) => Ok(cell),
            None if !game.has_gravity() => Err(BadMove::Taken),
            None if game.is_flat() => Err(BadMove::FullColumn),
            None => Err(BadMove::FullPillar),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_legal_move_leads_back_to_its_cell_until_the_game_ends() {
        for game in ["qubic", "connect4", "4x5", "3x4x5,gravity"].map(|name| name.parse().unwrap()) {
            let mut board = Board::new(game);
            while let Some(last) = board.legal_moves().last() {
                let retyped = |cell| Move::typed(&Move::to(game, cell).to_string()).unwrap();
                assert!(board.legal_moves().all(|cell| board.cell_of(&retyped(cell)) == Ok(cell)), "{game}");
                board.play(last).unwrap();
            }
        }
    }

    #[test]
    fn a_refused_move_says_why() {
        for (name, written, why) in [
            ("connect4", Move::Number(1), "is a full column"),
            ("connect4", Move::Number(8), "is off the board"),
            ("connect4", Move::List(vec![2]), "is not a column number"),
            ("3x3", Move::List(vec![1, 1]), "is taken"),
            ("3x3", Move::List(vec![1, 2, 1]), "is not a list of a row and a column"),
            ("3x3x3,gravity", Move::List(vec![1, 1]), "is full in every plane"),
            ("qubic", Move::Number(2), "is not a list of a row, a column and a plane"),
        ] {
            let game: Game = name.parse().unwrap();
            let board = Board::from_moves(game, game.stack(game.cell(1).unwrap())).unwrap();
            assert_eq!(board.cell_of(&written).unwrap_err().to_string(), why);
        }
    }
}
