use std::path::PathBuf;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::host::{self, CallFrame, ErrorKind};
use crate::syntax::{Diagnostic, Missing};

/// What kept a program from returning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// Any error that has no kind of its own.
    Error,
    UndefinedName(String),
    /// It asked for this path, and was given no such file.
    MissingFile(String),
    /// It needs something that Racket has and we lack.
    Unsupported,
    Time,
    Memory,
    Exit,
    /// The worker died. No program should be able to cause that, so a `Session` gives an `io::Error` instead.
    Crash,
    /// qubic or Steel failed, which a `Session` also gives as an `io::Error`.
    Internal,
}

/// A program's failure, with its place in the source where that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub diagnostic: Box<Diagnostic>,
    /// The calls that were under way, innermost first. Racket gives no arguments, and at a limit only one frame.
    pub frames: Vec<CallFrame>,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, message: &str) -> Fault {
        Fault { kind, diagnostic: Box::new(Diagnostic::new(message)), frames: Vec::new() }
    }

    pub fn out_of_time(seconds: f64) -> Fault {
        Fault::new(FaultKind::Time, &format!("took more than {seconds} s of CPU time"))
    }

    pub(super) fn out_of_memory(megabytes: u32) -> Fault {
        Fault::new(FaultKind::Memory, &format!("used more than {megabytes} MB of memory"))
    }

    /// Whether the program passed a limit. Such a call is slow to repeat.
    pub fn exceeded_limit(&self) -> bool {
        matches!(self.kind, FaultKind::Time | FaultKind::Memory)
    }

    /// Whether it arose during a call of this function.
    pub fn arose_in(&self, function: &str) -> bool {
        self.diagnostic.function.as_deref() == Some(function)
            || self.frames.iter().any(|frame| frame.function == function)
    }
}

impl From<host::Error> for Fault {
    fn from(error: host::Error) -> Fault {
        let kind = match (error.kind, error.diagnostic.missing.as_deref()) {
            (ErrorKind::Raised, Some(Missing::Name(name))) => FaultKind::UndefinedName(name.clone()),
            (ErrorKind::Raised, Some(Missing::File(path))) => FaultKind::MissingFile(path.clone()),
            (ErrorKind::Raised, Some(Missing::Feature)) => FaultKind::Unsupported,
            (ErrorKind::Raised | ErrorKind::Output(_), _) => FaultKind::Error,
            (ErrorKind::Interrupted | ErrorKind::Time, _) => FaultKind::Time,
            (ErrorKind::Memory, _) => FaultKind::Memory,
            (ErrorKind::Exit(_), _) => FaultKind::Exit,
            (ErrorKind::Internal, _) => FaultKind::Internal,
        };
        Fault { kind, diagnostic: Box::new(error.diagnostic), frames: error.frames.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

/// A fault of the kind [`FaultKind::Crash`] or [`FaultKind::Internal`], as it travels within an `io::Error`.
#[derive(Debug, thiserror::Error)]
#[error("the worker for {} failed: {fault}", program.display())]
pub struct WorkerFailure {
    pub(super) program: PathBuf,
    pub(super) fault: Fault,
}

impl WorkerFailure {
    /// What to tell the program's author, if the error is such a failure.
    pub fn explain(error: &io::Error) -> Option<Diagnostic> {
        let failure: &WorkerFailure = error.get_ref()?.downcast_ref()?;
        let message = format!("its worker failed: {}", failure.fault.diagnostic.message);
        Some(Diagnostic::new(message).with_note("no program should be able to cause that, so it is a bug in qubic"))
    }
}
