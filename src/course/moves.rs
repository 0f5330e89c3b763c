//! Games, moves and markers as Scheme has them.

use crate::board::{Board, Cell, Game, Line, Move, Outcome, Side};
use crate::host::{Exception, Fallible, FromValue, List, Value};

/// The prelude plays only this game.
const GAME: Game = Game::QUBIC;

/// A cell, written as the move that takes it.
#[derive(Clone, Copy)]
pub struct CubeMove(pub Cell);

impl FromValue<'_> for CubeMove {
    const EXPECTED: &'static str = "a move (row column plane), each from 1 to 4";

    fn from_value(value: &Value) -> Option<CubeMove> {
        let numbers = List::from_value(value)?.0.into_iter().map(Value::as_integer).collect::<Option<_>>()?;
        GAME.target(&Move::List(numbers)).ok().map(CubeMove)
    }
}

impl From<CubeMove> for Value {
    fn from(CubeMove(cell): CubeMove) -> Value {
        Value::list(Move::to(GAME, cell).numbers().iter().copied())
    }
}

pub fn moves(cells: impl IntoIterator<Item = Cell>) -> Value {
    Value::list(cells.into_iter().map(CubeMove).collect::<Vec<_>>())
}

impl FromValue<'_> for Side {
    const EXPECTED: &'static str = "a marker, 'X or 'O";

    fn from_value(value: &Value) -> Option<Side> {
        let name = value.as_symbol().map(str::to_owned).or_else(|| value.as_string());
        match (name.as_deref(), value.as_integer()) {
            (Some("X" | "x"), _) | (_, Some(1)) => Some(Side::X),
            (Some("O" | "o"), _) | (_, Some(2)) => Some(Side::O),
            _ => None,
        }
    }
}

impl From<Side> for Value {
    fn from(side: Side) -> Value {
        Value::symbol(&side.to_string())
    }
}

/// A game as the prelude keeps it: a list of moves, the latest first. Unlike a [`Board`] it may go on after a win.
pub struct MoveList {
    board: Board,
    later_moves: Vec<Cell>,
}

impl FromValue<'_> for MoveList {
    const EXPECTED: &'static str = "a game, which is a list of different moves";

    fn from_value(value: &Value) -> Option<MoveList> {
        let mut game = MoveList { board: Board::new(GAME), later_moves: Vec::new() };
        for item in List::from_value(value)?.0.into_iter().rev() {
            let CubeMove(cell) = CubeMove::from_value(item).filter(|at| game.marker(at.0).is_none())?;
            if game.board.play(cell).is_err() {
                game.later_moves.push(cell);
            }
        }
        Some(game)
    }
}

impl MoveList {
    pub fn turn(&self) -> Side {
        Side::of_move(self.board.moves().len() + self.later_moves.len())
    }

    pub fn marker(&self, cell: Cell) -> Option<Side> {
        match self.later_moves.iter().position(|&later| later == cell) {
            Some(index) => Some(Side::of_move(self.board.moves().len() + index)),
            None => self.board.marker(cell),
        }
    }

    pub fn free_cells(&self) -> impl Iterator<Item = Cell> {
        GAME.cells().filter(|&cell| self.marker(cell).is_none())
    }

    /// Whether `side` holds the other cells of a line through this one.
    pub fn completes_line(&self, cell: Cell, side: Side) -> bool {
        let is_held = |&other: &Cell| other == cell || self.marker(other) == Some(side);
        GAME.lines().through(cell).any(|line| line.iter().all(is_held))
    }

    /// The line that was completed first.
    pub fn winning_line(&self) -> Option<&'static Line> {
        if let Outcome::Win { line, .. } = self.board.outcome()? { Some(line) } else { None }
    }

    /// The position for the engine, or why there is nothing left to play.
    pub fn unfinished(&self) -> Fallible<&Board> {
        match self.board.outcome().map(Outcome::winner) {
            None => Ok(&self.board),
            Some(Some(winner)) => Err(Exception::plain(format!("the game is over: {winner} has won"))),
            Some(None) => Err(Exception::plain("the game is over: the cube is full")),
        }
    }
}
