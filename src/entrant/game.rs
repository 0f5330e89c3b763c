use serde::{Deserialize, Serialize};

use super::Value;
use crate::board::{Cell, Coordinates, Position, Shape};
use crate::terminal::clipped;

/// A version of the assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    /// 4×4×4 tic-tac-toe; a move is (row column plane)
    Qubic,
    /// Connect Four; a move is a column
    Connect4,
}

impl Game {
    pub fn shape(self) -> Shape {
        match self {
            Game::Qubic => Shape::Cube,
            Game::Connect4 => Shape::ConnectFour,
        }
    }

    /// The move that takes a cell, as entrants write it.
    pub fn move_to(self, cell: Cell) -> Value {
        let Coordinates { row, column, plane } = self.shape().coordinates(cell);
        match self {
            Game::Qubic => Value::List([row, column, plane].map(Value::Integer).into()),
            Game::Connect4 => Value::Integer(column),
        }
    }

    /// The cell that a move takes in a game that is not over, or why the move cannot be played.
    pub fn cell_of(self, position: &Position, given: &Value) -> Result<Cell, String> {
        let refuse = |why: &str| format!("{} {why}", clipped(&given.to_string(), 80));
        let at = self.coordinates(given).ok_or_else(|| refuse(self.expected()))?;
        let cell = self.shape().cell_at(at).ok_or_else(|| refuse("is off the board"))?;
        let taken = if self == Game::Qubic { "is taken" } else { "is a full column" };
        let reaches = |&free: &Cell| match self {
            Game::Qubic => free == cell,
            Game::Connect4 => self.shape().coordinates(free).column == at.column,
        };
        position.legal_moves().find(reaches).ok_or_else(|| refuse(taken))
    }

    fn coordinates(self, given: &Value) -> Option<Coordinates> {
        use Value::Integer;
        match (self, given) {
            (Game::Qubic, Value::List(parts)) => match parts[..] {
                [Integer(row), Integer(column), Integer(plane)] => Some(Coordinates { row, column, plane }),
                _ => None,
            },
            (Game::Connect4, &Integer(column)) => Some(Coordinates { row: 1, column, plane: 1 }),
            _ => None,
        }
    }

    fn expected(self) -> &'static str {
        match self {
            Game::Qubic => "is not a list of a row, a column and a plane",
            Game::Connect4 => "is not a column number",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_legal_move_leads_back_to_its_cell_until_the_game_ends() {
        for game in [Game::Qubic, Game::Connect4] {
            let mut position = Position::new(game.shape());
            while let Some(last) = position.legal_moves().last() {
                assert!(position.legal_moves().all(|cell| game.cell_of(&position, &game.move_to(cell)) == Ok(cell)));
                position.play(last).unwrap();
            }
        }
    }

    #[test]
    fn a_refused_move_is_quoted_with_its_fault() {
        let column = Shape::ConnectFour.cells().step_by(7);
        let position = Position::from_moves(Shape::ConnectFour, column).unwrap();
        let refusal = |given| Game::Connect4.cell_of(&position, &given).unwrap_err();
        assert_eq!(refusal(Value::Integer(1)), "1 is a full column");
        assert_eq!(refusal(Value::Integer(8)), "8 is off the board");
        assert_eq!(refusal(Value::Void), "#<void> is not a column number");
    }
}
