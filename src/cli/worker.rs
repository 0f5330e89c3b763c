//! `qubic worker`, which only qubic itself starts.

use std::process::ExitCode;

use super::Failure;
use crate::entrant::confined::child;
pub use crate::entrant::confined::child::Arguments;

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    child::serve(arguments)?;
    Ok(ExitCode::SUCCESS)
}
