use std::{fmt, io};

use super::Value;
use crate::syntax::{Arity, Diagnostic};

/// Why a program stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    pub kind: ErrorKind,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An error of the program's. It is the only kind that the program can catch.
    Raised,
    /// It called `exit` with this status.
    Exit(u8),
    Interrupted,
    Memory,
    /// Its output could not be written.
    Output(io::ErrorKind),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { kind: ErrorKind::Raised, diagnostic }
    }
}

/// An error on its way out of a running program.
#[derive(Clone)]
pub struct Fault(pub(super) Box<Details>);

#[derive(Clone)]
pub struct Details {
    pub error: Error,
    pub cause: Cause,
}

#[derive(Clone)]
pub enum Cause {
    /// The message is whole.
    Plain,
    /// A built-in refused its arguments, and its name is still to be put before the message.
    Refusal,
    Contract,
    DivisionByZero,
    /// The variable at the failing place has no value.
    Undefined,
    /// The program raised this value.
    Thrown(Value),
}

impl Fault {
    pub(super) fn new(kind: ErrorKind, cause: Cause, message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { error: Error { kind, diagnostic: Diagnostic::new(message) }, cause }))
    }

    /// An error with exactly this message.
    pub fn plain(message: impl Into<String>) -> Fault {
        Fault::new(ErrorKind::Raised, Cause::Plain, message)
    }

    /// An error whose message follows the name of the native that returns it.
    #[cold]
    pub fn refusal(message: impl Into<String>) -> Fault {
        Fault::new(ErrorKind::Raised, Cause::Refusal, message)
    }

    #[cold]
    pub fn expected(what: &str, given: &Value) -> Fault {
        Fault::refusal(format!("expected {what}, given {}", given.brief()))
    }

    #[cold]
    pub fn arity(expected: Arity, given: usize) -> Fault {
        Fault::refusal(format!("expected {expected}, given {given}"))
    }

    pub fn interrupted() -> Fault {
        Fault::new(ErrorKind::Interrupted, Cause::Plain, "interrupted")
    }

    pub(super) fn out_of_memory() -> Fault {
        Fault::new(ErrorKind::Memory, Cause::Plain, "out of memory")
    }

    /// Names the function that refused.
    #[cold]
    pub fn by(mut self, name: impl fmt::Display) -> Fault {
        if matches!(self.0.cause, Cause::Refusal) {
            self.0.cause = Cause::Contract;
            self.0.error.diagnostic.message.insert_str(0, &format!("{name}: "));
        }
        self
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Fault {
        Fault(Box::new(Details { error: diagnostic.into(), cause: Cause::Plain }))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        match error.kind() {
            io::ErrorKind::Interrupted => Fault::interrupted(),
            io::ErrorKind::InvalidData => Fault::refusal(error.to_string()),
            kind => Fault::new(ErrorKind::Output(kind), Cause::Plain, error.to_string()),
        }
    }
}
