use std::io;

use crate::board::Board;
use crate::entrant::{Fault, Function};
use crate::terminal::command_or_page;

const SEE_TIME: &str = command_or_page(" (see --check-seconds and --runtime)", "");
const SEE_MARKERS: &str = command_or_page(" (see --markers and --check-seconds)", "");
const GIVE_MARKERS: &str = command_or_page("; give them with --markers", "; 'X and 'O are the usual ones");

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
    #[error("is slow, and was judged on the positions that its {0} s allowed{SEE_TIME}")]
    OutOfTime(f64),
    #[error("was not checked: its {0} s allowed too few calls{SEE_TIME}")]
    TooSlow(f64),
    #[error("was not checked: finding its markers took all its time{SEE_MARKERS}")]
    OutOfTimeForMarkers,
    #[error("was not checked: its markers are unknown{GIVE_MARKERS}")]
    UnknownMarkers,
    #[error("was not checked in full: nothing shows what it does to the board")]
    BoardIsHidden,
    #[error("was checked on a sample only: the full check needs a {0} that resets the game")]
    NeedsReloads(String),
}

impl Interruption {
    /// Whether enough has been seen to judge the function.
    pub fn leaves_a_sample(&self) -> bool {
        matches!(self, Interruption::OutOfTime(_) | Interruption::NeedsReloads(_))
    }

    /// Whether a correct program can meet it.
    pub fn is_our_limit(&self) -> bool {
        use Interruption::*;
        matches!(self, TooSlow(_) | OutOfTimeForMarkers | UnknownMarkers | BoardIsHidden)
    }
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
