//! The prompt, on a terminal or on a pipe.

mod assistant;
mod indentation;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::rc::Rc;

use super::Failure;
use super::console::StandardConsole;
use super::top_level::{self, End, INTERRUPTED, SchemeFlags, TopLevel};
use crate::host::ErrorKind;
use crate::syntax::Source;
use terminal::Terminal;

const BANNER: &str = concat!(
    "qubic ",
    env!("CARGO_PKG_VERSION"),
    ": 4×4×4 tic-tac-toe in Scheme. Try (XXXStartGame) or (help); Ctrl-D leaves."
);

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
            writeln!(io::stdout(), "{BANNER}")?;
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
        top_level.interpreter.flush()?;
        let Some(entry) = terminal.read_entry(top_level.interpreter.names())? else { return Ok(0) };
        top_level.interpreter.interrupter().withdraw();
        enter(&mut top_level, &Source::typed("<prompt>", 1, entry))?;
    }
}

fn follow_pipe(mut top_level: TopLevel) -> Result<u8, End> {
    loop {
        match top_level.interpreter.read_entry() {
            Ok(Some(entry)) if enter(&mut top_level, &entry)? == Some(ErrorKind::Interrupted) => {
                return Ok(INTERRUPTED);
            }
            Ok(Some(_)) => {}
            Ok(None) => break,
            // There is no telling where the next form would start.
            Err(error) => break top_level.report(&error)?,
        }
    }
    Ok(top_level.finish()?)
}

/// Evaluates each form of an entry whatever became of the one before, unless it was interrupted. Gives the last error's kind.
fn enter(top_level: &mut TopLevel, entry: &Rc<Source>) -> Result<Option<ErrorKind>, End> {
    let forms = match top_level.interpreter.prepare(entry) {
        Ok(program) => program.forms_with_tests_last(),
        Err(error) => return top_level.report(&error).map(|()| Some(error.kind)),
    };
    let mut last = None;
    for form in &forms {
        if last != Some(ErrorKind::Interrupted)
            && let Err(error) = top_level.evaluate(form)
        {
            top_level.report(&error)?;
            last = Some(error.kind);
        }
    }
    Ok(last)
}
