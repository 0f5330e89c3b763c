use super::{Cell, Side};

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell belongs to a larger board.
    #[error("cell {0} is off the board")]
    OffBoard(Cell),
    /// The cell already holds this side's marker.
    #[error("cell {0} is taken by {1}")]
    Taken(Cell, Side),
    /// Under gravity, a marker would drop past the cell.
    #[error("the cell under cell {0} is empty")]
    Unsupported(Cell),
    /// This side has won already.
    #[error("{0} has already won")]
    AlreadyWon(Side),
}
