//! From a file's findings to its points.

use std::fmt;
use std::path::Path;

use super::{Config, Finding, Function, Rule, Severity};
use crate::terminal::printable;

/// Something that earns points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Function(Function),
    Restriction(Rule),
}

impl Item {
    pub fn all() -> impl Iterator<Item = Item> {
        Function::ALL.map(Item::Function).into_iter().chain(Rule::RESTRICTIONS.map(Item::Restriction))
    }

    pub fn covers(self, finding: &Finding) -> bool {
        match self {
            Item::Function(function) => finding.rule == Rule::Behaviour && finding.function == Some(function),
            Item::Restriction(rule) => finding.rule == rule,
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Item::Function(function) => function.fmt(f),
            Item::Restriction(rule) => rule.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    Unchecked,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub item: Item,
    pub status: Status,
    pub possible: f64,
}

impl Mark {
    pub fn earned(&self) -> f64 {
        if self.status == Status::Passed { self.possible } else { 0.0 }
    }
}

/// All that the checker has to say about one file. Its text is safe on a terminal.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub file: String,
    pub prefix: Option<String>,
    pub findings: Vec<Finding>,
    pub marks: Vec<Mark>,
}

impl Verdict {
    pub fn new(path: &Path, prefix: Option<String>, mut findings: Vec<Finding>, config: &Config) -> Verdict {
        let within_rule = |it: &Finding| if it.rule == Rule::Behaviour { (it.function, None) } else { (None, it.line) };
        findings.sort_by_key(|it| (it.rule, within_rule(it), it.severity));
        let mark = |(item, possible): (Item, f64)| {
            let has = |severity| findings.iter().any(|it| it.severity == severity && item.covers(it));
            let status = match (has(Severity::Error), has(Severity::Unchecked)) {
                (true, _) => Status::Failed,
                (false, true) => Status::Unchecked,
                (false, false) => Status::Passed,
            };
            Mark { item, status, possible }
        };
        let (file, prefix) = (printable(&path.to_string_lossy()), prefix.as_deref().map(printable));
        Verdict { file, prefix, marks: config.items().map(mark).collect(), findings }
    }

    pub fn score(&self) -> f64 {
        total(self.marks.iter().map(Mark::earned))
    }

    pub fn possible(&self) -> f64 {
        total(self.marks.iter().map(|mark| mark.possible))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// Rounded, so that 0.1 and 0.2 come to 0.3.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, more| sum + more) * 1e6).round() / 1e6
}
