use std::fmt;

use super::Function;
use crate::syntax::Diagnostic;
use crate::terminal::{printable, printable_lines};

/// The part of the assignment that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// One thing to tell a program's author. Its text is safe on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub function: Option<Function>,
    pub line: Option<usize>,
    /// One line.
    pub summary: String,
    /// Paragraphs of evidence and advice.
    pub details: Vec<String>,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, summary: &str) -> Finding {
        Finding { rule, severity, function: None, line: None, summary: printable(summary), details: Vec::new() }
    }

    /// A finding about loading, with the diagnostic's excerpt of the source.
    pub fn of_loading(severity: Severity, diagnostic: &Diagnostic) -> Finding {
        let text = diagnostic.to_string();
        let (summary, excerpt) = text.split_once('\n').unwrap_or((&text, ""));
        Finding { line: diagnostic.line(), ..Finding::new(Rule::Load, severity, summary) }.with(excerpt)
    }

    pub fn with(mut self, detail: impl fmt::Display) -> Finding {
        self.details.extend(Some(printable_lines(&detail.to_string())).filter(|text| !text.is_empty()));
        self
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
