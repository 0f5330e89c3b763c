//! The prompt: files to run and entries to evaluate, one top-level form at a time.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Serialize;

use super::{CallRow, Position, Texts};
use crate::board::Game;
use crate::course::{self, Assignment};
use crate::host::{CallTree, Console, Error, ErrorKind, Evaluation, Interpreter, Paused};
use crate::submission::digest;
use crate::syntax::{Datum, Files, Reader, Source};

/// An interpreter with the prelude, and the work that waits for it.
///
/// ```
/// use qubic::workflow::{Assignment, Prompt, Texts};
///
/// struct Screen;
///
/// impl qubic::embed::Console for Screen {
///     fn write(&mut self, text: &str) -> std::io::Result<()> {
///         Ok(print!("{text}"))
///     }
/// }
///
/// let mut prompt = Prompt::over_texts(Box::new(Screen), Texts::new(), Assignment::default(), 1)?;
/// prompt.enter("(car 0) (XXXStartGame)".into())?;
/// assert!(prompt.step().is_err());
/// // An entry goes on after an error.
/// assert!(prompt.has_steps() && prompt.step().is_ok());
/// # Ok::<(), qubic::embed::Error>(())
/// ```
pub struct Prompt {
    pub interpreter: Interpreter,
    steps: VecDeque<Step>,
    /// A run ends at its first error, and an entry goes on to its next form.
    is_run: bool,
    can_pause: bool,
    paused: Option<Paused>,
    /// The last that its host has been told of.
    call_tree: Option<Rc<CallTree>>,
}

enum Step {
    File(PathBuf),
    Expression(String),
    Form(Datum),
}

/// The game of the program whose StartGame or MarkMove ran last.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FollowedGame {
    prefix: String,
    /// A digest of its game variable, which tells whether a move has changed that.
    stored: Option<String>,
    position: Position,
    /// The illegal moves that the position lacks.
    skipped: usize,
}

impl Prompt {
    pub fn new(console: Box<dyn Console>, files: Files, assignment: Assignment, seed: u64) -> Result<Prompt, Error> {
        let can_pause = console.can_pause();
        let interpreter = course::interpreter(console, files, assignment, seed)?;
        Ok(Prompt { interpreter, steps: VecDeque::new(), is_run: false, can_pause, paused: None, call_tree: None })
    }

    /// A prompt whose `load` finds these texts and no others.
    pub fn over_texts(
        console: Box<dyn Console>,
        texts: Texts,
        assignment: Assignment,
        seed: u64,
    ) -> Result<Prompt, Error> {
        Prompt::new(console, Files::Open(texts), assignment, seed)
    }

    pub fn set_texts(&self, texts: Texts) {
        self.interpreter.set_files(Files::Open(texts));
    }

    /// Gets ready to run files and then expressions as DrRacket's Run does: every form, up to the first error.
    pub fn run(&mut self, files: Vec<PathBuf>, expressions: Vec<String>) {
        self.steps = files.into_iter().map(Step::File).chain(expressions.into_iter().map(Step::Expression)).collect();
        self.is_run = true;
    }

    /// Gets ready to evaluate what the user has typed.
    pub fn enter(&mut self, text: String) -> Result<(), Error> {
        self.enter_source(&Source::typed("<prompt>", 1, text))
    }

    pub fn enter_source(&mut self, entry: &Rc<Source>) -> Result<(), Error> {
        let forms = self.interpreter.prepare(entry)?.forms_with_tests_last();
        self.steps = forms.into_iter().map(Step::Form).collect();
        self.is_run = false;
        Ok(())
    }

    /// Whether what has been typed ends within a form. Any other fault is left for `enter` to explain.
    pub fn is_unfinished(text: &str) -> bool {
        Reader::first_error(text).is_some_and(|problem| problem.unfinished)
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Whether a form waits for a line that the console does not have yet.
    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// Reads the next file, or evaluates the next form and prints its value, or goes on with the one that is paused.
    pub fn step(&mut self) -> Result<(), Error> {
        let outcome = self.take_step();
        if let Err(error) = &outcome
            && (self.is_run || matches!(error.kind, ErrorKind::Interrupted | ErrorKind::Exit(_) | ErrorKind::Output(_)))
        {
            self.drop_steps();
        }
        outcome
    }

    /// Leaves the next step out, and gives its text.
    pub fn skip_step(&mut self) -> Option<String> {
        Some(match self.steps.pop_front()? {
            Step::File(path) => path.display().to_string(),
            Step::Expression(text) => text,
            Step::Form(form) => form.to_string(),
        })
    }

    pub fn drop_steps(&mut self) {
        self.steps.clear();
    }

    /// Sends what output is held back. On a screen it also ends an open line.
    pub fn flush(&self) -> io::Result<()> {
        self.interpreter.flush()
    }

    pub fn followed(&mut self, game: Game) -> Option<FollowedGame> {
        let course::Followed { prefix, stored, board, skipped } = course::followed(&mut self.interpreter, game)?;
        let stored = stored.map(|text| digest([text]));
        Some(FollowedGame { prefix, stored, position: Position::of(&board), skipped })
    }

    /// The file that `(check-program)` has asked to have checked, since this was last asked.
    pub fn take_check_request(&self) -> Option<PathBuf> {
        course::take_check_request(&self.interpreter)
    }

    /// The outermost calls, if `explain` has recorded some since this was last asked.
    pub fn take_explanation(&mut self) -> Option<Vec<CallRow>> {
        let latest = self.interpreter.call_tree()?;
        let is_known = self.call_tree.replace(latest.clone()).is_some_and(|known| Rc::ptr_eq(&known, &latest));
        (!is_known).then(|| self.calls_under(0, 0))
    }

    /// Some of the calls under one of that explanation's, after the first `skipped`.
    pub fn calls_under(&self, number: usize, skipped: usize) -> Vec<CallRow> {
        self.call_tree.as_ref().map(|tree| CallRow::under(tree, number, skipped)).unwrap_or_default()
    }

    fn take_step(&mut self) -> Result<(), Error> {
        if let Some(paused) = self.paused.take() {
            let evaluation = self.interpreter.resume(paused)?;
            return self.show(evaluation);
        }
        let program = match self.steps.pop_front() {
            Some(Step::File(path)) => self.interpreter.open(&path)?,
            Some(Step::Expression(text)) => self.interpreter.prepare(&Source::typed("<expression>", 1, text))?,
            Some(Step::Form(form)) => return self.evaluate(&form),
            None => return Ok(()),
        };
        for form in program.forms_to_run().into_iter().rev() {
            self.steps.push_front(Step::Form(form));
        }
        Ok(())
    }

    fn evaluate(&mut self, form: &Datum) -> Result<(), Error> {
        let evaluation = if self.can_pause {
            self.interpreter.evaluate_or_pause(form)?
        } else {
            Evaluation::Done(self.interpreter.evaluate(form)?)
        };
        self.show(evaluation)
    }

    fn show(&mut self, evaluation: Evaluation) -> Result<(), Error> {
        match evaluation {
            Evaluation::Done(value) => self.interpreter.print_result(&value)?,
            Evaluation::Paused(paused) => self.paused = Some(paused),
        }
        Ok(())
    }
}

/// An interpreter with the prelude, for our own calls.
pub(super) fn silent_interpreter(assignment: Assignment, seed: u64) -> Result<Interpreter, Error> {
    struct Silence;

    impl Console for Silence {
        fn write(&mut self, _: &str) -> io::Result<()> {
            Ok(())
        }
    }

    course::interpreter(Box::new(Silence), Files::Open(Texts::new()), assignment, seed)
}
