use super::{Line, Side};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// One side holds a whole line.
    Win {
        /// The winner.
        side: Side,
        /// The line that won.
        line: &'static Line,
    },
    /// The board is full and nobody holds a line.
    Draw,
}

impl Outcome {
    /// The winner, if there is one.
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Win { side, .. } => Some(side),
            Outcome::Draw => None,
        }
    }
}
