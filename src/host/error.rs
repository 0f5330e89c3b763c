use std::io;

use super::CallFrame;
use crate::syntax::Diagnostic;

/// Why a program stopped. It displays as a report that shows the place in the text.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    /// What sort of error it is.
    pub kind: ErrorKind,
    #[doc(hidden)]
    pub diagnostic: Diagnostic,
    /// The calls that were under way, innermost first.
    pub(crate) frames: Box<[CallFrame]>,
}

impl Error {
    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// The line of the program's text at which it went wrong, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.diagnostic.line()
    }
}

/// The ways in which a program can stop early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An error of the program's. It is the only kind that the program can catch.
    Raised,
    /// It called `exit` with this status.
    Exit(u8),
    /// Its [`Interrupter`](super::Interrupter) was used.
    Interrupted,
    /// It passed its time limit.
    Time,
    /// It passed its memory limit, with data or with unfinished calls.
    Memory,
    /// Its output could not be written.
    Output(io::ErrorKind),
    /// qubic, Steel or a registered function panicked or failed, and the program is not to blame.
    Internal,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { kind: ErrorKind::Raised, diagnostic, frames: Box::default() }
    }
}
