//! Games, moves and markers as Scheme has them.

use std::rc::Rc;

use super::assignment::notation;
use super::drawing::place;
use super::primitives::{self, MoveList};
use super::state::State;
use crate::board::{Board, Cell, Game, Line, Move, Side};
use crate::host::{Exception, Fallible, FromValue, List, Value};

#[inline(always)]
pub fn game_played() -> Game {
    State::with(|state| state.assignment.game)
}

/// The cell that a value takes on the empty board, if it is a move. A search comes here often, so it makes no `Move`.
#[inline(always)]
pub fn as_target(game: Game, value: &Value) -> Option<Cell> {
    if let Some(column) = value.as_integer() {
        return game.target(&Move::Number(column)).ok();
    }
    let (row, rest) = value.as_pair()?;
    let (column, rest) = rest.as_pair()?;
    let (row, column) = (row.as_integer()?, column.as_integer()?);
    match rest.as_pair() {
        None if rest.is_null() => game.target_of_list(&[row, column]),
        Some((plane, rest)) if rest.is_null() => game.target_of_list(&[row, column, plane.as_integer()?]),
        _ => None,
    }
}

#[inline(always)]
pub fn target(game: Game, value: &Value) -> Fallible<Cell> {
    as_target(game, value).ok_or_else(|| Exception::expected(&format!("a move, which is {}", notation(game)), value))
}

pub fn move_to(cell: Cell) -> Value {
    State::with(|state| state.move_to(cell))
}

pub fn moves(cells: impl IntoIterator<Item = Cell, IntoIter: DoubleEndedIterator>) -> Value {
    State::with(|state| Value::list(cells.into_iter().map(|cell| state.move_to(cell))))
}

/// A line as the coordinates of its cells.
pub fn places(game: Game, line: &Line) -> Value {
    Value::list(line.iter().map(|&cell| Value::list(place(game, cell))))
}

impl FromValue<'_> for Side {
    const EXPECTED: &'static str = "a marker, 'X or 'O";

    #[inline]
    fn from_value(value: &Value) -> Option<Side> {
        if let Some(name) = value.as_symbol() {
            primitives::marker(name)
        } else if let Some(number) = value.as_integer() {
            primitives::marker(&number.to_string())
        } else {
            primitives::marker(&value.as_string()?)
        }
    }
}

impl From<Side> for Value {
    #[inline(always)]
    fn from(side: Side) -> Value {
        State::with(|state| state.marker(side))
    }
}

impl FromValue<'_> for Rc<MoveList> {
    const EXPECTED: &'static str = "a game, which is a list of different moves";

    #[inline(always)]
    fn from_value(value: &Value) -> Option<Rc<MoveList>> {
        State::with(|state| state.recent_games.borrow_mut().read(value))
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
