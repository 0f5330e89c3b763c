use std::rc::Rc;
use std::{fmt, io};

use super::ir::Site;
use super::{CallFrame, Value};
use crate::syntax::{Arity, Diagnostic};

pub type Fallible<T = Value> = Result<T, Exception>;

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
    /// qubic or Steel failed, and the program is not to blame.
    Internal,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { kind: ErrorKind::Raised, diagnostic, frames: Box::default() }
    }
}

/// An error on its way out of a running program.
#[derive(Clone)]
pub struct Exception(pub(super) Box<Details>);

#[derive(Clone)]
pub struct Details {
    pub error: Error,
    pub kind: ExceptionKind,
    /// Where it arose, if that is known and not yet in the error.
    pub site: Option<Rc<Site>>,
}

#[derive(Clone)]
pub enum ExceptionKind {
    /// The message is whole.
    Plain,
    /// A built-in refused its arguments, and its name is still to be put before the message.
    Refusal,
    Contract,
    DivisionByZero,
    /// The program raised this value.
    Thrown(Value),
}

impl Exception {
    pub(super) fn new(stop: ErrorKind, kind: ExceptionKind, message: impl Into<String>) -> Exception {
        Exception(Box::new(Details {
            error: Error { kind: stop, diagnostic: Diagnostic::new(message), frames: Box::default() },
            kind,
            site: None,
        }))
    }

    /// An error with exactly this message.
    pub fn plain(message: impl Into<String>) -> Exception {
        Exception::new(ErrorKind::Raised, ExceptionKind::Plain, message)
    }

    /// An error whose message follows the name of the native that returns it.
    #[cold]
    pub fn refusal(message: impl Into<String>) -> Exception {
        Exception::new(ErrorKind::Raised, ExceptionKind::Refusal, message)
    }

    #[cold]
    pub fn expected(what: &str, given: &Value) -> Exception {
        Exception::refusal(format!("expected {what}, given {}", given.brief()))
    }

    #[cold]
    pub fn arity(expected: Arity, given: usize) -> Exception {
        Exception::refusal(format!("expected {expected}, given {given}"))
    }

    pub fn interrupted() -> Exception {
        Exception::new(ErrorKind::Interrupted, ExceptionKind::Plain, "interrupted")
    }

    pub(super) fn out_of_memory() -> Exception {
        Exception::new(ErrorKind::Memory, ExceptionKind::Plain, "out of memory")
    }

    pub(super) fn out_of_time() -> Exception {
        Exception::new(ErrorKind::Time, ExceptionKind::Plain, "out of time")
    }

    pub(super) fn internal() -> Exception {
        let message = "qubic could not run this; that is a fault in qubic, not in your program";
        Exception::new(ErrorKind::Internal, ExceptionKind::Plain, message)
    }

    #[cold]
    pub(super) fn at(mut self, site: &Option<Rc<Site>>) -> Exception {
        self.0.site.clone_from(site);
        self
    }

    /// Names the function that refused.
    #[cold]
    pub fn by(mut self, name: impl fmt::Display) -> Exception {
        if matches!(self.0.kind, ExceptionKind::Refusal) {
            self.0.kind = ExceptionKind::Contract;
            // A private native such as `%read` speaks for the built-in that calls it.
            self.0.error.diagnostic.message.insert_str(0, format!("{name}: ").trim_start_matches('%'));
        }
        self
    }
}

impl From<Diagnostic> for Exception {
    fn from(diagnostic: Diagnostic) -> Exception {
        Exception(Box::new(Details { error: diagnostic.into(), kind: ExceptionKind::Plain, site: None }))
    }
}

impl From<io::Error> for Exception {
    fn from(error: io::Error) -> Exception {
        match error.kind() {
            io::ErrorKind::Interrupted => Exception::interrupted(),
            io::ErrorKind::InvalidData => Exception::refusal(error.to_string()),
            kind => Exception::new(ErrorKind::Output(kind), ExceptionKind::Plain, error.to_string()),
        }
    }
}
