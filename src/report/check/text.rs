use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use crate::check::{Detail, Finding, Rule, Severity, Status, Verdict, listed};

const BOLD: Style = Style::new().bold();
/// How many lines are named for one finding.
const MOST_LINES: usize = 12;

/// The text has colours, for the writer to strip if they are not wanted.
pub fn write_verdict(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", verdict.file)?;
    // If there is no program, saying so for each item adds nothing.
    let shown = verdict
        .findings
        .iter()
        .filter(|finding| verdict.prefix.is_some() || matches!(finding.rule, Rule::Language | Rule::Load));
    if !verdict.findings.is_empty() {
        writeln!(out, "\n{}\n", explanation(shown, coloured))?;
    }
    for (heading, status) in
        [("Passed", Status::Passed), ("Failed", Status::Failed), ("Not checked", Status::Unchecked)]
    {
        if let Some(items) = Some(items(verdict, status)).filter(|items| !items.is_empty()) {
            writeln!(out, "{heading}: {items}")?;
        }
    }
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| match verdict.count(severity) {
        1 => format!("1 {severity}"),
        count => format!("{count} {severity}s"),
    });
    writeln!(out, "{BOLD}{} of {} points{BOLD:#}, {errors}, {warnings}", verdict.score(), verdict.possible())
}

pub(super) fn items(verdict: &Verdict, status: Status) -> String {
    Vec::from_iter(verdict.grades.iter().filter(|grade| grade.status == status).map(|grade| grade.item.to_string()))
        .join(" ")
}

/// A paragraph for each finding. Those that differ only in their line share one.
pub fn explanation<'a>(findings: impl Iterator<Item = &'a Finding>, style: fn(Severity) -> Style) -> String {
    let mut groups: IndexMap<String, (&Finding, Vec<usize>)> = IndexMap::new();
    for finding in findings {
        let key = format!("{} {} {}", finding.rule, finding.severity, finding.message());
        groups.entry(key).or_insert((finding, Vec::new())).1.extend(finding.line);
    }
    let spaced = |(finding, lines): &(&Finding, Vec<usize>)| match finding.details.is_empty() {
        true => format!("{}\n", paragraph(finding, lines, style(finding.severity))),
        false => format!("\n{}\n\n", paragraph(finding, lines, style(finding.severity))),
    };
    groups.values().map(spaced).collect::<String>().replace("\n\n\n", "\n\n").trim().into()
}

fn coloured(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Unchecked => AnsiColor::Cyan,
    };
    colour.on_default().bold()
}

fn paragraph(finding: &Finding, lines: &[usize], style: Style) -> String {
    let mut numbers = Vec::from_iter(lines.iter().take(MOST_LINES).map(usize::to_string));
    numbers.extend((lines.len() > MOST_LINES).then(|| format!("{} more", lines.len() - MOST_LINES)));
    let place = match lines.len() {
        0 => String::new(),
        count => format!(" line{} {}", if count == 1 { "" } else { "s" }, listed(&numbers)),
    };
    let heading = format!("{style}{}{style:#} [{}]{place}: {}", finding.severity, finding.rule, finding.summary);
    let details = Vec::from_iter(finding.details.iter().map(Detail::to_string));
    details.iter().flat_map(|detail| detail.lines()).fold(heading, |text, line| format!("{text}\n    {line}"))
}
