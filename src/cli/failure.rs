//! How a command ends badly.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::workflow;

/// The status of a process that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

/// Why a command could not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The command was called wrongly.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<workflow::Error> for Failure {
    fn from(error: workflow::Error) -> Failure {
        use workflow::Error::{Io, TooFewForPlayoff, TooFewToPlay};
        match error {
            Io(error) => Failure::Io(error),
            TooFewToPlay | TooFewForPlayoff { .. } => Failure::Failed(error.to_string()),
            _ => usage(error),
        }
    }
}

pub fn usage(why: impl ToString) -> Failure {
    Failure::Usage(why.to_string())
}

pub fn cannot_use(path: &Path, why: impl Display) -> String {
    format!("cannot use {}: {why}", path.display())
}
