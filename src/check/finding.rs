use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Suspect;
use super::example::{Calls, Example, Lookalikes};
use crate::board::Board;
use crate::entrant::Function;
use crate::submission::SourceFile;
use crate::syntax::{Diagnostic, Location};
use crate::terminal::{command_or_page, printable_lines};

/// The part of the assignment that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rule {
    /// The program seems to be for another board.
    Game,
    Language,
    Load,
    Behaviour,
    Test,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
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
    /// The helper file that `line` is in, if it is not in the program's own.
    pub helper: Option<String>,
    pub line: Option<usize>,
    /// One line.
    pub summary: String,
    pub details: Vec<Detail>,
    /// The share of its item's points that an error costs under partial credit.
    pub cost: f64,
    /// The name of the instructor's test that it is about.
    pub test: Option<String>,
    /// Whether it follows from a fault in another function, which is charged for that.
    #[serde(default)]
    pub is_consequence: bool,
    /// Whether its item is unchecked for our lack, and for no fault of the program's.
    #[serde(default)]
    pub awaits_instructor: bool,
    /// The likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
}

/// Findings that one edit mends, or else a single finding.
pub struct Cause<'a> {
    /// The simplest.
    pub finding: &'a Finding,
    pub others: Vec<&'a Finding>,
}

impl<'a> Cause<'a> {
    /// Those about behaviour are put in order, the simplest first.
    pub fn of_all(findings: impl Iterator<Item = &'a Finding>) -> Vec<Cause<'a>> {
        let mut findings: Vec<_> = findings.collect();
        findings.sort_by_key(|finding| (finding.rule, (finding.rule == Rule::Behaviour).then(|| finding.difficulty())));
        let mut causes: Vec<Cause> = Vec::new();
        for finding in findings {
            match causes.iter_mut().find(|cause| cause.finding.shares_cause_with(finding)) {
                Some(cause) => cause.others.push(finding),
                None => causes.push(Cause { finding, others: Vec::new() }),
            }
        }
        causes
    }

    /// What its suspects are, as words that lead up to them.
    pub fn lead(&self) -> Option<&'static str> {
        Some(match &self.finding.suspects[..] {
            [] => return None,
            [first, ..] if !first.has_mending_edit => {
                "No small change was found to mend it. Only the calls that go wrong come here, which is all that we know:"
            }
            [_] => "A small change here mends it:",
            _ => "A small change at any one of these places mends it. The first is the likeliest:",
        })
    }
}

/// A paragraph of evidence or advice. Its parts are as the program gave them, and it displays safely on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    Text(String),
    /// An error of the program's, with its place.
    Error(Diagnostic),
    Example(Example),
    Lookalikes(Lookalikes),
}

