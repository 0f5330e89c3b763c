//! From a file's findings to its points.

use std::fmt;
use std::path::Path;

use super::{Finding, Rule, Severity};
use crate::entrant::Function;
use crate::terminal::printable;

/// Something that earns points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GradedItem {
    Function(Function),
    Restriction(Rule),
}

impl GradedItem {
    pub fn all() -> impl Iterator<Item = GradedItem> {
        Function::ALL.map(GradedItem::Function).into_iter().chain(Rule::RESTRICTIONS.map(GradedItem::Restriction))
    }

    pub fn covers(self, finding: &Finding) -> bool {
        match self {
            GradedItem::Function(function) => finding.rule == Rule::Behaviour && finding.function == Some(function),
            GradedItem::Restriction(rule) => finding.rule == rule,
        }
    }
}

impl fmt::Display for GradedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GradedItem::Function(function) => function.fmt(f),
            GradedItem::Restriction(rule) => rule.fmt(f),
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
pub struct Grade {
    pub item: GradedItem,
    pub status: Status,
    pub possible: f64,
}

impl Grade {
    pub fn earned(&self) -> f64 {
        if self.status == Status::Passed { self.possible } else { 0.0 }
    }
}

/// All that the checker has to say about one file. Its file and prefix are safe on a terminal.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub file: String,
    /// `None` if the file holds no program.
    pub prefix: Option<String>,
    pub findings: Vec<Finding>,
    pub grades: Vec<Grade>,
}

impl Verdict {
    /// Grades the `items`, each of which comes with its points.
    pub fn new(
        path: &Path,
        prefix: Option<&str>,
        mut findings: Vec<Finding>,
        items: impl Iterator<Item = (GradedItem, f64)>,
    ) -> Verdict {
        let within_rule = |finding: &Finding| {
            if finding.rule == Rule::Behaviour { (finding.function, None) } else { (None, finding.line) }
        };
        findings.sort_by_key(|finding| (finding.rule, within_rule(finding), finding.severity));
        let grade = |(item, possible): (GradedItem, f64)| {
            let has = |severity| findings.iter().any(|finding| finding.severity == severity && item.covers(finding));
            let status = match (has(Severity::Error), has(Severity::Unchecked)) {
                (true, _) => Status::Failed,
                (false, true) => Status::Unchecked,
                (false, false) => Status::Passed,
            };
            Grade { item, status, possible }
        };
        let (file, prefix) = (printable(&path.to_string_lossy()), prefix.map(printable));
        Verdict { file, prefix, grades: items.map(grade).collect(), findings }
    }

    pub fn score(&self) -> f64 {
        total(self.grades.iter().map(Grade::earned))
    }

    pub fn possible(&self) -> f64 {
        total(self.grades.iter().map(|grade| grade.possible))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// Rounded, so that 0.1 and 0.2 come to 0.3.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, more| sum + more) * 1e6).round() / 1e6
}
