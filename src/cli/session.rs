//! What the prompt, `run` and `play` share: an interpreter with the prelude, and the reporting of its errors.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::Failure;
use crate::course;
use crate::host::{self, Console, DEFAULT_MEMORY_LIMIT, Error, ErrorKind, Interpreter};
use crate::syntax::{Datum, Expander, Program};

/// The status of a process that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

pub struct Session {
    /// The process ends with the session, which frees its values sooner than dropping them would.
    pub interpreter: ManuallyDrop<Interpreter>,
    /// Whether an error has been reported.
    pub failed: bool,
}

/// Why a session must end.
pub enum End {
    Status(u8),
    Failure(Failure),
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> End {
        End::Failure(error.into())
    }
}

/// Runs `work` where an interpreter can live, and gives the process's status.
pub fn host(work: impl FnOnce() -> Result<u8, End> + Send) -> Result<ExitCode, Failure> {
    match host::on_large_stack(DEFAULT_MEMORY_LIMIT, work)? {
        Ok(status) | Err(End::Status(status)) => Ok(status.into()),
        Err(End::Failure(failure)) => Err(failure),
    }
}

impl Session {
    pub fn new(console: impl Console + 'static, seed: Option<u64>) -> Result<Session, End> {
        let interpreter = course::interpreter(Box::new(console), seed.unwrap_or_else(rand::random));
        Ok(Session {
            interpreter: ManuallyDrop::new(
                interpreter.map_err(|error| End::Failure(Failure::Failed(error.to_string())))?,
            ),
            failed: false,
        })
    }

    /// Makes Ctrl-C stop the running call. With `or_leave`, it ends a process that is waiting for input instead.
    pub fn catch_interrupts(&self, or_leave: bool) {
        let interrupter = self.interpreter.interrupter();
        let handler = move || {
            interrupter.interrupt();
            if or_leave {
                thread::sleep(Duration::from_millis(300));
                process::exit(INTERRUPTED.into());
            }
        };
        // Without the handler Ctrl-C still ends the process, which is all that is lost.
        ctrlc::set_handler(handler).ok();
    }

    /// Evaluates a form and prints its value.
    pub fn evaluate(&mut self, form: &Datum) -> Result<(), Error> {
        let value = self.interpreter.evaluate(form)?;
        self.interpreter.print_result(&value)
    }

    /// As DrRacket's Run does: every form, up to the first error.
    pub fn run(&mut self, program: &Program) -> Result<(), Error> {
        let main: Vec<_> = program.forms.iter().filter_map(Expander::main_submodule).collect();
        program.forms.iter().chain(&main).try_for_each(|form| self.evaluate(form))
    }

    /// Shows an error, unless it is one that ends the session.
    pub fn report(&mut self, error: &Error) -> Result<(), End> {
        match error.kind {
            ErrorKind::Exit(status) => Err(End::Status(self.finish()?.max(status))),
            ErrorKind::Output(kind) => Err(io::Error::new(kind, error.diagnostic.message.clone()).into()),
            ErrorKind::Raised | ErrorKind::Interrupted | ErrorKind::Memory => {
                const RED: Style = AnsiColor::Red.on_default().bold();
                self.failed = true;
                self.finish()?;
                Ok(writeln!(anstream::stderr(), "{RED}error:{RED:#} {error}")?)
            }
        }
    }

    /// Sends what output is left, and gives the status so far.
    pub fn finish(&mut self) -> io::Result<u8> {
        self.interpreter.flush()?;
        Ok(self.failed.into())
    }
}
