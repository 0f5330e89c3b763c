use std::io::{self, Write};
use std::process::ExitCode;

use super::entrant_flags::GameFlag;
use super::failure::Failure;
use crate::course::{self, Initials};

/// Print the assignment's skeleton for your initials, ready to load
#[derive(clap::Args)]
pub struct Arguments {
    /// The prefix of your functions, such as JEJ
    initials: Initials,

    #[command(flatten)]
    board: GameFlag,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    io::stdout().write_all(course::skeleton(&arguments.initials, arguments.board.game).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
