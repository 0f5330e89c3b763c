use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::check::{Detail, Finding, Rule, Severity, Status, Verdict};

const BOLD: Style = Style::new().bold();

/// The text has colours, for the writer to strip if they are not wanted.
pub fn write_verdict(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", verdict.file)?;
    if let Some(why) = &verdict.our_failure {
        return writeln!(out, "Not checked. The checker failed, through no fault of this program: {why}");
    }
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

/// A paragraph for each finding.
pub fn explanation<'a>(findings: impl Iterator<Item = &'a Finding>, style: fn(Severity) -> Style) -> String {
    let spaced = |finding: &Finding| match finding.details.is_empty() {
        true => format!("{}\n", paragraph(finding, style(finding.severity))),
        false => format!("\n{}\n\n", paragraph(finding, style(finding.severity))),
    };
    findings.map(spaced).collect::<String>().replace("\n\n\n", "\n\n").trim().into()
}

fn coloured(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Unchecked => AnsiColor::Cyan,
    };
    colour.on_default().bold()
}

fn paragraph(finding: &Finding, style: Style) -> String {
    let helper = finding.helper.as_ref().map_or(String::new(), |name| format!(" of {name}"));
    let place = finding.line.map_or(String::new(), |line| format!(" line {line}{helper}"));
    let heading = format!("{style}{}{style:#} [{}]{place}: {}", finding.severity, finding.rule, finding.summary);
    let details = Vec::from_iter(finding.details.iter().map(Detail::to_string));
    details.iter().flat_map(|detail| detail.lines()).fold(heading, |text, line| format!("{text}\n    {line}"))
}
