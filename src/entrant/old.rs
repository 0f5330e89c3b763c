//! The names that `check` has yet to move away from.

pub use super::WireValue as Value;
use super::*;
pub(crate) use crate::board::Game;
use crate::board::{Board, Cell, Position, Shape};
use crate::syntax::Diagnostic;

#[allow(non_upper_case_globals)]
impl Game {
    pub const Qubic: Game = Game::QUBIC;
    pub const Connect4: Game = Game::CONNECT_FOUR;

    pub fn shape(self) -> Shape {
        if self == Game::QUBIC { Shape::Cube } else { Shape::ConnectFour }
    }

    pub fn move_to(self, cell: Cell) -> Value {
        Value::move_to(self, cell)
    }

    pub fn cell_of(self, position: &Position, given: &Value) -> Result<Cell, String> {
        given.cell_on(&Board::from_moves(self, position.moves().iter().copied()).unwrap())
    }
}

impl Session {
    pub fn open(launcher: &Launcher, path: &std::path::Path) -> std::io::Result<Result<Session, Diagnostic>> {
        Session::load(launcher, &crate::cli::submissions::read(path))
    }
}
