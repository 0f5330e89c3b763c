//! A row of points for each verdict. What was not checked is left blank, for the grader to fill in.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::check::{Graded, GradedItem, Placing, Severity, Status};
use crate::report::spreadsheet::{csv, student_cells};

/// What the checker found, for other programs to read.
#[cfg(feature = "cli")]
pub fn plain(class: &[Graded]) -> String {
    let headings = headings("file prefix score possible errors warnings unchecked", class, &["name", "id", "late"]);
    render(&headings, class.iter().map(cells))
}

/// The same with what the instructor needs first. Each row has one of the `notes`.
pub fn for_instructor(class: &[Graded], notes: &[String]) -> String {
    let rank = if class.iter().any(|graded| graded.placing.is_some()) { "rank" } else { "" };
    let first = format!(
        "name id score adjustment total possible comment {rank} note late file prefix errors warnings unchecked"
    );
    let row = |(graded, note): (&Graded, &String)| {
        let mut cells = cells(graded);
        cells.insert("note".into(), note.clone());
        if graded.student.is_none() {
            cells.insert("name".into(), graded.name.clone());
        }
        cells
    };
    render(&headings(&first, class, &[]), class.iter().zip(notes).map(row))
}

/// Those of the items stand between the `first` and the `last`.
fn headings(first: &str, class: &[Graded], last: &[&str]) -> Vec<String> {
    let items: BTreeSet<&GradedItem> =
        class.iter().flat_map(|graded| &graded.verdict.grades).map(|grade| &grade.item).collect();
    let mut headings: Vec<String> = first.split_whitespace().map(String::from).collect();
    // A test has another place in rows that were graded under other settings.
    headings.extend(items.into_iter().map(GradedItem::heading).collect::<IndexSet<_>>());
    headings.extend(last.iter().copied().map(String::from));
    headings
}

fn render(headings: &[String], rows: impl Iterator<Item = BTreeMap<String, String>>) -> String {
    csv(
        headings,
        rows.map(|mut cells| headings.iter().map(|heading| cells.remove(heading).unwrap_or_default()).collect()),
    )
}

/// By their headings.
fn cells(graded: &Graded) -> BTreeMap<String, String> {
    let verdict = &graded.verdict;
    let points = |points: Option<f64>| points.map(|points| points.to_string()).unwrap_or_default();
    let [name, id, late] = student_cells(graded.student.as_ref());
    let [errors, warnings, unchecked] = Severity::ALL.map(|severity| verdict.count(severity).to_string());
    let rank = match graded.placing {
        Some(Placing::Rank(rank)) => rank.to_string(),
        Some(Placing::Unfinished) => "unfinished".into(),
        Some(Placing::Disqualified) => "disqualified".into(),
        Some(Placing::CannotPlay) => "cannot play".into(),
        None => String::new(),
    };
    let named = [
        ("name", name),
        ("id", id),
        ("late", late),
        ("file", verdict.file.clone()),
        ("prefix", verdict.prefix.clone().unwrap_or_default()),
        ("score", points(graded.score())),
        ("adjustment", points(graded.adjustment)),
        ("total", points(graded.total())),
        ("possible", verdict.possible().to_string()),
        ("comment", graded.comment.clone()),
        ("rank", rank),
        ("errors", errors),
        ("warnings", warnings),
        ("unchecked", unchecked),
    ];
    let mut cells = BTreeMap::from(named.map(|(heading, cell)| (heading.into(), cell)));
    for grade in verdict.grades.iter().filter(|grade| grade.status != Status::Unchecked) {
        cells.insert(grade.item.heading(), grade.earned.to_string());
    }
    cells
}
