//! What is found wrong with a program's behaviour. Each summary is a function's name and then a complaint.

use std::fmt::Display;

use crate::check::language::Lacks;
use crate::check::{Detail, Example, Finding, Outline, Rule, Severity};
use crate::entrant::{Fault, FaultKind, Function, Names, Runtime};
use crate::syntax::Location;
use crate::terminal::command_or_page;

const ENDLESS_LOOP: &str =
    "Look for a recursion that never reaches its base case, where it was stopped or in a caller.";
const RACKET_MAY_BE_FASTER: &str = command_or_page(
    "If it is only slow, try --move-seconds, or --runtime racket, where a search may be faster.",
    "If it is only slow, it may be faster in DrRacket.",
);

pub struct Findings<'a> {
    names: &'a Names,
    outline: &'a Outline,
    runtime: Runtime,
    pub lacks: &'a Lacks,
    pub all: Vec<Finding>,
    /// Where each function has been seen to raise an error.
    failures: Vec<(Function, Location)>,
    /// Whether a call has failed on the way to a position. Every later check may meet it, so only one is reported.
    pub has_setup_fault: bool,
}

impl<'a> Findings<'a> {
    pub fn new(names: &'a Names, outline: &'a Outline, runtime: Runtime, lacks: &'a Lacks) -> Findings<'a> {
        Findings { names, outline, runtime, lacks, all: Vec::new(), failures: Vec::new(), has_setup_fault: false }
    }

    /// Whether some calls show that the function is faulty.
    pub fn is_proven_faulty(&self, function: Function) -> bool {
        let errors =
            self.all.iter().filter(|found| found.function == Some(function) && found.severity == Severity::Error);
        errors.flat_map(|error| &error.details).any(|detail| !matches!(detail, Detail::Text(_)))
    }

    /// Adds a finding at the function's line, and returns it for details to be added.
    pub fn add(&mut self, function: Function, severity: Severity, complaint: impl Display) -> &mut Finding {
        let (name, line) = (self.names.of(function), self.names.global(function).and_then(|global| global.line));
        let finding = Finding::new(Rule::Behaviour, severity, &format!("{name} {complaint}"));
        self.all.push_mut(Finding { function: Some(function), line, ..finding }.at(self.outline.definition(&name)))
    }

    /// Adds an error with the calls that show it.
    pub fn add_error(&mut self, function: Function, complaint: impl Display, example: Example) -> &mut Finding {
        let finding = self.add(function, Severity::Error, complaint);
        finding.add_example(example);
        finding
    }

    /// Adds an error for a call that did not return, at the line where it went wrong.
    pub fn add_fault(&mut self, function: Function, when: &str, fault: &Fault, example: Example) -> &mut Finding {
        let location = fault.diagnostic.location.as_deref();
        let (what, advice) = match fault.kind {
            FaultKind::Time => {
                let more = if self.runtime == Runtime::Steel { RACKET_MAY_BE_FASTER } else { "" };
                ("does not return in time", Some(format!("{ENDLESS_LOOP} {more}").trim_end().into()))
            }
            FaultKind::Memory => ("runs out of memory", Some(ENDLESS_LOOP.into())),
            FaultKind::Exit => ("calls exit", None),
            _ => ("raises an error", self.record_failure(function, fault)),
        };
        let (is_our_lack, name) = (self.lacks.explain(fault), self.names.of(function));
        let finding = self.add_error(function, format!("{what} {when}").trim_end(), example);
        finding.move_to(location);
        if is_our_lack {
            finding.excuse(&format!("{name} was not checked"), &fault.diagnostic.message);
        } else if let Some(advice) = advice {
            finding.is_consequence = !fault.exceeded_limit();
            finding.add_text(advice);
        }
        finding
    }

    /// Notes where an error arose, and gives advice if it was within another function that fails there by itself.
    fn record_failure(&mut self, function: Function, fault: &Fault) -> Option<String> {
        let location = fault.diagnostic.location.as_deref()?;
        self.failures.push((function, location.clone()));
        let mut others = self.failures.iter().filter(|(helper, known)| *helper != function && known == location);
        let &(helper, _) = others.find(|(helper, _)| fault.arose_in(&self.names.of(*helper)))?;
        Some(self.advice_to_mend(helper, "fails at the same place by itself"))
    }

    /// Says that the latest finding comes from a fault in `helper`.
    pub fn blame(&mut self, helper: Function, evidence: &str) {
        let advice = self.advice_to_mend(helper, evidence);
        let finding = self.all.last_mut().expect("blame follows a finding");
        finding.add_text(advice);
        finding.is_consequence = true;
    }

    /// Whether a function is unchecked for our lack.
    pub fn awaits(&self, function: Function) -> bool {
        self.all.iter().any(|found| found.function == Some(function) && found.awaits_instructor)
    }

    fn advice_to_mend(&self, helper: Function, evidence: &str) -> String {
        format!("It uses {}, which {evidence}. Mend that first.", self.names.of(helper))
    }
}
