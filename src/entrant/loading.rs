//! The first load of a program, which tries it form by form to learn what later loads can evaluate.

use std::io;
use std::sync::Arc;

use super::protocol::{Request, Step, keep_output};
use super::session::HOUSEKEEPING_SECONDS;
use super::{Entrant, FailedForm, FaultKind, Launcher, Session};
use crate::submission::Submission;
use crate::syntax::Diagnostic;
use crate::terminal::command_or_page;

/// The least CPU time for a top-level form.
const FORM_SECONDS: f64 = 2.0;
/// A form that defines nothing is usually a test game, so it gets only a part of a move's time.
const FORMS_PER_MOVE: f64 = 30.0;
/// How many other seeds a form is tried with if it fails after random numbers have been drawn.
const TRIAL_SEEDS: u64 = 16;
/// After this many forms have passed a limit, the remaining ones that define nothing are not tried.
const RUNAWAY_LIMIT: usize = 3;

impl Session {
    /// Loads a file for the first time, with seed 0. The inner error says why it cannot be read as a program at all.
    pub fn load(launcher: &Launcher, submission: &Submission) -> io::Result<Result<Session, Diagnostic>> {
        let sources = match &submission.sources {
            Ok(sources) => sources.clone(),
            Err(refusal) => return Ok(Err(refusal.clone())),
        };
        let mut session = Session::new(Arc::new(Entrant {
            path: submission.path.clone(),
            student: submission.student.clone(),
            failed_forms: Vec::new(),
            output: String::new(),
            globals: Vec::new(),
            launcher: launcher.clone(),
            sources,
            forms: Vec::new(),
            steps: Vec::new(),
            load_seconds: 0.0,
        }));
        session.entrant_mut().forms = match session.start_worker()? {
            Ok(forms) => forms,
            Err(fault) if fault.kind == FaultKind::Unsupported => return Ok(Err(fault.diagnostic.unsupported())),
            Err(fault) => return Ok(Err(*fault.diagnostic)),
        };
        session.try_each_form()?;
        session.list_globals()?;
        if !session.entrant.failed_forms.is_empty() {
            session.keep_useful_failures()?;
        }
        session.entrant_mut().collect_warnings();
        match session.reset(0)?.result {
            Ok(()) => Ok(Ok(session)),
            Err(fault) => Ok(Err(*fault.diagnostic)),
        }
    }

    fn entrant_mut(&mut self) -> &mut Entrant {
        Arc::get_mut(&mut self.entrant).expect("an entrant is shared only after its first load")
    }

    fn try_each_form(&mut self) -> io::Result<()> {
        self.reset(0)?;
        let move_seconds = self.entrant.launcher.move_seconds();
        for form in 0..self.entrant.forms.len() {
            let definition = self.entrant.forms[form].definition;
            let runaways = self.entrant.failed_forms.iter().filter(|form| form.fault.exceeded_limit());
            if !definition && runaways.count() >= RUNAWAY_LIMIT {
                continue;
            }
            let seconds = FORM_SECONDS.max(if definition { move_seconds } else { move_seconds / FORMS_PER_MOVE });
            let reply = self.ask::<()>(Request::Evaluate(Step { form, seconds }), seconds)?;
            let entrant = self.entrant_mut();
            keep_output(&mut entrant.output, &reply.output);
            // Only a form that passed a limit is sure to be left out of later loads.
            if !reply.result.as_ref().is_err_and(|fault| fault.exceeded_limit()) {
                entrant.load_seconds += reply.seconds;
            }
            let Err(mut fault) = reply.result else {
                // With room to spare, so that a form that just passed keeps passing.
                entrant.steps.push(Step { form, seconds: seconds + 2.0 * reply.seconds });
                continue;
            };
            if fault.kind == FaultKind::Time {
                fault.diagnostic.notes.push(advice_on_time(definition));
            }
            entrant.failed_forms.push(entrant.failed_form(Step { form, seconds }, fault));
        }
        Ok(())
    }

    /// Has later loads evaluate the forms that failed only by chance, and the others too if that defines more names.
    fn keep_useful_failures(&mut self) -> io::Result<()> {
        let defined = self.entrant.globals.len();
        let best_seed = self.try_other_seeds()?;
        self.entrant_mut().steps = self.entrant.steps_with(|form| form.works_with_other_seed);
        self.reset(best_seed)?;
        self.list_globals()?;
        // A form can make definitions before it fails, as a `load` of a file that ends in a test does.
        if self.entrant.globals.len() < defined {
            self.entrant_mut().steps = self.entrant.steps_with(is_worth_retrying);
            self.reset(best_seed)?;
            self.list_globals()?;
        }
        Ok(())
    }

    /// Finds the forms that failed only by chance, and gives a seed with which the fewest fail.
    fn try_other_seeds(&mut self) -> io::Result<u64> {
        let steps = self.entrant.steps_with(is_worth_retrying);
        let (mut best_seed, mut fewest_failures) = (0, steps.len() - self.entrant.steps.len());
        for seed in 1..=TRIAL_SEEDS {
            if !self.entrant.failed_forms.iter().any(is_worth_retrying) {
                break;
            }
            let Ok(report) = self.load_steps(seed, &steps)?.result else { return Ok(0) };
            if !report.used_random {
                break;
            }
            for form in self.entrant_mut().failed_forms.iter_mut().filter(|form| is_worth_retrying(form)) {
                form.works_with_other_seed = report.failures.iter().all(|(step, _)| step.form != form.step.form);
            }
            if report.failures.len() < fewest_failures {
                best_seed = seed;
                fewest_failures = report.failures.len();
            }
        }
        Ok(best_seed)
    }

    fn list_globals(&mut self) -> io::Result<()> {
        self.entrant_mut().globals = self.ask(Request::Globals, HOUSEKEEPING_SECONDS)?.result.unwrap_or_default();
        Ok(())
    }
}

impl Entrant {
    /// The steps, with some of the failed forms in their places.
    fn steps_with(&self, is_wanted: impl Fn(&FailedForm) -> bool) -> Vec<Step> {
        let mut steps = self.steps.clone();
        steps.extend(self.failed_forms.iter().filter(|form| is_wanted(form)).map(|form| form.step));
        steps.sort_by_key(|step| step.form);
        steps
    }

    /// Warns of our choices, and of each missing helper file that no failed form tells of.
    fn collect_warnings(&mut self) {
        self.sources.warnings.extend(self.sources.choices.clone());
        for (_, reason) in &self.sources.absent {
            match self.failed_forms.iter().position(|form| self.absence_behind(&form.fault) == Some(reason)) {
                // The form was there to bring in definitions, so it is no test that should be removed.
                Some(index) => self.failed_forms[index].definition = true,
                None => self.sources.warnings.push(reason.clone()),
            }
        }
    }
}

fn is_worth_retrying(form: &FailedForm) -> bool {
    !form.fault.exceeded_limit() && !form.works_with_other_seed
}

fn advice_on_time(definition: bool) -> String {
    if definition {
        return command_or_page(
            "a definition has the time of a move, which --move-seconds sets",
            "a definition has the time of a move",
        )
        .into();
    }
    let (time, raise) = (command_or_page("--move-seconds", "a move's time"), command_or_page("raise that, or ", ""));
    format!(
        "a form that defines nothing has 1/{FORMS_PER_MOVE} of {time}, and at least {FORM_SECONDS} s; \
         {raise}do the work in a definition"
    )
}
