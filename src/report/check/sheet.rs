//! A row of points for each verdict. What was not checked is left blank, for the grader to fill in.

use crate::check::{Graded, GradedItem, Severity, Status};
use crate::report::spreadsheet::{csv, student_cells};

/// With `notes`, one for each row, it has a column for them.
pub fn grades(class: &[Graded], notes: Option<&[String]>) -> String {
    let mut headings =
        ["file", "prefix", "score", "possible", "errors", "warnings", "unchecked"].map(String::from).to_vec();
    for grade in class.iter().take(1).flat_map(|graded| &graded.verdict.grades) {
        headings.push(match grade.item {
            GradedItem::Function(function) => function.to_string(),
            GradedItem::Restriction(rule) => format!("rule_{rule}"),
        });
    }
    if notes.is_some() {
        headings.push("note".into());
    }
    headings.extend(["name", "id", "late"].map(String::from));
    let rows = class.iter().enumerate().map(|(index, graded)| row(graded, notes.map(|notes| &*notes[index])));
    csv(&headings, rows)
}

fn row(graded: &Graded, note: Option<&str>) -> Vec<String> {
    let verdict = &graded.verdict;
    let mut row = vec![
        verdict.file.clone(),
        verdict.prefix.clone().unwrap_or_default(),
        graded.score().map(|score| score.to_string()).unwrap_or_default(),
        verdict.possible().to_string(),
    ];
    row.extend(Severity::ALL.map(|severity| verdict.count(severity).to_string()));
    for grade in &verdict.grades {
        row.push(if grade.status == Status::Unchecked { String::new() } else { grade.earned.to_string() });
    }
    row.extend(note.map(String::from));
    row.extend(student_cells(graded.student.as_ref()));
    row
}