impl Detail {
    /// The games that it shows, each with the calls that lead to it.
    pub fn games(&self) -> Vec<(&Calls, &Board)> {
        match self {
            Detail::Text(_) | Detail::Error(_) => Vec::new(),
            Detail::Example(example) => vec![(&example.calls, &example.position)],
            Detail::Lookalikes(lookalikes) => lookalikes.games.iter().map(|(calls, board)| (calls, board)).collect(),
        }
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable_lines(&match self {
            Detail::Text(text) => text.clone(),
            Detail::Error(diagnostic) => diagnostic.to_string().trim_start_matches('\n').into(),
            Detail::Example(example) => example.to_string(),
            Detail::Lookalikes(lookalikes) => lookalikes.to_string(),
        }))
    }
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, summary: &str) -> Finding {
        let (summary, details) = (summary.into(), Vec::new());
        let (function, helper, line, test, is_consequence, awaits_instructor) = Default::default();
        Finding {
            rule,
            severity,
            function,
            helper,
            line,
            summary,
            details,
            cost: 1.0,
            test,
            is_consequence,
            awaits_instructor,
            suspects: Vec::new(),
        }
    }

    /// It is least for the one to mend first: an error of the function's own, with the fewest calls.
    pub(super) fn difficulty(&self) -> impl Ord + use<> {
        let calls: usize = self.details.iter().flat_map(Detail::games).map(|(calls, _)| calls.0.len()).sum();
        (self.severity, self.is_consequence, self.function == Some(Function::MakeMove) && calls > 0, calls)
    }

    /// Makes it no error, since the program needs something that Racket has and we lack.
    pub(super) fn excuse(&mut self, outcome: &str, lack: &str) {
        self.summary =
            format!("{outcome}, as qubic lacks something that Racket has: {}", lack.lines().next().unwrap_or_default());
        self.severity = Severity::Unchecked;
        self.awaits_instructor = true;
        self.add_text(command_or_page(
            "That is no fault of the program. Check it with --runtime racket, or write this part in another way.",
            "That is no fault of the program. Try it in DrRacket, or write this part in another way.",
        ));
    }

    pub(super) fn add_lines(&mut self, later: Vec<usize>) {
        if !later.is_empty() {
            let lines = if later.len() == 1 { "line" } else { "lines" };
            self.summary += &format!(" (also on {lines} {})", first_few(later, 10));
        }
    }

    /// A finding about loading, with the diagnostic's excerpt of the source.
    pub fn of_loading(severity: Severity, diagnostic: &Diagnostic) -> Finding {
        let (summary, more) = diagnostic.message.split_once('\n').unwrap_or((&diagnostic.message, ""));
        let mut finding = Finding::new(Rule::Load, severity, summary).at(diagnostic.location.as_deref());
        if !more.is_empty() || diagnostic.location.is_some() || !diagnostic.notes.is_empty() {
            finding.details.push(Detail::Error(Diagnostic { message: more.into(), ..diagnostic.clone() }));
        }
        finding
    }

    /// The same finding at a place, if one is known. Until [`Finding::name_helper`], `helper` is that file's path.
    pub(super) fn at(mut self, location: Option<&Location>) -> Finding {
        self.move_to(location);
        self
    }

    pub(super) fn move_to(&mut self, location: Option<&Location>) {
        if let Some(Location { file, line, .. }) = location {
            (self.helper, self.line) = (Some(file.clone()), Some(*line));
        }
    }

    /// Replaces the path of its file with the name by which the program loads that, or with nothing if it is no helper.
    pub(super) fn name_helper(&mut self, helpers: &[SourceFile]) {
        let helper = helpers.iter().find(|file| Some(&file.path) == self.helper.as_ref());
        self.helper = helper.map(|file| file.name.clone());
    }

    /// Whether the likeliest place at which an edit mends it is the other's too.
    pub fn shares_cause_with(&self, other: &Finding) -> bool {
        self.suspects.first().is_some_and(|own| own.has_mending_edit && other.suspects.first() == Some(own))
    }

    /// Whether one of them says the same, whatever its details.
    pub fn is_among(&self, others: &[Finding]) -> bool {
        others.iter().any(|other| (&other.summary, other.line) == (&self.summary, self.line))
    }

    pub fn is_about_loading(&self) -> bool {
        matches!(self.rule, Rule::Game | Rule::Language | Rule::Load)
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

/// Like [`listed`], with a count in place of all after the first few.
pub fn first_few(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    if items.len() > most {
        let more = items.drain(most..).count();
        items.push(format!("{more} more"));
    }
    listed(&items)
}

/// Makes one finding of those about a name, or about code that runs at load, that differ only in their line.
/// There can be dozens, which would bury the rest.
pub(super) fn merge_repeats(findings: Vec<Finding>) -> Vec<Finding> {
    let mut groups: IndexMap<_, (Finding, Vec<usize>)> = IndexMap::new();
    for (index, finding) in findings.into_iter().enumerate() {
        let stays_apart = (!matches!(finding.rule, Rule::Builtins | Rule::Language | Rule::Load)).then_some(index);
        let line = finding.line;
        let words = if finding.rule == Rule::Language { finding.summary.clone() } else { finding.message() };
        let key = (stays_apart, finding.rule, finding.helper.clone(), words);
        let (first, later) = groups.entry(key).or_insert((finding, Vec::new()));
        if let Some(line) = line
            && first.line != Some(line)
            && later.last() != Some(&line)
        {
            later.push(line);
        }
    }
    let merged = |(mut finding, later): (Finding, Vec<usize>)| {
        finding.add_lines(later);
        finding
    };
    groups.into_values().map(merged).collect()
}
