use std::io;

use crate::board::Board;
use crate::entrant::{Fault, Function};

pub type Attempt<T = ()> = Result<T, Interruption>;

/// Why the check of a function cannot go on. It displays as the words that follow the function's name.
#[derive(Debug, thiserror::Error)]
pub enum Interruption {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("was not checked in full: that needs a working {}", .0.name)]
    SetupFailed(Box<SetupFailure>),
    #[error("was not checked: that needs a working {0}")]
    Blocked(String),
    #[error("was not checked further, since a call ran out of time or memory")]
    Runaway,
    #[error("was not checked further, since it fails before it starts a game")]
    NoGameStarted,
    #[error("was not checked in full: its {0} s ran out (see --check-seconds and --runtime)")]
    OutOfTime(f64),
    #[error("was not checked: finding its markers took all its time (see --markers and --check-seconds)")]
    OutOfTimeForMarkers,
    #[error("was not checked: its markers are unknown; give them with --markers")]
    UnknownMarkers,
    #[error("was not checked in full: nothing shows what it does to the board")]
    BoardIsHidden,
    #[error("was checked on a sample only: the full check needs a {0} that resets the game")]
    NeedsReloads(String),
}

/// A call of StartGame or MarkMove that failed on the way to a position.
#[derive(Debug)]
pub struct SetupFailure {
    pub function: Function,
    /// What the program calls it.
    pub name: String,
    /// It ends with the move that failed.
    pub position: Board,
    pub fault: Fault,
}
