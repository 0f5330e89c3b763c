//! The prompt, on a terminal or on a pipe.

mod assistant;
mod indentation;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::console::StandardConsole;
use super::failure::{Failure, INTERRUPTED};
use super::top_level::{self, End, SchemeFlags, TopLevel};
use crate::board::Game;
use crate::course::{Assignment, PLACEHOLDER};
use crate::host::ErrorKind;
use crate::terminal::printable;
use terminal::Terminal;

fn banner(assignment: &Assignment) -> String {
    let kind = format!("{} tic-tac-toe", assignment.game.dimensions().replace('x', "×"));
    let is_named = assignment.title.is_some() || assignment.game == Game::CONNECT_FOUR;
    let subject = if is_named { printable(&assignment.heading()) } else { kind };
    let advice = assignment.word("Try (XXXStartGame) or (help); Ctrl-D leaves.", PLACEHOLDER);
    format!("qubic {}: {subject} in Scheme. {advice}", env!("CARGO_PKG_VERSION"))
}

pub fn run(flags: SchemeFlags) -> Result<ExitCode, Failure> {
    top_level::exit_code(|| {
        let (top_level, terminal) = start(flags, true)?;
        converse(top_level, terminal)
    })
}

/// A top level, with the terminal if there is one and a prompt is to come.
pub fn start(flags: SchemeFlags, wants_prompt: bool) -> Result<(TopLevel, Option<Terminal>), End> {
    let terminal = (wants_prompt && io::stdin().is_terminal()).then(Terminal::open).transpose()?;
    let top_level = match &terminal {
        Some(terminal) => {
            writeln!(io::stdout(), "{}", banner(&flags.config.assignment()))?;
            TopLevel::new(terminal.clone(), flags)?
        }
        None => TopLevel::new(StandardConsole::default(), flags)?,
    };
    top_level.catch_interrupts(terminal.is_none());
    Ok((top_level, terminal))
}

/// Evaluates entries until the input ends.
pub fn converse(mut top_level: TopLevel, terminal: Option<Terminal>) -> Result<u8, End> {
    let Some(terminal) = terminal else { return follow_pipe(top_level) };
    loop {
        // A mistake at the prompt is no failure of the process.
        top_level.failed = false;
        top_level.prompt.flush()?;
        let Some(entry) = terminal.read_entry(top_level.prompt.interpreter.names())? else { return Ok(0) };
        top_level.prompt.interpreter.interrupter().withdraw();
        if let Err(error) = top_level.prompt.enter(entry) {
            top_level.report(&error)?;
        }
        top_level.work()?;
    }
}

fn follow_pipe(mut top_level: TopLevel) -> Result<u8, End> {
    loop {
        let entry = match top_level.prompt.interpreter.read_entry() {
            Ok(Some(entry)) => entry,
            Ok(None) => break,
            // There is no telling where the next form would start.
            Err(error) => break top_level.report(&error)?,
        };
        if let Err(error) = top_level.prompt.enter_source(&entry) {
            top_level.report(&error)?;
        }
        if top_level.work()? == Some(ErrorKind::Interrupted) {
            return Ok(INTERRUPTED);
        }
    }
    Ok(top_level.finish()?)
}
