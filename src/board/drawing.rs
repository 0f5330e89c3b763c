//! A board in text: its planes side by side, with row 1 at the bottom.

use super::{Board, Coordinates};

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

impl Board {
    /// The drawing, with no line break after its last line.
    pub fn drawing(&self, spacing: Spacing) -> String {
        let game = self.game();
        let digits = game.columns().to_string().len();
        let field = |text: String| match spacing {
            Spacing::Narrow => format!(" {text:>digits$}"),
            Spacing::Wide if text.ends_with(']') => format!("{text:>0$}", digits + 2),
            Spacing::Wide => format!(" {text:>digits$} "),
        };
        let plane_width = (field(String::new()).len() * game.columns()).max(" plane 1".len()) + 2;
        let line = |label: String, planes: &[i64], text_of: &dyn Fn(i64) -> String| {
            let label = if spacing == Spacing::Narrow { format!("{label:>6}") } else { label };
            let texts = String::from_iter(planes.iter().map(|&plane| format!("{:plane_width$}", text_of(plane))));
            format!("{label:LABEL_WIDTH$}{texts}").trim_end().to_owned()
        };
        let fields = |text_of: &dyn Fn(i64) -> String| (1..=game.columns() as i64).map(text_of).map(field).collect();
        let band = |planes: &[i64]| {
            let heading = (!game.is_flat()).then(|| line(String::new(), planes, &|plane| format!(" plane {plane}")));
            let rows = (1..=game.rows() as i64).rev().map(|row| {
                let markers = |plane| fields(&|column| self.symbol(Coordinates { row, column, plane }, spacing));
                line(format!("row {row}"), planes, &markers)
            });
            let numbers = line("column".into(), planes, &|_| fields(&|column| column.to_string()));
            Vec::from_iter(heading.into_iter().chain(rows).chain([numbers])).join("\n")
        };
        let planes = Vec::from_iter(1..=game.planes() as i64);
        Vec::from_iter(planes.chunks(((PAGE_WIDTH - LABEL_WIDTH) / plane_width).max(1)).map(band)).join("\n\n")
    }

    fn symbol(&self, at: Coordinates, spacing: Spacing) -> String {
        let cell = self.game().cell_at(at);
        match cell.and_then(|cell| self.marker(cell)) {
            None => ".".into(),
            Some(side) if spacing == Spacing::Wide && cell.as_ref() == self.moves().last() => format!("[{side}]"),
            Some(side) => side.to_string(),
        }
    }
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
