use std::rc::Rc;
use std::{fmt, io};

use super::Value;
use crate::host::{Error, ErrorKind};
use crate::syntax::{Arity, Diagnostic, Name, Span};

pub type Fallible<T = Value> = Result<T, Exception>;

/// An error on its way out of a running program.
#[derive(Clone)]
pub struct Exception(pub(in crate::host) Box<Details>);

#[derive(Clone)]
pub struct Details {
    pub error: Error,
    pub kind: ExceptionKind,
    /// Where it arose, if that is known and not yet in the error.
    pub site: MaybeSite,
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

/// A place in the user's text where something can go wrong.
pub struct SourceSite {
    pub span: Span,
    /// The top-level definition that it stands in.
    pub function: Option<Name>,
}

/// The library's code has no sites.
pub type MaybeSite = Option<Rc<SourceSite>>;

impl Exception {
    pub(in crate::host) fn new(kind: ExceptionKind, diagnostic: Diagnostic) -> Exception {
        Exception(Box::new(Details { error: diagnostic.into(), kind, site: None }))
    }

    /// An error with exactly this message.
    pub fn plain(message: impl Into<String>) -> Exception {
        Diagnostic::new(message).into()
    }

    /// An error whose message follows the name of the native that returns it.
    #[cold]
    pub fn refusal(message: impl Into<String>) -> Exception {
        Exception::new(ExceptionKind::Refusal, Diagnostic::new(message))
    }

    #[cold]
    pub fn expected(what: &str, given: &Value) -> Exception {
        Exception::refusal(format!("expected {what}, given {}", given.brief()))
    }

    #[cold]
    pub fn arity(expected: Arity, given: usize) -> Exception {
        Exception::refusal(format!("expected {expected}, given {given}"))
    }

    #[cold]
    pub(in crate::host) fn at(mut self, site: &MaybeSite) -> Exception {
        self.0.site.clone_from(site);
        self
    }

    /// The value that the program raised, unless it is an error.
    pub(in crate::host) fn thrown(&self) -> Option<&Value> {
        if let ExceptionKind::Thrown(value) = &self.0.kind { Some(value) } else { None }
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
        Exception::new(ExceptionKind::Plain, diagnostic)
    }
}

impl From<ErrorKind> for Exception {
    fn from(kind: ErrorKind) -> Exception {
        let mut exception = Exception::plain(match kind {
            ErrorKind::Exit(_) => "the program called exit",
            ErrorKind::Interrupted => "interrupted",
            ErrorKind::Time => "out of time",
            ErrorKind::Memory => "out of memory",
            _ => "qubic could not run this; that is a fault in qubic, not in your program",
        });
        exception.0.error.kind = kind;
        exception
    }
}

impl From<io::Error> for Exception {
    fn from(error: io::Error) -> Exception {
        match error.kind() {
            io::ErrorKind::Interrupted => ErrorKind::Interrupted.into(),
            io::ErrorKind::InvalidData => Exception::refusal(error.to_string()),
            kind => {
                let mut exception = Exception::plain(error.to_string());
                exception.0.error.kind = ErrorKind::Output(kind);
                exception
            }
        }
    }
}
