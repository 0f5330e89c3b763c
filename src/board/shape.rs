use std::ops::RangeInclusive;

use super::{Cell, Coordinates, Game, LineTable};

/// The side length of a flat square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SquareSize(usize);

impl SquareSize {
    /// The sizes on offer.
    pub const RANGE: RangeInclusive<usize> = 3..=30;

    /// The size, if it is in [`SquareSize::RANGE`].
    pub fn new(size: usize) -> Option<SquareSize> {
        Self::RANGE.contains(&size).then_some(SquareSize(size))
    }
}

/// A kind of board, with its rule for winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// N×N, won by N in a line.
    Square(SquareSize),
    /// 4×4×4, won by four in a line.
    Cube,
    /// 6 rows by 7 columns, won by four in a line. Markers drop towards row 1.
    ConnectFour,
}

impl Shape {
    /// The general description, which has all the rules.
    pub(crate) fn game(self) -> Game {
        match self {
            Shape::Square(SquareSize(size)) => {
                Game { rows: size, columns: size, planes: 1, line_length: size, gravity: false }
            }
            Shape::Cube => Game::QUBIC,
            Shape::ConnectFour => Game::CONNECT_FOUR,
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.game().rows()
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.game().columns()
    }

    /// The number of planes.
    pub fn planes(self) -> usize {
        self.game().planes()
    }

    /// How many markers in a line win.
    pub fn line_length(self) -> usize {
        self.game().line_length()
    }

    /// The number of cells.
    pub fn cell_count(self) -> usize {
        self.game().cell_count()
    }

    /// Every cell, in order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        self.game().cells()
    }

    /// The cell with this number, counted from 1, if the board has one.
    pub fn cell(self, number: i64) -> Option<Cell> {
        self.game().cell(number)
    }

    /// The cell at these coordinates, if they are on the board.
    pub fn cell_at(self, at: Coordinates) -> Option<Cell> {
        self.game().cell_at(at)
    }

    /// Where a cell lies.
    pub fn coordinates(self, cell: Cell) -> Coordinates {
        self.game().coordinates(cell)
    }

    /// The winning lines, computed on first use.
    pub fn lines(self) -> &'static LineTable {
        self.game().lines()
    }
}
