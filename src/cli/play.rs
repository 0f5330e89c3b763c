use std::io::{self, Write};
use std::process::{self, ExitCode};

use clap::ValueEnum;

use super::console::StandardConsole;
use super::failure::Failure;
use super::top_level::{self, SchemeFlags, TopLevel};
use crate::host::Value;

/// Play N×N or 4×4×4 tic-tac-toe against the computer
#[derive(clap::Args)]
pub struct Arguments {
    /// Play on an N×N board, from 3 to 30, without being asked
    #[arg(long, value_name = "N", value_parser = size, conflicts_with = "cube")]
    size: Option<usize>,

    /// Play on the 4×4×4 cube, without being asked
    #[arg(long)]
    cube: bool,

    /// How well the computer plays
    #[arg(long, value_enum, default_value_t = Level::Smart)]
    level: Level,

    /// Let the computer start
    #[arg(long)]
    second: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Level {
    /// Any free cell
    Random,
    /// Blocks, else wins, else takes the best-placed cell
    Smart,
    /// Never loses on a flat board; the engine on the cube
    Strong,
}

pub fn run(arguments: Arguments, flags: SchemeFlags) -> Result<ExitCode, Failure> {
    // Without the handler Ctrl-C still ends the game, only less politely.
    ctrlc::set_handler(|| process::exit(writeln!(io::stdout(), "\nGoodbye.").map_or(1, |()| 0))).ok();
    top_level::exit_code(|| {
        let mut top_level = TopLevel::new(StandardConsole::default(), flags)?;
        let size = if arguments.cube { Value::symbol("cube") } else { arguments.size.into() };
        let level = Value::symbol(&format!("{:?}", arguments.level).to_lowercase());
        if let Err(error) = top_level.prompt.interpreter.call_built_in("main", &[size, level, arguments.second.into()])
        {
            top_level.report(&error)?;
        }
        Ok(top_level.finish()?)
    })
}

fn size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|size| (3..=30).contains(size)).ok_or("the size is a whole number from 3 to 30")
}
