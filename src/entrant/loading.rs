//! What is learnt of a program by loading it once, form by form.

use std::io;
use std::path::PathBuf;

use super::protocol::{Form, Global, LoadReport, Reply, Request, Step, keep_output};
use super::transport::Connection;
use super::{Cause, Fault, Launcher};
use crate::submission::{Bundle, Student, Submission};
use crate::syntax::{Diagnostic, Location};

/// The least CPU time for a top-level form.
const FORM_SECONDS: f64 = 2.0;
/// A form that defines nothing is usually a test game, so it gets only a part of a move's time.
const FORMS_A_MOVE: f64 = 30.0;
/// How many other seeds a form is tried with if it fails after random numbers have been drawn.
const TRIAL_SEEDS: u64 = 16;
/// CPU time for our own work in a worker, such as starting Racket.
pub const HOUSEKEEPING_SECONDS: f64 = 20.0;
/// After this many forms have passed a limit, the remaining ones that define nothing are not tried.
const RUNAWAY_LIMIT: usize = 3;
/// In either runtime's words for a file that it was not given.
const REFUSAL: &str = "an entrant may";

/// A program that has been loaded once, with what that showed.
pub struct Entrant {
    pub path: PathBuf,
    pub student: Option<Student>,
    /// The top-level forms that failed. Later loads leave them out, unless they work with another seed or make definitions.
    pub failed_forms: Vec<FailedForm>,
    /// What loading printed.
    pub output: String,
    pub globals: Vec<Global>,
    pub bundle: Bundle,
    launcher: Launcher,
    forms: Vec<Form>,
    steps: Vec<Step>,
    load_seconds: f64,
}

