//! Games, moves and markers as Scheme has them.

use super::assignment::{Assignment, notation};
use crate::board::{Board, Cell, Coordinates, Game, Line, Move, Outcome, Side};
use crate::host::{Exception, Fallible, FromValue, List, Value};

pub fn game_played() -> Game {
    Assignment::current().game
}

pub fn as_move(value: &Value) -> Option<Move> {
    let list = || List::from_value(value)?.0.into_iter().map(Value::as_integer).collect::<Option<_>>().map(Move::List);
    value.as_integer().map(Move::Number).or_else(list)
}

/// The cell that a move takes on the empty board.
pub fn target(value: &Value) -> Fallible<Cell> {
    let game = game_played();
    let cell = as_move(value).and_then(|written| game.target(&written).ok());
    cell.ok_or_else(|| Exception::expected(&format!("a move, which is {}", notation(game)), value))
}

pub fn move_to(cell: Cell) -> Value {
    match Move::to(game_played(), cell) {
        Move::Number(column) => column.into(),
        Move::List(numbers) => Value::list(numbers),
    }
}

pub fn moves(cells: impl IntoIterator<Item = Cell>) -> Value {
    Value::list(cells.into_iter().map(move_to).collect::<Vec<_>>())
}

/// A line as the coordinates of its cells. Those are its moves, unless markers drop.
pub fn places(line: &Line) -> Value {
    let game = game_played();
    Value::list(line.iter().map(|&cell| {
        let Coordinates { row, column, plane } = game.coordinates(cell);
        Value::list([row, column, plane][..game.sizes().len()].to_vec())
    }))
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
    pub board: Board,
    later_moves: Vec<Cell>,
}

impl FromValue<'_> for MoveList {
    const EXPECTED: &'static str = "a game, which is a list of different moves";

    fn from_value(value: &Value) -> Option<MoveList> {
        let rules = game_played();
        let mut game = MoveList { board: Board::new(rules), later_moves: Vec::new() };
        for item in List::from_value(value)?.0.into_iter().rev() {
            let cell = game.landing(rules.target(&as_move(item)?).ok()?)?;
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

    pub fn last(&self) -> Option<Cell> {
        self.later_moves.last().or(self.board.moves().last()).copied()
    }

    pub fn marker(&self, cell: Cell) -> Option<Side> {
        match self.later_moves.iter().position(|&later| later == cell) {
            Some(index) => Some(Side::of_move(self.board.moves().len() + index)),
            None => self.board.marker(cell),
        }
    }

    /// The cell that the move to `target` would fill, if it has room.
    pub fn landing(&self, target: Cell) -> Option<Cell> {
        self.board.game().stack(target).find(|&cell| self.marker(cell).is_none())
    }

    /// The cell that the latest move to `target` filled, with its marker.
    pub fn top(&self, target: Cell) -> Option<(Cell, Side)> {
        self.board.game().stack(target).map_while(|cell| Some((cell, self.marker(cell)?))).last()
    }

    /// Those that a move would fill.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> {
        let game = self.board.game();
        game.cells().take(game.cells_per_level()).filter_map(|target| self.landing(target))
    }

    /// Whether `side` holds the other cells of a line through this one.
    pub fn completes_line(&self, cell: Cell, side: Side) -> bool {
        let is_held = |&other: &Cell| other == cell || self.marker(other) == Some(side);
        self.board.game().lines().through(cell).any(|line| line.iter().all(is_held))
    }

    /// The line that was completed first, and by whom.
    pub fn win(&self) -> Option<(Side, &'static Line)> {
        if let Outcome::Win { side, line } = self.board.outcome()? { Some((side, line)) } else { None }
    }
}

/// The position for a search, or why there is nothing left to play.
pub fn unfinished(board: &Board) -> Fallible<&Board> {
    match board.outcome().map(Outcome::winner) {
        None => Ok(board),
        Some(Some(winner)) => Err(Exception::plain(format!("the game is over: {winner} has won"))),
        Some(None) => Err(Exception::plain(Assignment::current().word("the game is over: the {board} is full", ""))),
    }
}

/// The console's game on the cube, whatever the assignment's is: a list of cell numbers, the latest first.
pub struct CubeGame(pub Board);

impl FromValue<'_> for CubeGame {
    const EXPECTED: &'static str = "the cells of a game on the cube";

    fn from_value(value: &Value) -> Option<CubeGame> {
        let numbers: Option<Vec<_>> = List::from_value(value)?.0.into_iter().rev().map(usize::from_value).collect();
        Board::from_numbers(Game::QUBIC, &numbers?).map(CubeGame)
    }
}
