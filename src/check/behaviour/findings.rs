//! What is found wrong with a program's behaviour. Each summary is a function's name and then a `predicate`.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::check::{Detail, Example, Finding, Lookalikes, Outline, Rule, Severity};
use crate::entrant::{Cause, Fault, Function, Names, Runtime};
use crate::syntax::{Diagnostic, Location};

pub struct Findings<'a> {
    names: &'a Names,
    outline: &'a Outline,
    runtime: Runtime,
    all: Vec<Finding>,
    /// The functions that an example shows to be faulty.
    proven_faulty: BTreeSet<Function>,
    /// Where each function has been seen to raise an error.
    failures: Vec<(Function, Location)>,
    has_setup_fault: bool,
}

impl<'a> Findings<'a> {
    pub fn new(names: &'a Names, outline: &'a Outline, runtime: Runtime) -> Findings<'a> {
        let (all, proven_faulty, failures) = Default::default();
        Findings { names, outline, runtime, all, proven_faulty, failures, has_setup_fault: false }
    }

    pub fn is_proven_faulty(&self, function: Function) -> bool {
        self.proven_faulty.contains(&function)
    }

    /// The findings after the first `known`.
    pub fn since(&mut self, known: usize) -> &mut [Finding] {
        &mut self.all[known..]
    }

    pub fn all(&self) -> &[Finding] {
        &self.all
    }

    /// Adds a finding at the function's line, and returns it for details to be added.
    pub fn add(&mut self, function: Function, severity: Severity, predicate: impl Display) -> &mut Finding {
        let (name, line) = (self.names.of(function), self.names.global(function).and_then(|global| global.line));
        let finding = Finding::new(Rule::Behaviour, severity, &format!("{name} {predicate}"));
        self.all.push(Finding { function: Some(function), line, ..finding }.at(self.outline.definition(&name)));
        self.all.last_mut().expect("one was just added")
    }

    /// Adds an error with the calls that show it.
    pub fn add_error(&mut self, function: Function, predicate: impl Display, example: Example) -> &mut Finding {
        self.add_proven(function, predicate, Detail::Example(example))
    }

    /// Adds an error with the two games that show it.
    pub fn add_confusion(&mut self, function: Function, predicate: &str, games: Lookalikes) -> &mut Finding {
        self.add_proven(function, predicate, Detail::Lookalikes(games))
    }

    fn add_proven(&mut self, function: Function, predicate: impl Display, evidence: Detail) -> &mut Finding {
        self.proven_faulty.insert(function);
        let finding = self.add(function, Severity::Error, predicate);
        finding.details.push(evidence);
        finding
    }

    /// Adds an error for a call that did not return, at the line where it went wrong.
    pub fn add_fault(&mut self, function: Function, when: &str, fault: &Fault, example: Example) -> &mut Finding {
        let what = match fault.cause {
            Cause::Error => "raises an error",
            Cause::Time => "does not return in time",
            Cause::Memory => "runs out of memory",
            Cause::Exit => "calls exit",
        };
        let may_be_slow = fault.cause == Cause::Time && self.runtime == Runtime::Steel;
        let finding = self.add_error(function, format!("{what} {when}").trim_end(), example);
        finding.move_to(fault.diagnostic.location.as_deref());
        if may_be_slow {
            finding
                .add_text("If it is only slow, try --move-seconds, or --runtime racket, which is a few times faster.");
        }
        if let Some(location) = fault.diagnostic.location.as_deref().filter(|_| fault.cause == Cause::Error) {
            let is_cause = |(helper, known): &&(Function, Location)| {
                *helper != function && known == location && arose_in(&fault.diagnostic, &self.names.of(*helper))
            };
            if let Some(&(helper, _)) = self.failures.iter().find(is_cause) {
                self.blame(helper, "fails at the same place by itself");
            }
            self.failures.push((function, location.clone()));
        }
        self.all.last_mut().expect("one was just added")
    }

    /// Like `add_fault`, for a call on the way to a position. Every later check may meet it, so only one is kept.
    pub fn add_setup_fault(&mut self, function: Function, fault: &Fault, example: Example) {
        if !std::mem::replace(&mut self.has_setup_fault, true) {
            let when = if function == Function::StartGame { "in a later game" } else { "on a legal move" };
            self.add_fault(function, when, fault, example);
        }
    }

    /// Says that the latest finding comes from a fault in `helper`.
    pub fn blame(&mut self, helper: Function, evidence: &str) {
        let advice = format!("It uses {}, which {evidence}. Mend that first.", self.names.of(helper));
        self.all.last_mut().into_iter().for_each(|finding| finding.add_text(&advice));
    }
}

/// Whether a function is the one that raised an error, or among the calls that its notes say led there.
fn arose_in(error: &Diagnostic, function: &str) -> bool {
    let mut words = error.notes.iter().flat_map(|note| note.split([' ', '(', ')', ',']));
    error.function.as_deref() == Some(function) || words.any(|word| word == function)
}
