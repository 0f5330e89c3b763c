//! A row of points for each verdict. What was not checked is left blank, for the grader to fill in.

use std::collections::HashMap;
use std::io;

use super::Graded;
use super::graded::same_programs;
use crate::check::{Grade, GradedItem, Severity, Status};
use crate::report::spreadsheet::{student_cells, text_cell};

/// Without it, Excel reads a file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// For programs to read.
pub fn plain(class: &[Graded]) -> io::Result<Vec<u8>> {
    write(Vec::new(), class, None)
}

/// For a spreadsheet. It adds a note on each program that is missing or the same as another.
pub fn annotated(class: &[Graded]) -> io::Result<Vec<u8>> {
    let mut notes = HashMap::from_iter(class.iter().filter_map(|graded| Some((&*graded.name, graded.obstacle()?))));
    for group in same_programs(class) {
        for (index, graded) in group.iter().enumerate() {
            let other = group[usize::from(index == 0)].label();
            let more = if group.len() > 2 { format!(" and {} more", group.len() - 2) } else { String::new() };
            notes
                .entry(&*graded.name)
                .or_insert(format!("the same program as {other}{more}, but for names and layout"));
        }
    }
    write(BYTE_ORDER_MARK.into(), class, Some(&notes))
}

fn write(start: Vec<u8>, class: &[Graded], notes: Option<&HashMap<&str, String>>) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(start);
    let headings = ["file", "prefix", "score", "possible", "errors", "warnings", "unchecked"].map(String::from);
    let items = class.iter().take(1).flat_map(|graded| &graded.verdict.grades).map(|grade| match grade.item {
        GradedItem::Function(function) => function.to_string(),
        GradedItem::Restriction(rule) => format!("rule_{rule}"),
    });
    let last = notes.map(|_| "note").into_iter().chain(["name", "id", "late"]).map(String::from);
    sheet.write_record(headings.into_iter().chain(items).chain(last))?;
    for graded in class {
        let (verdict, number) =
            (&graded.verdict, |points: Option<f64>| points.map(|n| n.to_string()).unwrap_or_default());
        let points = |grade: &Grade| number((grade.status != Status::Unchecked).then(|| grade.earned()));
        let mut row = Vec::from([&verdict.file, verdict.prefix.as_deref().unwrap_or_default()].map(text_cell));
        row.extend([graded.score(), Some(verdict.possible())].map(number));
        row.extend(Severity::ALL.map(|severity| verdict.count(severity).to_string()));
        row.extend(verdict.grades.iter().map(points));
        row.extend(notes.map(|notes| text_cell(notes.get(&*graded.name).map_or("", String::as_str))));
        row.extend(student_cells(graded.student.as_ref()));
        sheet.write_record(row)?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}
