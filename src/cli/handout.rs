use std::io::{self, Write};
use std::process::ExitCode;

use super::course_flags::CourseFlags;
use super::failure::Failure;
use crate::terminal::printable_lines;
use crate::workflow::Handout;

/// Print the assignment as Markdown: the game, each function with an example, the restrictions and the points
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    course: CourseFlags,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let handout = Handout::of(&arguments.course.config()?)?;
    io::stdout().write_all(printable_lines(&handout.to_string()).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
