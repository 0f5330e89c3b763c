//! Evidence that a student can try at the prompt.

use std::fmt;

use crate::board::{Coordinates, Position, Shape, Side};
use crate::terminal::clipped;

const WIDTH: usize = 96;

/// Calls that end in a wrong result.
pub struct Example {
    pub calls: Calls,
    pub expected: String,
    pub actual: String,
    /// The board as it should be when the last call is made.
    pub position: Position,
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, actual] =
            [&self.expected, &self.actual].map(|it| clipped(it, 1_500).replace('\n', "\n          "));
        write!(f, "{}\nexpected: {expected}\nactual:   {actual}", self.calls)?;
        if self.position.moves().is_empty() { Ok(()) } else { write!(f, "\n{}", Diagram(&self.position)) }
    }
}

/// Calls to paste, several to a line. The last has a line of its own.
#[derive(Clone, Debug, Default)]
pub struct Calls(pub Vec<String>);

impl Calls {
    pub fn then(mut self, call: String) -> Calls {
        self.0.push(call);
        self
    }
}

impl fmt::Display for Calls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = Vec::new();
        for (index, call) in self.0.iter().enumerate() {
            match lines.last_mut().filter(|line| line.len() + call.len() < WIDTH && index + 1 < self.0.len()) {
                Some(line) => *line += &format!(" {call}"),
                None => lines.push(call.clone()),
            }
        }
        f.write_str(&lines.join("\n"))
    }
}

/// The call that makes `random` give the numbers that it gave us.
pub fn seeding(seed: u32) -> String {
    format!("(random-seed {seed})")
}

/// A board with its planes side by side, row 1 at the bottom and the last move in brackets.
pub struct Diagram<'a>(pub &'a Position);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, shape) = (self.0, self.0.shape());
        let counted = |count: usize| 1..=count as i64;
        let across = |text: &dyn Fn(i64, i64) -> String| {
            let plane = |plane| counted(shape.columns()).map(|column| text(column, plane)).collect::<String>();
            counted(shape.planes()).map(plane).collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        if shape == Shape::Cube {
            writeln!(f, "        plane 1       plane 2       plane 3       plane 4")?;
        }
        for row in counted(shape.rows()).rev() {
            let spot = |column, plane| {
                let cell = shape.cell_at(Coordinates { row, column, plane });
                let marker =
                    cell.and_then(|cell| position.marker(cell)).map_or(".".into(), |side: Side| side.to_string());
                if cell.as_ref() == position.moves().last() { format!("[{marker}]") } else { format!(" {marker} ") }
            };
            writeln!(f, "row {row}  {}", across(&spot))?;
        }
        write!(f, "column {}", across(&|column, _| format!(" {column} ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cube_is_drawn_from_the_bottom_with_the_last_move_in_brackets() {
        let position = Position::from_moves(Shape::Cube, [1, 23].map(|it| Shape::Cube.cell(it).unwrap())).unwrap();
        let drawn = "        plane 1       plane 2       plane 3       plane 4
row 4   .  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
row 3   .  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
row 2   .  .  .  .    .  . [O] .    .  .  .  .    .  .  .  .
row 1   X  .  .  .    .  .  .  .    .  .  .  .    .  .  .  .
column  1  2  3  4    1  2  3  4    1  2  3  4    1  2  3  4";
        assert_eq!(Diagram(&position).to_string(), drawn);
    }
}
