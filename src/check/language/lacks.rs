//! What a program needs that Racket has and we lack. Nobody may lose points for that.

use std::collections::BTreeSet;

use super::exports;
use super::names::Namespace;
use crate::check::parsed::{ParsedProgram, defines_global};
use crate::entrant::{Entrant, Fault, FaultKind, Runtime};
use crate::syntax::{Diagnostic, Role, Target};

#[derive(Default)]
pub struct Lacks {
    /// If so, it has those names.
    is_racket: bool,
    has_hidden_form: bool,
    /// Those that DrRacket would know.
    names: BTreeSet<String>,
    /// The texts of a program of which some definition could not be made. Any name in them may be missing for that.
    spoilt_texts: Vec<String>,
}

impl Lacks {
    pub fn of(parsed: Option<&ParsedProgram>, entrant: &Entrant) -> Lacks {
        let mut lacks = Lacks { is_racket: entrant.launcher().runtime() == Runtime::Racket, ..Lacks::default() };
        let Some(parsed) = parsed else { return lacks };
        let defined: Vec<_> = parsed.survey.uses.iter().filter(|used| defines_global(used)).collect();
        let globals: Vec<_> = entrant.globals.iter().collect();
        let namespace = Namespace::new(&parsed.programs().collect::<Vec<_>>(), &defined, &globals);
        for used in
            parsed.survey.uses.iter().filter(|used| (used.target, used.role) == (Target::Global, Role::Reference))
        {
            if !namespace.is_own(&used.name) && namespace.unknown(used).is_none() {
                lacks.names.insert(used.name.to_string());
            }
        }
        if entrant.failed_forms.iter().any(|form| lacks.explain(&form.fault)) {
            lacks.spoilt_texts = entrant.sources.files.iter().map(|file| file.text.clone()).collect();
        }
        lacks.has_hidden_form = parsed.survey.errors.iter().any(Diagnostic::is_unsupported);
        lacks
    }

    pub fn explain(&self, fault: &Fault) -> bool {
        match &fault.kind {
            FaultKind::UndefinedName(name) => self.explain_absence(name),
            kind => *kind == FaultKind::Unsupported,
        }
    }

    pub fn explain_absence(&self, name: &str) -> bool {
        !self.is_racket && self.has_name(name) || self.spoilt_texts.iter().any(|text| text.contains(name))
    }

    /// Whether the instructor's own calls failed for a name of Racket's.
    pub fn explain_in_test(&self, fault: &Fault, calls: &str) -> bool {
        matches!(&fault.kind, FaultKind::UndefinedName(name)
            if !self.is_racket && calls.contains(name) && exports::find("racket", name).is_some())
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether a form that we could not look into is one that we lack.
    pub fn spoil_a_form(&self) -> bool {
        self.has_hidden_form
    }
}
