use serde::Serialize;

use crate::board::{Board, Cell, Outcome, Side};
use crate::report::replay::winning_line;

/// Cells are given by number. Side 0 is X.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Position {
    cells: Vec<usize>,
    legal: Vec<usize>,
    turn: usize,
    winner: Option<usize>,
    line: Vec<usize>,
}

impl Position {
    pub fn of(board: &Board) -> Position {
        Position {
            cells: Cell::numbers(board.moves()),
            legal: board.legal_moves().map(|cell| cell.number()).collect(),
            turn: board.turn().index(),
            winner: board.outcome().and_then(Outcome::winner).map(Side::index),
            line: winning_line(board),
        }
    }
}
