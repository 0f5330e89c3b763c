//! A verdict in sections, as the page's editor shows it.

use serde::Serialize;

use crate::board::Cell;
use crate::check::{Config, Detail, Finding, Severity, Status, Verdict};
use crate::terminal::printable;

/// A program's points and findings, also while its check is under way.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Scorecard {
    score: f64,
    possible: f64,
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
}

impl Scorecard {
    /// A section for each item that is graded, after one for any findings that belong to none.
    pub(crate) fn of(verdict: &Verdict, config: &Config) -> Scorecard {
        let mut sections = Vec::new();
        let is_ungraded = |finding: &&Finding| !config.items().any(|(item, _)| item.covers(finding));
        let ungraded: Vec<_> = verdict.findings.iter().filter(is_ungraded).collect();
        if !ungraded.is_empty() {
            let has_error = ungraded.iter().any(|finding| finding.severity == Severity::Error);
            sections.push(Section {
                name: "the file".into(),
                status: Some(if has_error { Status::Failed } else { Status::Passed }),
                points: None,
                findings: ungraded.into_iter().map(FindingCard::of).collect(),
            });
        }
        for (item, possible) in config.items() {
            let grade = verdict.grades.iter().find(|grade| grade.item == *item);
            sections.push(Section {
                name: verdict.name_of(item),
                status: grade.map(|grade| grade.status),
                points: Some([grade.map_or(0.0, |grade| grade.earned), possible]),
                findings: verdict.findings.iter().filter(|finding| item.covers(finding)).map(FindingCard::of).collect(),
            });
        }
        Scorecard { score: verdict.score(), possible: config.possible(), remarks: verdict.remarks(), sections }
    }
}

impl FindingCard {
    fn of(finding: &Finding) -> FindingCard {
        let examples: Vec<_> = finding.details.iter().flat_map(Detail::games).collect();
        FindingCard {
            severity: finding.severity.to_string(),
            helper: finding.helper.clone(),
            line: finding.line,
            summary: printable(&finding.summary),
            details: finding.details.iter().map(Detail::to_string).collect(),
            calls: examples.iter().map(|(calls, _)| calls.to_string()).collect::<Vec<_>>().join("\n"),
            cells: examples.first().map(|(_, board)| Cell::numbers(board.moves())),
        }
    }
}
