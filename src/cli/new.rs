use std::io::{self, Write};
use std::process::ExitCode;

use super::Failure;
use crate::course;

/// Print the assignment's skeleton for your initials, ready to load
#[derive(clap::Args)]
pub struct Arguments {
    /// The prefix of your functions, such as JEJ
    #[arg(value_parser = initials)]
    initials: String,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    io::stdout().write_all(course::skeleton(&arguments.initials).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn initials(text: &str) -> Result<String, &'static str> {
    let fits =
        text.starts_with(char::is_alphabetic) && text.chars().all(|it| it.is_alphanumeric() || it == '-' || it == '_');
    if fits { Ok(text.into()) } else { Err("initials start with a letter, and hold only letters, digits, - and _") }
}
