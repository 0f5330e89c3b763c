//! What is learnt of a program by loading it once, form by form.

use std::io;
use std::path::PathBuf;

use super::protocol::{Form, Global, Reply, Request, Step, keep_output};
use super::transport::Connection;
use super::{Fault, Launcher};
use crate::submission::{Bundle, Student, Submission};
use crate::syntax::{Diagnostic, Location};

/// CPU time for a top-level form that defines nothing, such as a test game.
const FORM_SECONDS: f64 = 2.0;
/// CPU time for our own work in a worker, such as starting Racket.
pub const HOUSEKEEPING_SECONDS: f64 = 20.0;
/// After this many forms have passed a limit, the remaining ones that define nothing are not tried.
const RUNAWAY_LIMIT: usize = 3;

/// A program that has been loaded once, with what that showed.
pub struct Entrant {
    pub path: PathBuf,
    pub student: Option<Student>,
    /// The top-level forms that failed. Later loads leave them out, unless that would lose definitions.
    pub failed_forms: Vec<FailedForm>,
    /// What loading printed.
    pub output: String,
    pub globals: Vec<Global>,
    pub bundle: Bundle,
    launcher: Launcher,
    steps: Vec<Step>,
    load_seconds: f64,
}

#[derive(Clone, Debug)]
pub struct FailedForm {
    /// Where the form starts. The fault may lie in a function that it calls.
    pub location: Option<Location>,
    pub definition: bool,
    pub fault: Fault,
    step: Step,
}

impl Entrant {
    /// Loads a file for the first time, and returns the worker that did it too.
    pub(super) fn open(
        launcher: &Launcher,
        submission: &Submission,
    ) -> io::Result<Result<(Entrant, Connection), Diagnostic>> {
        let bundle = match &submission.bundle {
            Ok(bundle) => bundle.clone(),
            Err(refusal) => return Ok(Err(refusal.clone())),
        };
        let mut entrant = Entrant {
            path: submission.path.clone(),
            student: submission.student.clone(),
            failed_forms: Vec::new(),
            output: String::new(),
            globals: Vec::new(),
            launcher: launcher.clone(),
            bundle,
            steps: Vec::new(),
            load_seconds: 0.0,
        };
        let worker = match entrant.launch()? {
            (worker, Ok(forms)) => entrant.examine(worker, forms)?,
            (_, Err(fault)) => return Ok(Err(fault.diagnostic)),
        };
        let worker = entrant.find_globals(worker)?;
        entrant.explain_absences();
        Ok(Ok((entrant, worker)))
    }

    /// A worker cannot know why it lacks a file, so its refusal gives way to the reason.
    fn explain_absences(&mut self) {
        let Bundle { absent, warnings, choices, .. } = &mut self.bundle;
        warnings.extend(choices.iter().cloned());
        for (name, reason) in absent.iter() {
            let asks_for_it = |form: &&mut FailedForm| {
                let message = &form.fault.diagnostic.message;
                let is_same_line = form.location.as_ref().map(|location| location.line) == reason.line();
                message.contains("an entrant may") && (message.contains(name) || is_same_line)
            };
            match self.failed_forms.iter_mut().find(asks_for_it) {
                Some(form) => form.fault.diagnostic = reason.clone(),
                None => warnings.push(reason.clone()),
            }
        }
    }

    /// What the reader had to repair, which file or player was taken, and helpers that are missing.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.bundle.warnings
    }

    /// The line on which a global is defined.
    pub fn location_of(&self, name: &str) -> Option<Location> {
        let line = self.globals.iter().find(|global| global.name == name)?.line?;
        let mut lines =
            self.bundle.files.iter().filter_map(|file| Some((file, file.text.lines().nth(line.checked_sub(1)?)?)));
        lines.find_map(|(file, text)| {
            let (before, after) = text.split_once(name)?;
            Some(Location::new(&file.path, line, [before, name, after]))
        })
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// A new worker that has read the program, with its forms.
    fn launch(&self) -> io::Result<(Connection, Result<Vec<Form>, Fault>)> {
        let mut worker = self.launcher.launch()?;
        let request = Request::Open {
            files: self.bundle.files_to_run(),
            compilation: self.launcher.limits.compilation,
            library_folders: self.launcher.library_folders.clone(),
            memory_limit: self.launcher.limits().memory_bytes(),
        };
        let forms = worker.ask(request, HOUSEKEEPING_SECONDS)?.result;
        Ok((worker, forms))
    }

    /// Loads the forms that are known to work, in this worker if it still lives.
    pub(super) fn load(&self, worker: Option<Connection>, seed: u64) -> io::Result<(Connection, Reply<()>)> {
        let mut worker = match worker {
            Some(worker) => worker,
            None => match self.launch()? {
                (worker, Ok(_)) => worker,
                (_, Err(fault)) => return Err(io::Error::other(format!("a worker failed to start: {fault}"))),
            },
        };
        let state = self.globals.iter().filter(|global| global.assigned).map(|global| global.name.clone()).collect();
        let request = Request::Load { seed, steps: self.steps.clone(), state };
        let reply = worker.ask(request, HOUSEKEEPING_SECONDS + 3.0 * self.load_seconds)?;
        Ok((worker, reply))
    }

    /// Tries each form in turn, to learn which of them work.
    fn examine(&mut self, mut worker: Connection, forms: Vec<Form>) -> io::Result<Connection> {
        (worker, _) = self.load(Some(worker), 0)?;
        for (form, Form { definition, location }) in forms.into_iter().enumerate() {
            if !definition && self.failed_forms.iter().filter(|form| form.fault.is_runaway()).count() >= RUNAWAY_LIMIT {
                continue;
            }
            let seconds = if definition { self.launcher.move_seconds().max(FORM_SECONDS) } else { FORM_SECONDS };
            let reply = worker.ask(Request::Evaluate { form }, seconds)?;
            keep_output(&mut self.output, &reply.output);
            match reply.result {
                Ok(()) => {
                    // With room to spare, so that a form that just passed keeps passing.
                    self.steps.push(Step { form, seconds: seconds + 2.0 * reply.seconds });
                    self.load_seconds += reply.seconds;
                }
                Err(fault) => {
                    let spent = worker.is_spent_by(&fault);
                    self.failed_forms.push(FailedForm { location, definition, fault, step: Step { form, seconds } });
                    if spent {
                        (worker, _) = self.load(None, 0)?;
                    }
                }
            }
        }
        Ok(worker)
    }

    fn find_globals(&mut self, mut worker: Connection) -> io::Result<Connection> {
        self.list_globals(&mut worker)?;
        let at_first = self.globals.len();
        if !self.failed_forms.is_empty() {
            (worker, _) = self.load(Some(worker), 0)?;
            self.list_globals(&mut worker)?;
        }
        // A form can make definitions before it fails, as a `load` of a file that ends in a test does.
        if self.globals.len() < at_first {
            self.steps.extend(self.failed_forms.iter().filter(|form| !form.fault.is_runaway()).map(|form| form.step));
            self.steps.sort_by_key(|step| step.form);
            (worker, _) = self.load(Some(worker), 0)?;
            self.list_globals(&mut worker)?;
        }
        Ok(worker)
    }

    fn list_globals(&mut self, worker: &mut Connection) -> io::Result<()> {
        self.globals = worker.ask(Request::Globals, HOUSEKEEPING_SECONDS)?.result.unwrap_or_default();
        Ok(())
    }
}
