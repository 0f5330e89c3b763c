use std::io::{self, Write};
use std::process::{self, ExitCode};

use clap::ValueEnum;

use super::Failure;
use super::session::{self, Session};
use crate::board::SquareSize;
use crate::host::{StandardConsole, Value};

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

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    // Without the handler Ctrl-C still ends the game, only less politely.
    ctrlc::set_handler(|| process::exit(writeln!(io::stdout(), "\nGoodbye.").map_or(1, |()| 0))).ok();
    session::host(|| {
        let mut session = Session::new(StandardConsole::default(), seed)?;
        let size = if arguments.cube { Value::symbol("cube") } else { arguments.size.into() };
        let level = Value::symbol(&format!("{:?}", arguments.level).to_lowercase());
        if let Err(error) = session.interpreter.call_built_in("main", &[size, level, arguments.second.into()]) {
            session.report(&error)?;
        }
        Ok(session.finish()?)
    })
}

fn size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|size| SquareSize::RANGE.contains(size)).ok_or("the size is a whole number from 3 to 30")
}
