//! A verdict in sections, as the page's editor shows it.

use serde::Serialize;

use crate::board::Cell;
use crate::check::{Cause, Config, Detail, GradedItem, Severity, Status, Suspect, Verdict};
use crate::terminal::{printable, printable_lines};

/// A program's points and findings, also while its check is under way.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Scorecard {
    score: f64,
    possible: f64,
    errors: usize,
    warnings: usize,
    remarks: Vec<String>,
    sections: Vec<Section>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct Section {
    name: String,
    /// There is none until its check has ended.
    status: Option<Status>,
    /// Earned and possible. Loading has none.
    points: Option<[f64; 2]>,
    findings: Vec<FindingCard>,
    /// The function under which the cause of its other findings is told.
    told_under: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct FindingCard {
    #[cfg_attr(target_family = "wasm", tsify(type = "Lowercase<Severity>"))]
    severity: String,
    helper: Option<String>,
    line: Option<usize>,
    summary: String,
    details: Vec<String>,
    /// What to paste at the prompt.
    calls: String,
    /// The position of its first example.
    cells: Option<Vec<usize>>,
    /// The last of the calls of its first example.
    last_call: Option<String>,
    /// The words that lead up to the suspects, if there are any.
    lead: Option<&'static str>,
    suspects: Vec<SuspectCard>,
    /// The summaries of the findings that the same edit mends. Those have no cards.
    others: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct SuspectCard {
    helper: Option<String>,
    line: usize,
    column: usize,
    function: String,
    /// Its line: before, within and after the expression.
    source: [String; 3],
}

impl Scorecard {
    /// A section for each item that is graded, after one for any findings that belong to none.
    pub(crate) fn of(verdict: &Verdict, config: &Config) -> Scorecard {
        let (mut sections, causes) = (Vec::new(), Cause::of_all(verdict.findings.iter()));
        let told_under = |item: &GradedItem| {
            let mut elsewhere = causes.iter().filter(|cause| !item.covers(cause.finding));
            let cause = elsewhere.find(|cause| cause.others.iter().any(|other| item.covers(other)))?;
            Some(verdict.spelling.of(cause.finding.function?).to_string())
        };
        let is_ungraded = |cause: &&Cause| !config.items().any(|(item, _)| item.covers(cause.finding));
        let ungraded: Vec<_> = causes.iter().filter(is_ungraded).collect();
        if !ungraded.is_empty() {
            let has_error = ungraded.iter().any(|cause| cause.finding.severity == Severity::Error);
            sections.push(Section {
                name: "the file".into(),
                status: Some(if has_error { Status::Failed } else { Status::Passed }),
                points: None,
                findings: ungraded.into_iter().map(FindingCard::of).collect(),
                told_under: None,
            });
        }
        for (item, possible) in config.items() {
            let grade = verdict.grades.iter().find(|grade| grade.item == *item);
            sections.push(Section {
                name: verdict.name_of(item),
                status: grade.map(|grade| grade.status),
                points: Some([grade.map_or(0.0, |grade| grade.earned), possible]),
                findings: causes.iter().filter(|cause| item.covers(cause.finding)).map(FindingCard::of).collect(),
                told_under: told_under(item),
            });
        }
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| verdict.count(severity));
        Scorecard {
            score: verdict.score(),
            possible: config.possible(),
            errors,
            warnings,
            remarks: verdict.remarks(),
            sections,
        }
    }
}

impl FindingCard {
    fn of(cause: &Cause) -> FindingCard {
        let finding = cause.finding;
        let likely_line = finding.details.iter().find_map(|detail| match detail {
            Detail::Error(error) => error.likely_line.map(|line| line as usize),
            _ => None,
        });
        let examples: Vec<_> = finding.details.iter().flat_map(Detail::games).collect();
        let text_of = |detail: &Detail| match detail {
            Detail::Example(example) if examples.len() == 1 => printable_lines(&example.without_layout()),
            _ => detail.to_string(),
        };
        FindingCard {
            severity: finding.severity.to_string(),
            helper: finding.helper.clone(),
            line: likely_line.or(finding.line),
            summary: printable(&finding.summary),
            details: finding.details.iter().map(text_of).collect(),
            calls: examples.iter().map(|(calls, _)| calls.to_string()).collect::<Vec<_>>().join("\n"),
            cells: examples.first().map(|(_, board)| Cell::numbers(board.moves())),
            last_call: examples.first().and_then(|(calls, _)| calls.0.last().cloned()),
            lead: cause.lead(),
            suspects: finding.suspects.iter().map(SuspectCard::of).collect(),
            others: cause.others.iter().map(|other| printable(&other.summary)).collect(),
        }
    }
}

impl SuspectCard {
    fn of(Suspect { location, helper, function, .. }: &Suspect) -> SuspectCard {
        let (line, column, source) = (location.line, location.column, location.excerpt.clone());
        SuspectCard { helper: helper.clone(), line, column, function: printable(function), source }
    }
}
