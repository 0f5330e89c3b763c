//! `qubic worker`, which only qubic itself starts.

use std::process::ExitCode;

use super::Failure;
use crate::entrant::worker;
pub use crate::entrant::worker::Arguments;

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    worker::serve(arguments)?;
    Ok(ExitCode::SUCCESS)
}
