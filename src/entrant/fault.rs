use std::fmt;

use serde::{Deserialize, Serialize};

use crate::syntax::Diagnostic;

/// What kept a program from returning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Error,
    Time,
    Memory,
    Exit,
}

/// A program's failure, with its place in the source where that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub diagnostic: Diagnostic,
}

impl Fault {
    pub(super) fn new(cause: Cause, message: impl Into<String>) -> Fault {
        Fault { cause, diagnostic: Diagnostic::new(message) }
    }

    pub(super) fn out_of_time(seconds: f64) -> Fault {
        Fault::new(Cause::Time, format!("took more than {seconds} s of CPU time"))
    }

    pub(super) fn out_of_memory(megabytes: u32) -> Fault {
        Fault::new(Cause::Memory, format!("used more than {megabytes} MB of memory"))
    }

    /// Whether the program passed a limit. Such a call is slow to repeat.
    pub fn is_runaway(&self) -> bool {
        matches!(self.cause, Cause::Time | Cause::Memory)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}
