//! A board in text: its planes side by side, with row 1 at the bottom.

use super::{Board, Cell, Outcome, Side};

/// Planes that would pass this column go under the others.
const PAGE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 7;

/// How far apart a drawing has its cells.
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
        self.lay_out(spacing, |cell| match (self.marker(cell), spacing) {
            (Some(side), Spacing::Wide) if self.is_last(cell) => format!("[{side}]"),
            (marker, Spacing::Wide) => format!(" {} ", symbol(marker, '.')),
            (marker, Spacing::Narrow) => symbol(marker, '.'),
        })
    }

    /// A wide drawing whose cells are [`marked`]. A free cell may be given a sign.
    pub(crate) fn marked_drawing(&self, sign: impl Fn(Cell) -> Option<char>) -> String {
        let is_winning = |cell| matches!(self.outcome(), Some(Outcome::Win { line, .. }) if line.contains(&cell));
        let picture =
            |cell| marked(&symbol(self.marker(cell), sign(cell).unwrap_or('.')), self.is_last(cell), is_winning(cell));
        self.lay_out(Spacing::Wide, picture)
    }

    fn is_last(&self, cell: Cell) -> bool {
        self.moves().last() == Some(&cell)
    }

    /// In a wide drawing, a cell's `picture` includes the character on either side of its symbol.
    fn lay_out(&self, spacing: Spacing, picture: impl Fn(Cell) -> String) -> String {
        let game = self.game();
        let margin = if spacing == Spacing::Wide { " " } else { "" };
        let cell_width = 1 + game.columns().to_string().len() + margin.len();
        let aligned = |text: String| format!("{text:>cell_width$}");
        let cells: Vec<String> = game.cells().map(picture).map(aligned).collect();
        let numbers: String = (1..=game.columns()).map(|column| aligned(format!("{column}{margin}"))).collect();

        let mut labels = vec![String::new()];
        labels.extend((1..=game.rows()).rev().map(|row| format!("row {row}")));
        labels.push("column".into());
        let mut planes = Vec::new();
        for (plane, number) in cells.chunks(game.rows() * game.columns()).zip(1..) {
            let mut lines = vec![format!(" plane {number}")];
            lines.extend(plane.chunks(game.columns()).rev().map(|row| row.concat()));
            lines.push(numbers.clone());
            planes.push(lines);
        }

        let plane_width = numbers.len().max(" plane 1".len()) + 2;
        let mut text = String::new();
        for band in planes.chunks(((PAGE_WIDTH - LABEL_WIDTH) / plane_width).max(1)) {
            // The first line is the planes' titles, which a flat board does without.
            for (index, label) in labels.iter().enumerate().skip(usize::from(game.is_flat())) {
                let label = if spacing == Spacing::Narrow { &format!("{label:>6}") } else { label };
                let row: String = band.iter().map(|plane| format!("{:plane_width$}", plane[index])).collect();
                text += format!("{label:LABEL_WIDTH$}{row}").trim_end();
                text.push('\n');
            }
            text.push('\n');
        }
        text.trim_end().into()
    }
}

fn symbol(marker: Option<Side>, if_free: char) -> String {
    match marker {
        Some(side) => side.to_string(),
        None => if_free.into(),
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
        let narrow = "
        plane 1   plane 2   plane 3   plane 4
 row 4  . . . .   . . . .   . . . .   . . . .
 row 3  . . . .   . . . .   . . . .   . . . .
 row 2  . . . .   . . O .   . . . .   . . . .
 row 1  X . . .   . . . .   . . . .   . . . .
column  1 2 3 4   1 2 3 4   1 2 3 4   1 2 3 4";
        assert_eq!(drawn("qubic", &[1, 23], Spacing::Narrow), narrow);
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
