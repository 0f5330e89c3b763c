//! Games, moves and markers as Scheme has them.

use crate::board::{Cell, Coordinates, Line, Position, Shape, Side};
use crate::host::{Fault, FromValue, List, Outcome, Symbol, Value};

const CUBE: Shape = Shape::Cube;

/// A cell as the list `(row column plane)`.
#[derive(Clone, Copy)]
pub struct Move(pub Cell);

impl FromValue<'_> for Move {
    const EXPECTED: &'static str = "a move (row column plane), each from 1 to 4";

    fn from_value(value: &Value) -> Option<Move> {
        let [row, column, plane] = <[&Value; 3]>::try_from(List::from_value(value)?.0).ok()?.map(Value::as_integer);
        CUBE.cell_at(Coordinates { row: row?, column: column?, plane: plane? }).map(Move)
    }
}

impl From<Move> for Value {
    fn from(Move(cell): Move) -> Value {
        let Coordinates { row, column, plane } = CUBE.coordinates(cell);
        Value::list([row, column, plane])
    }
}

pub fn moves(cells: impl IntoIterator<Item = Cell>) -> Value {
    Value::list(cells.into_iter().map(Move).collect::<Vec<_>>())
}

impl FromValue<'_> for Side {
    const EXPECTED: &'static str = "a marker, 'X or 'O";

    fn from_value(value: &Value) -> Option<Side> {
        let name = Symbol::from_value(value).map(|symbol| symbol.0.to_owned()).or_else(|| String::from_value(value));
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

/// A list of moves, the latest first. Unlike a [`Position`] it may go on after a win, as the course's games do.
pub struct Game {
    cells: Vec<Cell>,
    markers: [Option<Side>; 64],
}

impl FromValue<'_> for Game {
    const EXPECTED: &'static str = "a game, which is a list of different moves";

    fn from_value(value: &Value) -> Option<Game> {
        let mut game = Game { cells: Vec::new(), markers: [None; 64] };
        for item in List::from_value(value)?.0.into_iter().rev() {
            let (Move(cell), side) = (Move::from_value(item)?, game.turn());
            game.markers[cell.index()].replace(side).is_none().then(|| game.cells.push(cell))?;
        }
        Some(game)
    }
}

impl Game {
    pub fn turn(&self) -> Side {
        if self.cells.len().is_multiple_of(2) { Side::X } else { Side::O }
    }

    pub fn marker(&self, cell: Cell) -> Option<Side> {
        self.markers[cell.index()]
    }

    pub fn free_cells(&self) -> impl Iterator<Item = Cell> {
        CUBE.cells().filter(|&cell| self.marker(cell).is_none())
    }

    /// Whether `side` holds the other three cells of a line through this one.
    pub fn completes_line(&self, cell: Cell, side: Side) -> bool {
        CUBE.lines()
            .through(cell)
            .any(|line| line.iter().all(|&other| other == cell || self.marker(other) == Some(side)))
    }

    /// The line that was completed first.
    pub fn winning_line(&self) -> Option<&'static Line> {
        match self.up_to_the_end().outcome()? {
            crate::board::Outcome::Win { line, .. } => Some(line),
            crate::board::Outcome::Draw => None,
        }
    }

    /// The position for the engine, or why there is nothing left to play.
    pub fn unfinished(&self) -> Outcome<Position> {
        let position = self.up_to_the_end();
        match position.outcome().map(crate::board::Outcome::winner) {
            None => Ok(position),
            Some(Some(winner)) => Err(Fault::plain(format!("the game is over: {winner} has won"))),
            Some(None) => Err(Fault::plain("the game is over: the cube is full")),
        }
    }

    fn up_to_the_end(&self) -> Position {
        let mut position = Position::new(CUBE);
        self.cells.iter().try_for_each(|&cell| position.play(cell)).ok();
        position
    }
}
