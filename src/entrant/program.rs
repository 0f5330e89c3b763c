use std::path::{Path, PathBuf};

use super::protocol::{Form, Step};
use super::{Fault, FaultKind, Global, Launcher};
use crate::submission::{Sources, Student};
use crate::syntax::{Diagnostic, Location};

/// A program that has been loaded once, with what that showed.
pub struct Entrant {
    pub path: PathBuf,
    pub student: Option<Student>,
    /// The top-level forms that failed. Later loads leave them out, unless they work with another seed or make definitions.
    pub failed_forms: Vec<FailedForm>,
    /// What loading printed.
    pub output: String,
    pub globals: Vec<Global>,
    pub sources: Sources,
    pub(super) launcher: Launcher,
    pub(super) forms: Vec<Form>,
    /// The forms that each load evaluates, in their order.
    pub(super) steps: Vec<Step>,
    pub(super) load_seconds: f64,
}

pub struct FailedForm {
    /// Where the form starts. The fault may lie in a function that it calls.
    pub location: Option<Location>,
    pub definition: bool,
    pub fault: Fault,
    pub works_with_other_seed: bool,
    pub(super) step: Step,
}

impl Entrant {
    /// What the reader had to repair, which file or player was taken, and helpers that are missing.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.sources.warnings
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// The line on which a global is defined.
    pub fn location_of(&self, name: &str) -> Option<Location> {
        let line = self.globals.iter().find(|global| global.name == name)?.line?;
        self.sources.files.iter().find_map(|file| {
            let (before, after) = file.text.lines().nth(line.checked_sub(1)?)?.split_once(name)?;
            Some(Location::new(&file.path, line, [before, name, after]))
        })
    }

    /// Where the top-level forms start that no load evaluates.
    pub fn left_out(&self) -> impl Iterator<Item = &Location> {
        let is_left_out = |index: &usize| self.steps.binary_search_by_key(index, |step| step.form).is_err();
        (0..self.forms.len()).filter(is_left_out).filter_map(|index| self.forms[index].location.as_ref())
    }

    pub(super) fn failed_form(&self, step: Step, fault: Fault) -> FailedForm {
        let Form { definition, location } = &self.forms[step.form];
        FailedForm { location: location.clone(), definition: *definition, fault, works_with_other_seed: false, step }
    }

    /// Why the program lacks a helper file, if asking for one is what failed.
    pub(super) fn absence_behind(&self, fault: &Fault) -> Option<&Diagnostic> {
        let FaultKind::MissingFile(path) = &fault.kind else { return None };
        // Racket looks for a required `.ss` file under the suffix `.rkt`.
        let is_named = |name| Path::new(path).ends_with(name) || Path::new(path).with_extension("ss").ends_with(name);
        let named = self.sources.absent.iter().filter(|(name, _)| is_named(name));
        named.max_by_key(|(name, _)| name.len()).map(|(_, reason)| reason)
    }
}
