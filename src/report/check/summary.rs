//! A class in a line or a row for each student.

use crate::check::{Graded, GradedItem, Rule, Severity, Status, Verdict};
use crate::course::Function;
use crate::report::table::table;
use crate::submission::{Student, Submission};
use crate::terminal::{clipped, printable};

/// One verdict in a line.
pub fn brief(graded: &Graded) -> String {
    let points = || format!("{} of {} points", graded.verdict.score(), graded.verdict.possible());
    printable(&format!("{}: {}", graded.label(), graded.obstacle().unwrap_or_else(points)))
}

/// How one function has done, in a line.
pub fn result_of(verdict: &Verdict, function: Function) -> String {
    let item = GradedItem::Function(function);
    let worst = verdict.findings.iter().filter(|finding| item.covers(finding)).min_by_key(|finding| finding.severity);
    let result = match worst {
        Some(finding) => clipped(&format!("{}: {}", finding.severity, finding.summary), 96),
        None => "passed".into(),
    };
    printable(&format!("{:10}  {result}", verdict.name_of(&item)))
}

/// A row for each verdict.
pub fn grades(class: &[Graded]) -> String {
    let who = if class.iter().any(|graded| graded.student.is_some()) { "Student" } else { "File" };
    let is_adjusted = class.iter().any(|graded| graded.adjustment.is_some());
    let row = |graded: &Graded| {
        let verdict = &graded.verdict;
        let mut row = vec![
            with_lateness(graded.label(), graded.student.as_ref()),
            verdict.prefix.clone().unwrap_or_default(),
            graded.score().map(|score| score.to_string()).unwrap_or_default(),
        ];
        if is_adjusted {
            row.push(graded.total().map(|total| total.to_string()).unwrap_or_default());
        }
        row.extend(Severity::ALL.map(|severity| verdict.count(severity).to_string()));
        row.push(match (graded.score(), &verdict.prefix) {
            _ if graded.has_other_settings => "(graded under other settings)".into(),
            (None, _) => "(not checked)".into(),
            (_, None) => Rule::Load.to_string(),
            _ => super::text::items(verdict, Status::Failed),
        });
        row
    };
    let mut headings = vec![who, "Prefix", "Score", "Total", "Errors", "Warnings", "Unchecked", "Failed"];
    headings.retain(|&heading| is_adjusted || heading != "Total");
    table(&headings, class.iter().map(row), 0..headings.len())
}

/// Whose program is which.
pub fn programs(class: &[(String, Submission)]) -> String {
    let row = |(name, submission): &(String, Submission)| {
        let student = submission.student.as_ref();
        let id = student.map(|student| student.id.as_str()).unwrap_or_default();
        let program = if submission.sources.is_ok() { submission.path.display().to_string() } else { "(none)".into() };
        vec![name.clone(), with_lateness(id, student), program]
    };
    table(&["Name", "ID", "Program"], class.iter().map(row), 0..3)
}

fn with_lateness(text: &str, student: Option<&Student>) -> String {
    if student.is_some_and(|student| student.late) { format!("{text} (late)") } else { text.into() }
}
