use std::io;

use crate::check::{Grade, GradedItem, Severity, Status, Verdict};
use crate::report::spreadsheet::text_cell;

/// The points of an item that was not checked are left blank, for the grader to fill in.
pub fn grades(verdicts: &[Verdict]) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let headings = ["file", "prefix", "score", "possible", "errors", "warnings", "unchecked"].map(String::from);
    let items = verdicts.iter().take(1).flat_map(|verdict| &verdict.grades).map(|grade| match grade.item {
        GradedItem::Function(function) => function.to_string(),
        GradedItem::Restriction(rule) => format!("rule_{rule}"),
    });
    sheet.write_record(headings.into_iter().chain(items))?;
    for verdict in verdicts {
        let names = [&verdict.file, verdict.prefix.as_deref().unwrap_or_default()].map(text_cell);
        let totals = [verdict.score(), verdict.possible()].map(|points| points.to_string());
        let counts = Severity::ALL.map(|severity| verdict.count(severity).to_string());
        let points =
            |grade: &Grade| if grade.status == Status::Unchecked { String::new() } else { grade.earned().to_string() };
        sheet.write_record(names.into_iter().chain(totals).chain(counts).chain(verdict.grades.iter().map(points)))?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}
