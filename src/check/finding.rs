use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Example, Lookalikes};
use crate::entrant::Function;
use crate::syntax::Diagnostic;
use crate::terminal::{printable, printable_lines};

/// The part of the assignment that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rule {
    Language,
    Load,
    Behaviour,
    Prefix,
    Variables,
    Set,
    Begin,
    Builtins,
}

impl Rule {
    pub const RESTRICTIONS: [Rule; 5] = [Rule::Prefix, Rule::Variables, Rule::Set, Rule::Begin, Rule::Builtins];
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    /// Neither passed nor failed.
    Unchecked,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Unchecked];
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One thing to tell a program's author.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub function: Option<Function>,
    /// The helper file that `line` is in, if it is not in the program's own. It is safe on a terminal.
    pub helper: Option<String>,
    pub line: Option<usize>,
    /// One line, which is safe on a terminal.
    pub summary: String,
    pub details: Vec<Detail>,
    /// The share of its item's points that an error costs under partial credit.
    pub cost: f64,
}

/// A paragraph of evidence or advice. Its parts are as the program gave them, and it displays safely on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    Text(String),
    Example(Example),
    Lookalikes(Lookalikes),
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable_lines(&match self {
            Detail::Text(text) => text.clone(),
            Detail::Example(example) => example.to_string(),
            Detail::Lookalikes(lookalikes) => lookalikes.to_string(),
        }))
    }
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, summary: &str) -> Finding {
        let (summary, details) = (printable(summary), Vec::new());
        Finding { rule, severity, function: None, helper: None, line: None, summary, details, cost: 1.0 }
    }

    /// A finding about loading, with the diagnostic's excerpt of the source.
    pub fn of_loading(severity: Severity, diagnostic: &Diagnostic) -> Finding {
        let text = diagnostic.to_string();
        let (summary, excerpt) = text.split_once('\n').unwrap_or((&text, ""));
        let details = Vec::from_iter((!excerpt.is_empty()).then(|| Detail::Text(excerpt.into())));
        Finding { line: diagnostic.line(), details, ..Finding::new(Rule::Load, severity, summary) }
    }

    pub fn add_text(&mut self, text: impl Into<String>) {
        self.details.push(Detail::Text(text.into()));
    }

    pub fn add_example(&mut self, example: Example) {
        self.details.push(Detail::Example(example));
    }

    /// The summary, then the details.
    pub fn message(&self) -> String {
        self.details.iter().fold(self.summary.clone(), |text, detail| format!("{text}\n{detail}"))
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
