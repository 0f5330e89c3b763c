//! Wording what is found about the program under test.

use std::fmt::Display;

use super::Subject;
use crate::board::{Cell, Position};
use crate::check::example::{Calls, Example};
use crate::check::{Finding, Function, Rule, Severity};
use crate::entrant::{Cause, Fault, Runtime, Value, call_text};

impl Subject<'_> {
    pub fn call_text(&self, function: Function, arguments: &[Value]) -> String {
        call_text(&self.names.of(function), arguments)
    }

    pub fn mark_text(&self, cell: Cell) -> String {
        self.call_text(Function::MarkMove, &self.arguments(Function::MarkMove, self.suite.game.move_to(cell)))
    }

    /// The calls that lead to a position.
    pub fn calls_to(&self, position: &Position) -> Calls {
        let start = Calls::default().then(self.call_text(Function::StartGame, &[]));
        position.moves().iter().fold(start, |calls, &cell| calls.then(self.mark_text(cell)))
    }

    /// A finding whose summary is the function's name and then `predicate`.
    pub fn finding(&self, function: Function, severity: Severity, predicate: impl Display) -> Finding {
        let summary = format!("{} {predicate}", self.names.of(function));
        let line = self.names.functions.get(&function).and_then(|global| global.line);
        Finding { function: Some(function), line, ..Finding::new(Rule::Behaviour, severity, &summary) }
    }

    pub fn error(&self, function: Function, predicate: impl Display) -> Finding {
        self.finding(function, Severity::Error, predicate)
    }

    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Reports an error with the calls that show it.
    pub fn accuse(&mut self, function: Function, predicate: impl Display, example: impl Display) {
        self.proven.insert(function);
        self.report(self.error(function, predicate).with(example));
    }

    /// Reports a call that did not return, at the line where it went wrong.
    pub fn accuse_of_fault(&mut self, function: Function, when: &str, fault: &Fault, example: Example) {
        let what = match fault.cause {
            Cause::Error => "raises an error",
            Cause::Time => "does not return in time",
            Cause::Memory => "runs out of memory",
            Cause::Exit => "calls exit",
        };
        let mut finding = self.error(function, format!("{what} {when}").trim_end()).with(example);
        if fault.cause == Cause::Time && self.entrant().launcher().runtime() == Runtime::Steel {
            finding =
                finding.with("If it is only slow, try --runtime racket, which is much faster, or --move-seconds.");
        }
        self.proven.insert(function);
        self.report(Finding { line: fault.diagnostic.line().or(finding.line), ..finding });
    }
}
