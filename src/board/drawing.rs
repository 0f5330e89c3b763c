//! A board in text: its planes side by side, with row 1 at the bottom.

use super::{Board, Cell, Coordinates, Outcome, Side};

/// Planes that would pass this column go under the others.
const PAGE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// One space between cells.
    Narrow,
    /// Two, which leaves room for brackets round the last move.
    Wide,
}

/// A cell's symbol as a player sees it: in square brackets on the winning line, and in round ones if it was played last.
pub fn marked(symbol: &str, is_last: bool, is_winning: bool) -> String {
    match (is_winning, is_last) {
        (true, _) => format!("[{symbol}]"),
        (false, true) => format!("({symbol})"),
        (false, false) => format!(" {symbol} "),
    }
}

impl Board {
    /// The drawing, with no line break after its last line.
    pub fn drawing(&self, spacing: Spacing) -> String {
        self.laid_out(spacing, &|cell| match (self.marker(cell), spacing) {
            (Some(side), Spacing::Wide) if self.is_last(cell) => format!("[{side}]"),
            (marker, Spacing::Wide) => format!(" {} ", symbol(marker, None)),
            (marker, Spacing::Narrow) => symbol(marker, None),
        })
    }

    /// A wide drawing whose cells are [`marked`]. A free cell may be given a sign.
    pub fn marked_drawing(&self, sign: impl Fn(Cell) -> Option<char>) -> String {
        let is_winning = |cell| matches!(self.outcome(), Some(Outcome::Win { line, .. }) if line.contains(&cell));
        let picture = |cell| marked(&symbol(self.marker(cell), sign(cell)), self.is_last(cell), is_winning(cell));
        self.laid_out(Spacing::Wide, &picture)
    }

    fn is_last(&self, cell: Cell) -> bool {
        self.moves().last() == Some(&cell)
    }

    /// In a wide drawing, a cell's `picture` includes the character on either side of its symbol.
    fn laid_out(&self, spacing: Spacing, picture: &dyn Fn(Cell) -> String) -> String {
        let game = self.game();
        let digits = game.columns().to_string().len();
        let field = |text: String| match spacing {
            Spacing::Narrow => format!(" {text:>digits$}"),
            Spacing::Wide => format!("{text:>0$}", digits + 2),
        };
        let heading = |column: i64| if spacing == Spacing::Wide { format!("{column} ") } else { column.to_string() };
        let plane_width = (field(String::new()).len() * game.columns()).max(" plane 1".len()) + 2;
        let line = |label: String, planes: &[i64], text_of: &dyn Fn(i64) -> String| {
            let label = if spacing == Spacing::Narrow { format!("{label:>6}") } else { label };
            let texts = String::from_iter(planes.iter().map(|&plane| format!("{:plane_width$}", text_of(plane))));
            format!("{label:LABEL_WIDTH$}{texts}").trim_end().to_owned()
        };
        let fields = |text_of: &dyn Fn(i64) -> String| (1..=game.columns() as i64).map(text_of).map(field).collect();
        let band = |planes: &[i64]| {
            let title = (!game.is_flat()).then(|| line(String::new(), planes, &|plane| format!(" plane {plane}")));
            let rows = (1..=game.rows() as i64).rev().map(|row| {
                let cell = |column, plane| game.cell_at(Coordinates { row, column, plane });
                let markers = |plane| fields(&|column| cell(column, plane).map(picture).unwrap_or_default());
                line(format!("row {row}"), planes, &markers)
            });
            let numbers = line("column".into(), planes, &|_| fields(&heading));
            Vec::from_iter(title.into_iter().chain(rows).chain([numbers])).join("\n")
        };
        let planes = Vec::from_iter(1..=game.planes() as i64);
        Vec::from_iter(planes.chunks(((PAGE_WIDTH - LABEL_WIDTH) / plane_width).max(1)).map(band)).join("\n\n")
    }
}

fn symbol(marker: Option<Side>, sign: Option<char>) -> String {
    marker.map_or(sign.unwrap_or('.').into(), |side| side.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(name: &str, numbers: &[i64], spacing: Spacing) -> String {
        format!("\n{}", Board::numbered(name, numbers).unwrap().drawing(spacing))
    }

    #[test]
    fn the_cube_is_drawn_from_the_bottom() {
        let wide = "
        plane 1       plane 2       plane 3       plane 4
row 4   .  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
row 3   .  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
row 2   .  .  .  .    .  . [O] .    .  .  .  .    .  .  .  .
row 1   X  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
column  1  2  3  4    1  2  3  4    1  2  3  4    1  2  3  4";
        let narrow = "
        plane 1   plane 2   plane 3   plane 4
 row 4  . . . .   . . . .   . . . .   . . . .
 row 3  . . . .   . . . .   . . . .   . . . .
 row 2  . . . .   . . O .   . . . .   . . . .
 row 1  X . . .   . . . .   . . . .   . . . .
column  1 2 3 4   1 2 3 4   1 2 3 4   1 2 3 4";
        assert_eq!([Spacing::Wide, Spacing::Narrow].map(|spacing| drawn("qubic", &[1, 23], spacing)), [wide, narrow]);
    }

    #[test]
    fn long_numbers_and_many_planes_still_line_up() {
        let expected = "
        plane 1                                   plane 2
row 2    .   .   .   .   .   .   .   .   .   .     .   .   .   .   .   .   .   .   .   .
row 1    X   .   .   .   .   .   .   .   .   .     .   .   .   .   .   .   .   .   .   .
column   1   2   3   4   5   6   7   8   9  10     1   2   3   4   5   6   7   8   9  10

        plane 3
row 2    .   .   .   .   .   .   .   .   .  [O]
row 1    .   .   .   .   .   .   .   .   .   .
column   1   2   3   4   5   6   7   8   9  10";
        assert_eq!(drawn("2x10x3,line=3", &[1, 60], Spacing::Wide), expected);
    }
}
