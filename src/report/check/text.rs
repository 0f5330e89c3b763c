//! A verdict as text. It has colours, for the writer to strip if they are not wanted.

use anstyle::{AnsiColor, Style};

use crate::check::{Finding, Graded, Severity, Status, Verdict};
use crate::submission::Student;
use crate::terminal::{counted, printable, printable_lines};

const BOLD: Style = Style::new().bold();

/// One verdict in full, under its student's name. It names no other student.
pub fn feedback(graded: &Graded) -> String {
    let verdict = &graded.verdict;
    let mut lines = Vec::new();
    if let Some(Student { name, id, late, .. }) = &graded.student {
        let id = if name.ends_with(id) { String::new() } else { format!(" ({id})") };
        lines.push(printable(&format!("{name}{id}{}", if *late { ", late" } else { "" })));
    }
    lines.push(format!("{BOLD}{}{BOLD:#}", printable(&verdict.file)));
    if let Some(why) = &verdict.our_failure {
        lines.push(format!("Not checked. The checker failed, through no fault of this program: {}", printable(why)));
    } else {
        lines.extend(findings_and_points(verdict));
    }
    if let (Some(adjustment), Some(total)) = (graded.adjustment, graded.total()) {
        lines.push(format!("\nAdjustment by your instructor: {adjustment:+}"));
        lines.push(format!("Total: {total} of {} points", verdict.possible()));
    }
    if !graded.comment.is_empty() {
        lines.push(format!("\nComment from your instructor:\n{}", printable_lines(&graded.comment)));
    }
    lines.join("\n") + "\n"
}

fn findings_and_points(verdict: &Verdict) -> Vec<String> {
    let mut lines = Vec::new();
    if !verdict.findings.is_empty() {
        // If there is no program, saying so for each item adds nothing.
        let shown = verdict.findings.iter().filter(|finding| verdict.prefix.is_some() || finding.is_about_loading());
        lines.push(format!("\n{}\n", explanation(shown)));
    }
    for (heading, status) in
        [("Passed", Status::Passed), ("Failed", Status::Failed), ("Not checked", Status::Unchecked)]
    {
        let items = items(verdict, status);
        if !items.is_empty() {
            lines.push(format!("{heading}: {items}"));
        }
    }
    lines.extend(verdict.remarks());
    let points = format!("{BOLD}{} of {} points{BOLD:#}", verdict.score(), verdict.possible());
    let errors = counted(verdict.count(Severity::Error), "error");
    lines.push(format!("{points}, {errors}, {}", counted(verdict.count(Severity::Warning), "warning")));
    lines
}

pub fn items(verdict: &Verdict, status: Status) -> String {
    let grades = verdict.grades.iter().filter(|grade| grade.status == status);
    printable(&grades.map(|grade| verdict.name_of(&grade.item)).collect::<Vec<_>>().join(" "))
}

/// A paragraph for each finding. One with details stands between empty lines.
pub(super) fn explanation<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut text = String::new();
    for finding in findings {
        let gap = if finding.details.is_empty() { "" } else { "\n" };
        text += &format!("{gap}{}\n{gap}", paragraph(finding));
    }
    text.replace("\n\n\n", "\n\n").trim().into()
}

fn paragraph(finding: &Finding) -> String {
    let colour = match finding.severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Unchecked => AnsiColor::Cyan,
    };
    let place = match (finding.line, &finding.helper) {
        (Some(line), Some(helper)) => format!(" line {line} of {helper}"),
        (Some(line), None) => format!(" line {line}"),
        (None, _) => String::new(),
    };
    let style = colour.on_default().bold();
    let mut text = format!("{style}{}{style:#}", finding.severity);
    text += &printable(&format!(" [{}]{place}: {}", finding.rule, finding.summary));
    for detail in &finding.details {
        for line in detail.to_string().lines() {
            text += &format!("\n    {line}");
        }
    }
    text
}
