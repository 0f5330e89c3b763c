use std::fmt;

/// A place on a board. Cells run along a row, then row by row, then plane by plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u16);

impl Cell {
    pub(crate) fn numbers(cells: &[Cell]) -> Vec<usize> {
        cells.iter().map(|cell| cell.number()).collect()
    }

    /// Callers outside the crate get cells from a `Game`, which checks the range.
    pub(crate) const fn from_index(index: usize) -> Cell {
        Cell(index as u16)
    }

    /// The cell's place counted from 0, for tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The cell's number as people see it, counted from 1.
    pub const fn number(self) -> usize {
        self.index() + 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A move as the course writes it, each part counted from 1. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Coordinates {
    /// The row.
    pub row: i64,
    /// The column.
    pub column: i64,
    /// The plane, which is 1 on a flat board.
    pub plane: i64,
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({} {} {})", self.row, self.column, self.plane)
    }
}
