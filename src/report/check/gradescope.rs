use std::time::Duration;

use anstyle::Style;
use serde_json::{Value, json};

use super::text;
use crate::check::{Finding, Grade, Rule, Status, Verdict};

/// A submission has one grade, so of several files the best counts. With none it scores 0.
pub fn results(verdicts: &[Verdict], elapsed: Duration) -> Value {
    let best = verdicts.iter().rev().max_by(|a, b| a.score().total_cmp(&b.score()));
    let output =
        best.map_or("The submission has no .scm, .rkt or .ss file.".into(), |best| overview(best, verdicts.len()));
    let tests = best
        .iter()
        .flat_map(|&best| best.grades.iter().enumerate().map(move |(index, grade)| test(best, index, grade)));
    json!({
        "score": best.map_or(0.0, Verdict::score),
        "execution_time": elapsed.as_secs(),
        "output": output,
        "output_format": "text",
        "visibility": "visible",
        "tests": Value::from_iter(tests),
    })
}

fn overview(verdict: &Verdict, files: usize) -> String {
    let among = if files > 1 { format!(", the best of {files} files") } else { String::new() };
    let loading = explained(verdict, |finding| matches!(finding.rule, Rule::Language | Rule::Load));
    format!("Checked {}{among}.\n\n{loading}", verdict.file).trim_end().into()
}

fn test(verdict: &Verdict, index: usize, grade: &Grade) -> Value {
    json!({
        "name": format!("{}{}", grade.item, if grade.status == Status::Unchecked { " (not checked)" } else { "" }),
        "number": (index + 1).to_string(),
        "score": grade.earned(),
        "max_score": grade.possible,
        "status": if grade.status == Status::Passed { "passed" } else { "failed" },
        "output": explained(verdict, |finding| grade.item.covers(finding)),
        "output_format": "text",
        "visibility": "visible",
    })
}

fn explained(verdict: &Verdict, wanted: impl Fn(&Finding) -> bool) -> String {
    text::explanation(verdict.findings.iter().filter(|finding| wanted(finding)), |_| Style::new())
}
