use std::sync::{PoisonError, RwLock};

use super::{Cell, Coordinates, Game};

/// The cells of one winning line, in ascending order.
pub type Line = [Cell];

/// All the winning lines of a game, indexed by the cells that they pass through.
#[derive(Debug)]
pub struct LineTable {
    lines: Vec<Box<Line>>,
    through: Vec<Vec<usize>>,
}

impl Game {
    /// The winning lines. They are computed on first use, and kept for as long as the process runs.
    pub fn lines(self) -> &'static LineTable {
        static TABLES: RwLock<Vec<(Game, &LineTable)>> = RwLock::new(Vec::new());
        for &(game, table) in TABLES.read().unwrap_or_else(PoisonError::into_inner).iter() {
            if game == self {
                return table;
            }
        }
        let table = Box::leak(Box::new(LineTable::generate(self)));
        TABLES.write().unwrap_or_else(PoisonError::into_inner).push((self, table));
        table
    }
}

impl LineTable {
    fn generate(game: Game) -> LineTable {
        let lines: Vec<Box<Line>> =
            game.cells().flat_map(|start| directions().filter_map(move |step| walk(game, start, step))).collect();
        let mut through = vec![Vec::new(); game.cell_count()];
        for (index, line) in lines.iter().enumerate() {
            for cell in line {
                through[cell.index()].push(index);
            }
        }
        LineTable { lines, through }
    }

    /// Every line.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Line> + Clone {
        self.lines.iter().map(AsRef::as_ref)
    }

    /// The lines through one cell.
    ///
    /// # Panics
    /// If the cell belongs to a larger board.
    pub fn through(&self, cell: Cell) -> impl ExactSizeIterator<Item = &Line> + Clone {
        self.indices_through(cell).iter().map(|&index| self.lines[index].as_ref())
    }

    /// Where those stand in [`LineTable::all`].
    pub(crate) fn indices_through(&self, cell: Cell) -> &[usize] {
        &self.through[cell.index()]
    }
}

/// One of each pair of opposite steps, as `[plane, row, column]`: the one towards higher cells.
fn directions() -> impl Iterator<Item = [i64; 3]> {
    (0..27).map(|n| [n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1]).filter(|step| *step > [0, 0, 0])
}

/// The line that leaves `start` by equal steps, unless it runs off the board.
fn walk(game: Game, start: Cell, [planes, rows, columns]: [i64; 3]) -> Option<Box<Line>> {
    let Coordinates { row, column, plane } = game.coordinates(start);
    (0..game.line_length() as i64)
        .map(|n| Coordinates { row: row + n * rows, column: column + n * columns, plane: plane + n * planes })
        .map(|at| game.cell_at(at))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Game;

    #[test]
    fn each_game_has_its_known_number_of_lines() {
        for (name, count) in [("qubic", 76), ("connect4", 69), ("3x3x3", 49), ("30x30", 62), ("2x5,line=3", 6)] {
            assert_eq!(name.parse::<Game>().unwrap().lines().all().len(), count, "{name}");
        }
    }

    #[test]
    fn sixteen_cells_of_the_cube_lie_on_seven_lines_and_the_rest_on_four() {
        let lying_on = |count| Game::QUBIC.cells().filter(|&c| Game::QUBIC.lines().through(c).len() == count).count();
        assert_eq!((lying_on(7), lying_on(4)), (16, 48));
    }
}
