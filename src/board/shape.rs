use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::{Cell, Coordinates, LineTable};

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
    /// The number of rows.
    pub fn rows(self) -> usize {
        match self {
            Shape::Square(SquareSize(size)) => size,
            Shape::Cube => 4,
            Shape::ConnectFour => 6,
        }
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        match self {
            Shape::ConnectFour => 7,
            _ => self.rows(),
        }
    }

    /// The number of planes.
    pub fn planes(self) -> usize {
        if self == Shape::Cube { 4 } else { 1 }
    }

    /// How many markers in a line win.
    pub fn line_length(self) -> usize {
        match self {
            Shape::Square(SquareSize(size)) => size,
            Shape::Cube | Shape::ConnectFour => 4,
        }
    }

    /// The number of cells.
    pub fn cell_count(self) -> usize {
        self.rows() * self.columns() * self.planes()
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
    pub fn cell_at(self, at: Coordinates) -> Option<Cell> {
        let row = offset(at.row, self.rows())?;
        let column = offset(at.column, self.columns())?;
        let plane = offset(at.plane, self.planes())?;
        Some(Cell::from_index((plane * self.rows() + row) * self.columns() + column))
    }

    /// Where a cell lies.
    pub fn coordinates(self, cell: Cell) -> Coordinates {
        let (rows, columns) = (self.rows(), self.columns());
        Coordinates {
            row: (cell.index() / columns % rows + 1) as i64,
            column: (cell.index() % columns + 1) as i64,
            plane: (cell.index() / columns / rows + 1) as i64,
        }
    }

    /// The winning lines, computed on first use.
    pub fn lines(self) -> &'static LineTable {
        const SLOTS: usize = *SquareSize::RANGE.end() + 1;
        static TABLES: [OnceLock<LineTable>; SLOTS] = [const { OnceLock::new() }; SLOTS];
        // No square is smaller than 3, which leaves the first slots free.
        let slot = match self {
            Shape::Cube => 0,
            Shape::ConnectFour => 1,
            Shape::Square(SquareSize(size)) => size,
        };
        TABLES[slot].get_or_init(|| LineTable::generate(self))
    }
}

/// Turns a count from 1 into one from 0, if it is at most `limit`.
fn offset(number: i64, limit: usize) -> Option<usize> {
    usize::try_from(number).ok()?.checked_sub(1).filter(|&index| index < limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_23_is_row_2_column_3_of_plane_2() {
        let at = Coordinates { row: 2, column: 3, plane: 2 };
        assert_eq!(Shape::Cube.cell_at(at), Shape::Cube.cell(23));
    }

    #[test]
    fn coordinates_lead_back_to_their_cell() {
        for shape in [Shape::Cube, Shape::ConnectFour, Shape::Square(SquareSize(5))] {
            assert!(shape.cells().all(|cell| shape.cell_at(shape.coordinates(cell)) == Some(cell)));
        }
    }

    #[test]
    fn numbers_off_the_board_name_no_cell() {
        for number in [i64::MIN, -1, 0, 65, i64::MAX] {
            assert_eq!(Shape::Cube.cell(number), None);
        }
    }
}
