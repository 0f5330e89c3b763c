//! What the prompt, `run` and `play` share: an interpreter with the prelude, and the reporting of its errors.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::{self, ExitCode};
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::check;
use super::failure::{Failure, INTERRUPTED};
use super::submissions::PromptFiles;
use crate::check::Config;
use crate::host::{Compilation, Console, Error, ErrorKind};
use crate::syntax::{Diagnostic, Files};
use crate::workflow::Prompt;

pub struct TopLevel {
    /// The process ends with it, which frees its values sooner than dropping them would.
    pub prompt: ManuallyDrop<Prompt>,
    /// Whether an error has been reported.
    pub failed: bool,
    flags: SchemeFlags,
}

/// Why the process must end.
pub enum End {
    Status(u8),
    Failure(Failure),
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> End {
        End::Failure(error.into())
    }
}

/// What the flags say about an interpreter.
pub struct SchemeFlags {
    pub config: Config,
    pub seed: Option<u64>,
    pub compilation: Compilation,
}

/// Runs `work`, and gives the process's status.
pub fn exit_code(work: impl FnOnce() -> Result<u8, End>) -> Result<ExitCode, Failure> {
    match work() {
        Ok(status) | Err(End::Status(status)) => Ok(status.into()),
        Err(End::Failure(failure)) => Err(failure),
    }
}

impl TopLevel {
    pub fn new(console: impl Console + 'static, flags: SchemeFlags) -> Result<TopLevel, End> {
        let files = Files::System(Rc::new(PromptFiles::default()));
        let prompt =
            Prompt::new(Box::new(console), files, flags.config.assignment(), flags.seed.unwrap_or_else(rand::random));
        let prompt = prompt.map_err(|error| End::Failure(Failure::Failed(error.to_string())))?;
        prompt.interpreter.set_compilation(flags.compilation);
        Ok(TopLevel { prompt: ManuallyDrop::new(prompt), failed: false, flags })
    }

    /// Makes Ctrl-C stop the running call. With `or_leave`, it ends a process that is waiting for input instead.
    pub fn catch_interrupts(&self, or_leave: bool) {
        let interrupter = self.prompt.interpreter.interrupter();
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

    /// Takes the prompt's steps, and shows their errors. Gives the kind of the last.
    pub fn work(&mut self) -> Result<Option<ErrorKind>, End> {
        let mut last = None;
        while self.prompt.has_steps() {
            if let Err(error) = self.prompt.step() {
                self.report(&error)?;
                last = Some(error.kind);
            }
            if let Some(path) = self.prompt.take_check_request() {
                self.prompt.flush()?;
                match check::at_prompt(path, &self.flags, &self.prompt.interpreter.interrupter()) {
                    Err(Failure::Io(error)) => return Err(error.into()),
                    Err(failure) => self.report(&Diagnostic::new(failure.to_string()).into())?,
                    Ok(()) => {}
                }
            }
        }
        Ok(last)
    }

    /// Shows an error, unless it is one that ends the process.
    pub fn report(&mut self, error: &Error) -> Result<(), End> {
        match error.kind {
            ErrorKind::Exit(status) => Err(End::Status(self.finish()?.max(status))),
            ErrorKind::Output(kind) => Err(io::Error::new(kind, error.diagnostic.message.clone()).into()),
            ErrorKind::Raised | ErrorKind::Interrupted | ErrorKind::Time | ErrorKind::Memory | ErrorKind::Internal => {
                const RED: Style = AnsiColor::Red.on_default().bold();
                self.failed = true;
                self.finish()?;
                Ok(writeln!(anstream::stderr(), "{RED}error:{RED:#} {error}")?)
            }
        }
    }

    /// Sends what output is left, and gives the status so far.
    pub fn finish(&mut self) -> io::Result<u8> {
        self.prompt.flush()?;
        Ok(self.failed.into())
    }
}
