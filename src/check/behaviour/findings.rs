//! What is found wrong with a program's behaviour. Each summary is a function's name and then a `predicate`.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::check::{Detail, Example, Finding, Lookalikes, Outline, Rule, Severity, listed};
use crate::entrant::{Cause, Fault, Function, Names, Runtime};

pub struct Findings<'a> {
    names: &'a Names,
    runtime: Runtime,
    all: Vec<Finding>,
    /// The functions that an example shows to be faulty.
    proven_faulty: BTreeSet<Function>,
    has_setup_fault: bool,
}

impl<'a> Findings<'a> {
    pub fn new(names: &'a Names, runtime: Runtime) -> Findings<'a> {
        Findings { names, runtime, all: Vec::new(), proven_faulty: BTreeSet::new(), has_setup_fault: false }
    }

    pub fn all(&self) -> &[Finding] {
        &self.all
    }

    /// Adds a finding at the function's line, and returns it for details to be added.
    pub fn add(&mut self, function: Function, severity: Severity, predicate: impl Display) -> &mut Finding {
        let summary = format!("{} {predicate}", self.names.of(function));
        let line = self.names.global(function).and_then(|global| global.line);
        self.all.push(Finding { function: Some(function), line, ..Finding::new(Rule::Behaviour, severity, &summary) });
        self.all.last_mut().expect("one was just added")
    }

    /// Adds an error with the calls that show it.
    pub fn add_error(&mut self, function: Function, predicate: impl Display, example: Example) -> &mut Finding {
        self.add_proven(function, predicate, Detail::Example(example))
    }

    /// Adds an error with the two games that show it.
    pub fn add_confusion(&mut self, function: Function, predicate: &str, games: Lookalikes) {
        self.add_proven(function, predicate, Detail::Lookalikes(games));
    }

    fn add_proven(&mut self, function: Function, predicate: impl Display, evidence: Detail) -> &mut Finding {
        self.proven_faulty.insert(function);
        let finding = self.add(function, Severity::Error, predicate);
        finding.details.push(evidence);
        finding
    }

    /// Adds an error for a call that did not return, at the line where it went wrong.
    pub fn add_fault(&mut self, function: Function, when: &str, fault: &Fault, example: Example) {
        let what = match fault.cause {
            Cause::Error => "raises an error",
            Cause::Time => "does not return in time",
            Cause::Memory => "runs out of memory",
            Cause::Exit => "calls exit",
        };
        let may_be_slow = fault.cause == Cause::Time && self.runtime == Runtime::Steel;
        let finding = self.add_error(function, format!("{what} {when}").trim_end(), example);
        finding.line = fault.diagnostic.line().or(finding.line);
        if may_be_slow {
            finding.add_text("If it is only slow, try --runtime racket, which is much faster, or --move-seconds.");
        }
    }

    /// Like `add_fault`, for a call on the way to a position. Every later check may meet it, so only one is kept.
    pub fn add_setup_fault(&mut self, function: Function, fault: &Fault, example: Example) {
        if !std::mem::replace(&mut self.has_setup_fault, true) {
            let when = if function == Function::StartGame { "in a later game" } else { "on a legal move" };
            self.add_fault(function, when, fault, example);
        }
    }

    /// Adds advice to the latest finding, unless there are still only `known` findings.
    pub fn advise_if_more_than(&mut self, known: usize, advice: String) {
        if let Some(finding) = self.all[known..].last_mut() {
            finding.add_text(advice);
        }
    }

    /// The findings. Where a faulty function calls another, its last error says that the fault may be that one's alone.
    pub fn with_causes(mut self, outline: &Outline) -> Vec<Finding> {
        for &function in &self.proven_faulty {
            let used = outline.reachable([self.names.of(function)], None);
            let others = self.proven_faulty.iter().filter(|&&other| other != function);
            let causes = Vec::from_iter(others.map(|&other| self.names.of(other)).filter(|name| used.contains(name)));
            let is_own_error =
                |finding: &&mut Finding| finding.function == Some(function) && finding.severity == Severity::Error;
            if let Some(finding) = self.all.iter_mut().rfind(is_own_error).filter(|_| !causes.is_empty()) {
                finding.add_text(format!("It uses {}, which you should mend first.", listed(&causes)));
            }
        }
        self.all
    }
}