#[derive(Clone, Debug)]
pub struct FailedForm {
    /// Where the form starts. The fault may lie in a function that it calls.
    pub location: Option<Location>,
    pub definition: bool,
    pub fault: Fault,
    /// Whether it works with some other seed.
    pub was_unlucky: bool,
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
            forms: Vec::new(),
            steps: Vec::new(),
            load_seconds: 0.0,
        };
        let worker = match entrant.launch()? {
            (worker, Ok(forms)) => entrant.examine(worker, forms)?,
            // Racket refuses a whole module that requires an absent file.
            (_, Err(fault)) => {
                let absence = entrant.bundle.absent.first().filter(|_| fault.diagnostic.message.contains(REFUSAL));
                return Ok(Err(absence.map_or(fault.diagnostic, |(_, reason)| reason.clone())));
            }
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
                message.contains(REFUSAL) && (message.contains(name) || is_same_line)
            };
            match self.failed_forms.iter_mut().find(asks_for_it) {
                // The form was there to bring in definitions, so it is no test that should be removed.
                Some(form) => (form.fault.diagnostic, form.definition) = (reason.clone(), true),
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

    /// Where the top-level forms start that no load evaluates.
    pub fn left_out(&self) -> impl Iterator<Item = &Location> {
        let is_left_out = |&(index, _): &(usize, _)| self.steps.binary_search_by_key(&index, |step| step.form).is_err();
        self.forms.iter().enumerate().filter(is_left_out).filter_map(|(_, form)| form.location.as_ref())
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
    pub(super) fn load(
        &self,
        worker: Option<Connection>,
        seed: u64,
    ) -> io::Result<(Connection, Reply<Vec<FailedForm>>)> {
        let (worker, reply) = self.take_steps(worker, seed, &self.steps)?;
        let describe = |(form, fault): (usize, Fault)| {
            let step = *self.steps.iter().find(|step| step.form == form)?;
            Some(self.failed_form(step, fault))
        };
        Ok((worker, reply.map(|report| report.failures.into_iter().filter_map(describe).collect())))
    }

    fn failed_form(&self, step: Step, fault: Fault) -> FailedForm {
        let Form { definition, location } = &self.forms[step.form];
        FailedForm { location: location.clone(), definition: *definition, fault, was_unlucky: false, step }
    }

    fn take_steps(
        &self,
        worker: Option<Connection>,
        seed: u64,
        steps: &[Step],
    ) -> io::Result<(Connection, Reply<LoadReport>)> {
        let is_used = worker.is_some();
        let mut worker = match worker {
            Some(worker) => worker,
            None => match self.launch()? {
                (worker, Ok(_)) => worker,
                (_, Err(fault)) => return Err(io::Error::other(format!("a worker failed to start: {fault}"))),
            },
        };
        let state = self.globals.iter().filter(|global| global.assigned).map(|global| global.name.clone()).collect();
        let request = Request::Load { seed, steps: steps.into(), state };
        let reply: Reply<LoadReport> = worker.ask(request, HOUSEKEEPING_SECONDS + 3.0 * self.load_seconds)?;
        if is_used && reply.result.as_ref().is_ok_and(|report| report.is_worn) {
            drop(worker);
            return self.take_steps(None, seed, steps);
        }
        Ok((worker, reply))
    }

    /// Tries each form in turn, to learn which of them work.
    fn examine(&mut self, mut worker: Connection, forms: Vec<Form>) -> io::Result<Connection> {
        (worker, _) = self.load(Some(worker), 0)?;
        self.forms = forms;
        for form in 0..self.forms.len() {
            let definition = self.forms[form].definition;
            if !definition && self.failed_forms.iter().filter(|form| form.fault.is_runaway()).count() >= RUNAWAY_LIMIT {
                continue;
            }
            let seconds = FORM_SECONDS.max(self.launcher.move_seconds() / if definition { 1.0 } else { FORMS_A_MOVE });
            let reply = worker.ask(Request::Evaluate { form }, seconds)?;
            keep_output(&mut self.output, &reply.output);
            match reply.result {
                Ok(()) => {
                    // With room to spare, so that a form that just passed keeps passing.
                    self.steps.push(Step { form, seconds: seconds + 2.0 * reply.seconds });
                    self.load_seconds += reply.seconds;
                }
                Err(mut fault) => {
                    let spent = worker.is_spent_by(&fault);
                    if fault.cause == Cause::Time {
                        fault.diagnostic.notes.push(advice_on_time(definition));
                    } else if !fault.is_runaway() {
                        // It may be tried again in later loads.
                        self.load_seconds += reply.seconds;
                    }
                    self.failed_forms.push(self.failed_form(Step { form, seconds }, fault));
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
        if self.failed_forms.is_empty() {
            return Ok(worker);
        }
        let at_first = self.globals.len();
        let (mut worker, best_seed) = self.try_other_seeds(worker)?;
        self.steps = self.steps_and(|form| form.was_unlucky);
        (worker, _) = self.load(Some(worker), best_seed)?;
        self.list_globals(&mut worker)?;
        // A form can make definitions before it fails, as a `load` of a file that ends in a test does.
        if self.globals.len() < at_first {
            self.steps = self.steps_and(|form| !form.fault.is_runaway() && !form.was_unlucky);
            (worker, _) = self.load(Some(worker), best_seed)?;
            self.list_globals(&mut worker)?;
        }
        Ok(worker)
    }

    /// Finds the forms that failed only by chance, and a seed with which the fewest fail.
    fn try_other_seeds(&mut self, mut worker: Connection) -> io::Result<(Connection, u64)> {
        let is_in_doubt = |form: &FailedForm| !form.fault.is_runaway() && !form.was_unlucky;
        let steps = self.steps_and(is_in_doubt);
        let (mut best_seed, mut fewest) = (0, steps.len() - self.steps.len());
        for seed in 1..=TRIAL_SEEDS {
            if !self.failed_forms.iter().any(is_in_doubt) {
                break;
            }
            let reply;
            (worker, reply) = self.take_steps(Some(worker), seed, &steps)?;
            let Ok(LoadReport { failures, has_drawn, .. }) = reply.result else {
                return Ok((self.load(None, 0)?.0, 0));
            };
            if !has_drawn {
                break;
            }
            for form in self.failed_forms.iter_mut().filter(|form| is_in_doubt(form)) {
                form.was_unlucky = failures.iter().all(|&(failed, _)| failed != form.step.form);
            }
            (fewest, best_seed) = (fewest, best_seed).min((failures.len(), seed));
        }
        Ok((worker, best_seed))
    }

    /// The steps, with some of the failed forms in their places.
    fn steps_and(&self, is_wanted: impl Fn(&FailedForm) -> bool) -> Vec<Step> {
        let more = self.failed_forms.iter().filter(|form| is_wanted(form)).map(|form| form.step);
        let mut steps = Vec::from_iter(self.steps.iter().copied().chain(more));
        steps.sort_by_key(|step| step.form);
        steps
    }

    fn list_globals(&mut self, worker: &mut Connection) -> io::Result<()> {
        self.globals = worker.ask(Request::Globals, HOUSEKEEPING_SECONDS)?.result.unwrap_or_default();
        Ok(())
    }
}

fn advice_on_time(definition: bool) -> String {
    if definition {
        return "a definition has the time of a move, which --move-seconds sets".into();
    }
    format!(
        "a form that defines nothing has 1/{FORMS_A_MOVE} of --move-seconds, and at least {FORM_SECONDS} s; \
         raise that, or do the work in a definition"
    )
}
