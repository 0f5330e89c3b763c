//! Finding the programs that a command names.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use crate::entrant::{self, Found};
use crate::terminal::printable;

/// Warns of what it passes over, so that no student's work vanishes unseen.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Failure> {
    let found = entrant::find(paths).map_err(|error| Failure::Usage(error.to_string()))?;
    for stray in entrant::strays(paths) {
        let stray = printable(&stray.to_string_lossy());
        writeln!(io::stderr(), "warning: skipped {stray}; a program's name ends in .scm, .rkt or .ss")?;
    }
    Ok(found)
}
