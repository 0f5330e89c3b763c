//! The prompt, on a terminal or on a pipe.

mod assistant;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::rc::Rc;

use super::Failure;
use super::session::{self, End, INTERRUPTED, Session};
use crate::host::{ErrorKind, StandardConsole};
use crate::syntax::Source;
use terminal::Terminal;

const BANNER: &str = concat!(
    "qubic ",
    env!("CARGO_PKG_VERSION"),
    ": 4×4×4 tic-tac-toe in Scheme. Try (XXXStartGame) or (help); Ctrl-D leaves."
);

pub fn run(seed: Option<u64>) -> Result<ExitCode, Failure> {
    session::host(|| {
        let (session, terminal) = start(seed, true)?;
        converse(session, terminal)
    })
}

/// A session, with the terminal if there is one and a prompt is to come.
pub fn start(seed: Option<u64>, wants_prompt: bool) -> Result<(Session, Option<Terminal>), End> {
    let terminal = (wants_prompt && io::stdin().is_terminal()).then(Terminal::open).transpose()?;
    let session = match &terminal {
        Some(terminal) => {
            writeln!(io::stdout(), "{BANNER}")?;
            Session::new(terminal.clone(), seed)?
        }
        None => Session::new(StandardConsole::default(), seed)?,
    };
    session.catch_interrupts(terminal.is_none());
    Ok((session, terminal))
}

/// Evaluates entries until the input ends.
pub fn converse(mut session: Session, terminal: Option<Terminal>) -> Result<u8, End> {
    let Some(terminal) = terminal else { return follow_pipe(session) };
    loop {
        // A mistake at the prompt is no failure of the process.
        session.failed = false;
        session.interpreter.flush()?;
        let Some(entry) = terminal.read_entry(session.interpreter.names())? else { return Ok(0) };
        session.interpreter.interrupter().withdraw();
        enter(&mut session, &Source::typed("<prompt>", 1, entry))?;
    }
}

fn follow_pipe(mut session: Session) -> Result<u8, End> {
    loop {
        match session.interpreter.read_entry() {
            Ok(Some(entry)) if enter(&mut session, &entry)? == Some(ErrorKind::Interrupted) => return Ok(INTERRUPTED),
            Ok(Some(_)) => {}
            Ok(None) => break,
            // There is no telling where the next form would start.
            Err(error) => break session.report(&error)?,
        }
    }
    Ok(session.finish()?)
}

/// Evaluates each form of an entry whatever became of the one before, unless it was interrupted. Gives the last error's kind.
fn enter(session: &mut Session, entry: &Rc<Source>) -> Result<Option<ErrorKind>, End> {
    let forms = match session.interpreter.prepare(entry) {
        Ok(program) => program.forms,
        Err(error) => return session.report(&error).map(|()| Some(error.kind)),
    };
    let mut last = None;
    for form in &forms {
        if last != Some(ErrorKind::Interrupted)
            && let Err(error) = session.evaluate(form)
        {
            session.report(&error)?;
            last = Some(error.kind);
        }
    }
    Ok(last)
}
