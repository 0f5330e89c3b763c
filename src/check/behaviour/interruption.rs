//! Why the check of a function cannot go on.

use std::io;

use crate::board::Board;
use crate::entrant::{Fault, Function};

pub type Attempt<T = ()> = Result<T, Interruption>;

pub enum Interruption {
    Io(io::Error),
    SetupFailed(Box<SetupFailure>),
    /// This function is known to be of no use for setting up positions.
    Blocked(Function),
    /// A call passed its limit of time or memory.
    Runaway,
    /// The calls together have used up the time for one function.
    OutOfTime,
    /// Any other reason, in words that follow the function's name.
    Unchecked(String),
}

/// A call of StartGame or MarkMove that failed on the way to a position.
pub struct SetupFailure {
    pub function: Function,
    /// It ends with the move that failed.
    pub position: Board,
    pub fault: Fault,
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Interruption {
        Interruption::Io(error)
    }
}

impl From<SetupFailure> for Interruption {
    fn from(failure: SetupFailure) -> Interruption {
        Interruption::SetupFailed(Box::new(failure))
    }
}

/// The results of `attempt` for as many items as there is time for, and whether that was all of them.
pub fn while_time_lasts<I, T>(items: I, mut attempt: impl FnMut(I::Item) -> Attempt<T>) -> Attempt<(Vec<T>, Attempt)>
where
    I: IntoIterator,
{
    let mut results = Vec::new();
    for item in items {
        match attempt(item) {
            Err(Interruption::OutOfTime) if !results.is_empty() => return Ok((results, Err(Interruption::OutOfTime))),
            result => results.push(result?),
        }
    }
    Ok((results, Ok(())))
}
