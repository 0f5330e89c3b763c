//! Finding and reading the programs that a command names.

mod find;
mod read;

use std::io::{self, Write};
use std::path::PathBuf;

pub use find::{Found, number_repeats};
pub use read::read;

use super::Failure;
use crate::terminal::printable;
use crate::tournament::Entry;

/// Warns of what it passes over, so that no student's work vanishes unseen.
pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Failure> {
    let found = find::programs(paths).map_err(|error| Failure::Usage(error.to_string()))?;
    for stray in find::strays(paths) {
        let stray = printable(&stray.to_string_lossy());
        writeln!(io::stderr(), "warning: skipped {stray}; a program's name ends in .scm, .rkt or .ss")?;
    }
    Ok(found)
}

impl From<Found> for (String, Entry) {
    fn from(Found { name, path }: Found) -> (String, Entry) {
        (name, Entry::Program(read(&path)))
    }
}
