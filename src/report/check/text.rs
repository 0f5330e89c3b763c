//! A verdict as text. It has colours, for the writer to strip if they are not wanted.

use anstyle::{AnsiColor, Style};

use crate::check::{Cause, Finding, Graded, Severity, Status, Verdict};
use crate::submission::Student;
use crate::terminal::{counted, printable, printable_lines};

const BOLD: Style = Style::new().bold();

/// One verdict in full, under its student's name. It names no other student.
pub fn feedback(graded: &Graded) -> String {
    feedback_without(graded, &[])
}

/// The same, but for the findings that have been `shown` already.
pub fn feedback_without(graded: &Graded, shown: &[Finding]) -> String {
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
        lines.extend(findings_and_points(verdict, shown));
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

fn findings_and_points(verdict: &Verdict, shown: &[Finding]) -> Vec<String> {
    let mut lines = Vec::new();
    // If there is no program, saying so for each item adds nothing.
    let is_new =
        |finding: &&Finding| (verdict.prefix.is_some() || finding.is_about_loading()) && !finding.is_among(shown);
    let without_known_evidence = |finding: &Finding| {
        let is_known = shown.iter().any(|other| other.shares_cause_with(finding));
        Finding { details: if is_known { Vec::new() } else { finding.details.clone() }, ..finding.clone() }
    };
    let findings: Vec<_> = verdict.findings.iter().filter(is_new).map(without_known_evidence).collect();
    let findings = explanation(findings.iter());
    if !findings.is_empty() {
        lines.push(format!("\n{findings}\n"));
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

/// A paragraph for each cause. One with details stands between empty lines.
pub fn explanation<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut text = String::new();
    for cause in Cause::of_all(findings) {
        let gap = if cause.finding.details.is_empty() { "" } else { "\n" };
        text += &format!("{gap}{}\n{gap}", paragraph(&cause));
    }
    text.replace("\n\n\n", "\n\n").trim().into()
}

fn paragraph(cause: &Cause) -> String {
    let finding = cause.finding;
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
    let mut parts: Vec<String> = finding.details.iter().map(ToString::to_string).collect();
    if let Some(lead) = cause.lead() {
        parts.push(format!("{BOLD}{lead}{BOLD:#}"));
        parts.extend(finding.suspects.iter().map(ToString::to_string));
    }
    if !cause.others.is_empty() {
        parts.push(format!("{BOLD}It also mends these:{BOLD:#}"));
        parts.extend(cause.others.iter().map(|other| printable(&other.summary)));
    }
    for line in parts.iter().flat_map(|part| part.lines()) {
        text += &format!("\n    {line}");
    }
    text
}
