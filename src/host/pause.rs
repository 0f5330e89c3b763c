//! Evaluation for the page's prompt, whose console cannot wait for a line. See also scheme/builtins/input.scm.

use super::{Error, Interpreter, Value};
use crate::syntax::{Datum, Files};

pub enum Evaluation {
    Done(Value),
    Paused(Paused),
}

/// A form that waits for a line of input, as a function that goes on with it.
pub struct Paused(Value);

impl Interpreter {
    /// Like [`Interpreter::evaluate`], but it pauses if the form wants a line that the console does not have yet.
    pub fn evaluate_or_pause(&mut self, form: &Datum) -> Result<Evaluation, Error> {
        let body = self.run(|interpreter| interpreter.context.lower(form))?;
        self.resume(Paused(body))
    }

    pub fn resume(&mut self, Paused(body): Paused) -> Result<Evaluation, Error> {
        let outcome = self.call_built_in("call-pausable", &[body])?;
        let (is_done, value) = outcome.as_pair().expect("call-pausable gives a pair");
        Ok(if is_done.is_true() { Evaluation::Done(value.clone()) } else { Evaluation::Paused(Paused(value.clone())) })
    }

    /// Changes what `load` finds, as when the user has edited a file.
    pub fn set_files(&self, files: Files) {
        self.context.namespace.borrow_mut().expander.files = files;
    }
}
