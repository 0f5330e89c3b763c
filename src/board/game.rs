use std::ops::RangeInclusive;

use super::{Cell, Coordinates};

const SIZES: RangeInclusive<usize> = 2..=30;
const MAX_CELLS: usize = 1_000;
/// With shorter lines the first player wins before the second can do anything.
const MIN_LINE_LENGTH: usize = 3;

/// The rules of one game: the board's sizes, how many in a line win, and whether markers drop.
///
/// ```
/// use qubic::board::{Coordinates, Game};
///
/// let game: Game = "5x8,line=4".parse()?;
/// assert_eq!(game.lines().all().len(), 61);
/// assert_eq!(game.cell_at(Coordinates { row: 2, column: 3, plane: 1 }), game.cell(11));
/// # Ok::<(), qubic::board::NoSuchGame>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    rows: usize,
    columns: usize,
    planes: usize,
    line_length: usize,
    gravity: bool,
}

/// Why a name, or a set of sizes, is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSuchGame {
    /// It has neither a known name nor two or three sizes.
    #[error("expected qubic, connect4, or two or three sizes, as in 5x5, 3x3x3, 5x8,line=4 or 4x4x4,gravity")]
    Unreadable,
    /// An option is unknown or repeated.
    #[error("after the sizes come only line=N and gravity, each at most once")]
    BadOption,
    /// A size is out of range.
    #[error("each size is from {} to {}; a flat board has only two sizes", SIZES.start(), SIZES.end())]
    BadSize,
    /// The board would have this many cells.
    #[error("that board has {0} cells, and the limit is {MAX_CELLS}")]
    TooManyCells(usize),
    /// The line is too short to make a game.
    #[error("a line has at least {MIN_LINE_LENGTH} cells, and is as long as the least size unless line=N is given")]
    ShortLine,
    /// The line is longer than the largest size, which is this.
    #[error("that board has no line so long; the longest has {0} cells")]
    NoLine(usize),
}

impl Game {
    /// 4×4×4, won by four in a line.
    pub const QUBIC: Game = Game { rows: 4, columns: 4, planes: 4, line_length: 4, gravity: false };
    /// 6 rows by 7 columns with gravity, won by four in a line.
    pub const CONNECT_FOUR: Game = Game { rows: 6, columns: 7, planes: 1, line_length: 4, gravity: true };

    /// The game with these [sizes](Game::sizes), [line length](Game::line_length) and [gravity](Game::has_gravity).
    pub fn new(sizes: &[usize], line_length: usize, gravity: bool) -> Result<Game, NoSuchGame> {
        let game = match *sizes {
            [rows, columns] => Game { rows, columns, planes: 1, line_length, gravity },
            [rows, columns, planes] => Game { rows, columns, planes, line_length, gravity },
            _ => return Err(NoSuchGame::Unreadable),
        };
        let longest = game.rows.max(game.columns).max(game.planes);
        if !sizes.iter().all(|size| SIZES.contains(size)) {
            Err(NoSuchGame::BadSize)
        } else if game.cell_count() > MAX_CELLS {
            Err(NoSuchGame::TooManyCells(game.cell_count()))
        } else if line_length > longest {
            Err(NoSuchGame::NoLine(longest))
        } else if line_length < MIN_LINE_LENGTH {
            Err(NoSuchGame::ShortLine)
        } else {
            Ok(game)
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The number of planes, which is 1 on a flat board.
    pub fn planes(self) -> usize {
        self.planes
    }

    /// The rows, the columns and, on a solid board, the planes.
    pub fn sizes(self) -> Vec<usize> {
        if self.is_flat() { vec![self.rows, self.columns] } else { vec![self.rows, self.columns, self.planes] }
    }

    /// How many markers in a line win. A longer run wins too, since it contains such a line.
    pub fn line_length(self) -> usize {
        self.line_length
    }

    /// Whether markers drop: towards row 1 on a flat board, and towards plane 1 on a solid one.
    pub fn has_gravity(self) -> bool {
        self.gravity
    }

    /// Whether the board has only one plane.
    pub fn is_flat(self) -> bool {
        self.planes == 1
    }

    /// The number of cells.
    pub fn cell_count(self) -> usize {
        self.rows * self.columns * self.planes
    }

    /// Every cell, in order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.cell_count()).map(Cell::from_index)
    }

    /// The cell with this number, counted from 1, if the board has one.
    pub fn cell(self, number: i64) -> Option<Cell> {
        offset(number, self.cell_count()).map(Cell::from_index)
    }

    /// The cell at these coordinates, if they are on the board.
    #[inline]
    pub fn cell_at(self, at: Coordinates) -> Option<Cell> {
        let row = offset(at.row, self.rows)?;
        let column = offset(at.column, self.columns)?;
        let plane = offset(at.plane, self.planes)?;
        Some(Cell::from_index((plane * self.rows + row) * self.columns + column))
    }

    /// Where a cell lies.
    pub fn coordinates(self, cell: Cell) -> Coordinates {
        Coordinates {
            row: (cell.index() / self.columns % self.rows + 1) as i64,
            column: (cell.index() % self.columns + 1) as i64,
            plane: (cell.index() / self.columns / self.rows + 1) as i64,
        }
    }

    /// The cell that a marker on this one would rest on. Without gravity there is none.
    pub(crate) fn below(self, cell: Cell) -> Option<Cell> {
        cell.index().checked_sub(self.cells_per_level()).map(Cell::from_index)
    }

    /// The cells that the move to this one can fill, from the bottom up. Without gravity it is the only one.
    pub(crate) fn stack(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        let step = self.cells_per_level();
        (cell.index() % step..self.cell_count()).step_by(step).map(Cell::from_index)
    }

    /// How many cells lie at the same height, which is also how many different moves there are.
    pub(crate) fn cells_per_level(self) -> usize {
        match (self.gravity, self.is_flat()) {
            (false, _) => self.cell_count(),
            (true, true) => self.columns,
            (true, false) => self.rows * self.columns,
        }
    }
}

/// Turns a count from 1 into one from 0, if it is at most `limit`.
fn offset(number: i64, limit: usize) -> Option<usize> {
    if (1..=limit as i64).contains(&number) { Some(number as usize - 1) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_off_the_board_name_no_cell() {
        for number in [i64::MIN, -1, 0, 65, i64::MAX] {
            assert_eq!(Game::QUBIC.cell(number), None);
        }
    }
}
