use std::sync::{PoisonError, RwLock};

use super::{Cell, Coordinates, LineTable};

/// The rules of one game: the board's sizes, how many in a line win, and whether markers drop.
///
/// Every game is within the limits of `name.rs`, which also reads and writes its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) planes: usize,
    pub(super) line_length: usize,
    pub(super) gravity: bool,
}

impl Game {
    pub const QUBIC: Game = Game { rows: 4, columns: 4, planes: 4, line_length: 4, gravity: false };
    pub const CONNECT_FOUR: Game = Game { rows: 6, columns: 7, planes: 1, line_length: 4, gravity: true };

    pub fn rows(self) -> usize {
        self.rows
    }

    pub fn columns(self) -> usize {
        self.columns
    }

    /// 1 on a flat board.
    pub fn planes(self) -> usize {
        self.planes
    }

    /// The rows, the columns and, on a solid board, the planes.
    pub fn sizes(self) -> Vec<usize> {
        [self.rows, self.columns].into_iter().chain((!self.is_flat()).then_some(self.planes)).collect()
    }

    /// How many markers in a line win. A longer run wins too, since it contains such a line.
    pub fn line_length(self) -> usize {
        self.line_length
    }

    /// Whether markers drop: towards row 1 on a flat board, and towards plane 1 on a solid one.
    pub fn has_gravity(self) -> bool {
        self.gravity
    }

    pub fn is_flat(self) -> bool {
        self.planes == 1
    }

    pub fn cell_count(self) -> usize {
        self.rows * self.columns * self.planes
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.cell_count()).map(Cell::from_index)
    }

    /// The cell with this number, counted from 1, if the board has one.
    pub fn cell(self, number: i64) -> Option<Cell> {
        offset(number, self.cell_count()).map(Cell::from_index)
    }

    /// The cell at these coordinates, if they are on the board.
    pub fn cell_at(self, at: Coordinates) -> Option<Cell> {
        let row = offset(at.row, self.rows)?;
        let column = offset(at.column, self.columns)?;
        let plane = offset(at.plane, self.planes)?;
        Some(Cell::from_index((plane * self.rows + row) * self.columns + column))
    }

    pub fn coordinates(self, cell: Cell) -> Coordinates {
        Coordinates {
            row: (cell.index() / self.columns % self.rows + 1) as i64,
            column: (cell.index() % self.columns + 1) as i64,
            plane: (cell.index() / self.columns / self.rows + 1) as i64,
        }
    }

    /// The cell that a marker on this one would rest on. Without gravity there is none.
    pub fn below(self, cell: Cell) -> Option<Cell> {
        cell.index().checked_sub(self.cells_a_level()).map(Cell::from_index)
    }

    /// The cells that the move to this one can fill, from the bottom up. Without gravity it is the only one.
    pub fn stack(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        let step = self.cells_a_level();
        (cell.index() % step..self.cell_count()).step_by(step).map(Cell::from_index)
    }

    /// How many cells lie at the same height, which is also how many different moves there are.
    pub fn cells_a_level(self) -> usize {
        match (self.gravity, self.is_flat()) {
            (false, _) => self.cell_count(),
            (true, true) => self.columns,
            (true, false) => self.rows * self.columns,
        }
    }

    /// The winning lines. They are computed on first use, and kept for as long as the process runs.
    pub fn lines(self) -> &'static LineTable {
        static TABLES: RwLock<Vec<(Game, &LineTable)>> = RwLock::new(Vec::new());
        let known =
            TABLES.read().unwrap_or_else(PoisonError::into_inner).iter().copied().find(|(game, _)| *game == self);
        known.map(|(_, table)| table).unwrap_or_else(|| {
            let table = &*Box::leak(Box::new(LineTable::generate(self)));
            TABLES.write().unwrap_or_else(PoisonError::into_inner).push((self, table));
            table
        })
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
        assert_eq!(Game::QUBIC.cell_at(at), Game::QUBIC.cell(23));
    }

    #[test]
    fn coordinates_lead_back_to_their_cell() {
        for game in ["qubic", "connect4", "5x5", "3x5x4"].map(|name| name.parse::<Game>().unwrap()) {
            assert!(game.cells().all(|cell| game.cell_at(game.coordinates(cell)) == Some(cell)));
        }
    }

    #[test]
    fn numbers_off_the_board_name_no_cell() {
        for number in [i64::MIN, -1, 0, 65, i64::MAX] {
            assert_eq!(Game::QUBIC.cell(number), None);
        }
    }

    #[test]
    fn markers_stack_up_the_rows_of_a_flat_board_and_the_planes_of_a_solid_one() {
        for (name, stack) in [("3x4,gravity", &[2, 6, 10][..]), ("3x4x3,gravity", &[6, 18, 30]), ("3x4", &[6])] {
            let game: Game = name.parse().unwrap();
            let cells = Vec::from_iter(game.stack(game.cell(6).unwrap()));
            assert_eq!(Vec::from_iter(cells.iter().map(|cell| cell.number())), stack, "{name}");
            assert_eq!(game.below(cells[0]), None);
            assert!(cells.windows(2).all(|pair| game.below(pair[1]) == Some(pair[0])));
        }
    }
}
