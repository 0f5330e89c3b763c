//! Fills one column of a course site's gradebook. All else in the file stays as it was.

mod columns;
mod comment;
mod matching;

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::csv_file::{CsvFile, Edit, NotText, Row, number};
use crate::check::{Graded, listed};
use crate::submission::{CourseSite, Student};
use crate::terminal::printable;

/// What a site writes in a cell that waits for its grade. Any other word, such as `EX`, is the instructor's.
const PLACEHOLDERS: [&str; 4] = ["", "-", "needs grading", "in progress"];

#[derive(Debug, thiserror::Error)]
pub enum GradebookError {
    #[error("it is over the limit of {} MB", Gradebook::BYTE_LIMIT >> 20)]
    TooLarge,
    #[error("it is not CSV text; export it from the site as CSV")]
    NotText(#[from] NotText),
    #[error("it has no column that identifies students, such as ID, Identifier or Username")]
    NoIds,
    #[error("it has no column `{name}`; its columns are {}", quoted(columns))]
    NoSuchColumn { name: String, columns: Vec<String> },
    #[error("`{name}` could be any of its columns {}", quoted(columns))]
    AmbiguousColumn { name: String, columns: Vec<String> },
    #[error("its column {0} says who a student is, and is not for grades")]
    NotForGrades(String),
    #[error("the download is from {site}, and this gradebook has no {needed} to match")]
    OtherSite { site: CourseSite, needed: &'static str },
}

/// A gradebook that suits a class.
pub struct Gradebook {
    file: CsvFile,
}

pub struct FilledGradebook {
    pub bytes: Vec<u8>,
    /// How many rows got a grade.
    grades: usize,
    /// Who did not match, and what else to look at before the upload.
    remarks: Vec<String>,
}

impl FilledGradebook {
    /// What to tell the instructor, once it is written to this path.
    pub fn lines(&self, path: &str) -> Vec<String> {
        let first = format!("Grades put in {path}: {}", self.grades);
        [&first].into_iter().chain(&self.remarks).map(|line| printable(line)).collect()
    }
}

/// Names under each heading.
#[derive(Default)]
struct Remarks(IndexMap<String, IndexSet<String>>);

impl Remarks {
    fn add(&mut self, heading: &str, who: impl Into<String>) {
        self.0.entry(heading.into()).or_default().insert(who.into());
    }
}

impl Gradebook {
    pub const BYTE_LIMIT: usize = 32 << 20;

    pub fn read(bytes: &[u8], students: &[&Student]) -> Result<Gradebook, GradebookError> {
        if bytes.len() > Gradebook::BYTE_LIMIT {
            return Err(GradebookError::TooLarge);
        }
        let gradebook = Gradebook { file: CsvFile::read(bytes, columns::is_for_ids)? };
        gradebook.suits(students)?;
        Ok(gradebook)
    }

    /// What to call the filled copy of this file.
    pub fn filled_name(path: &Path) -> String {
        let extension = path.extension().unwrap_or("csv".as_ref()).display();
        format!("{}-filled.{extension}", path.file_stem().unwrap_or_default().display())
    }

    pub fn fill(&self, column: &str, class: &[Graded]) -> Result<FilledGradebook, GradebookError> {
        let column = self.column_named(column)?;
        let matches = self.matches(class);
        let placeholder = self.placeholder(column, &matches.owners);
        let decimal_sign = if self.file.has_decimal_comma() { "," } else { "." };
        let (mut edits, mut grades, mut remarks) = (Vec::new(), 0, Remarks::default());
        for (heading, who) in matches.complaints {
            remarks.add(heading, who);
        }
        let mut scales = BTreeSet::new();
        for (row, graded) in self.file.rows.iter().zip(matches.owners) {
            let Some(graded) = graded else { continue };
            let (who, before) = (graded.label(), row.cell(column));
            let is_free = PLACEHOLDERS.contains(&&*before.to_lowercase()) || Some(before) == placeholder;
            if !is_free && number(before).is_none() {
                remarks.add("Left as they were, with a word in place of a grade", format!("{who} has {before}"));
                continue;
            } else if let Some(why) = graded.outdated() {
                remarks.add(&format!("Left as they were, {why}"), who);
                continue;
            }
            let Some(total) = graded.total() else {
                let why =
                    if graded.score().is_some() { "until you type an adjustment" } else { "since the checker failed" };
                remarks.add(&format!("Left as they were, {why}"), who);
                continue;
            };
            let (possible, maximum) = (graded.verdict.possible(), self.maximum(row, column));
            let mut scaled = total;
            if let Some(maximum) = maximum.filter(|&maximum| maximum != possible && possible > 0.0) {
                scaled = (total / possible * maximum * 100.0).round() / 100.0;
                scales.insert(format!("Scaled from {possible} points to the column's {maximum}"));
            }
            let grade = scaled.clamp(0.0, maximum.unwrap_or(f64::INFINITY));
            if grade != scaled {
                remarks.add("Kept within the column's range", format!("{who} would have {scaled}"));
            }
            if !is_free && number(before) != Some(grade) {
                remarks.add("Replaced", format!("{who} had {before}"));
            }
            if graded.obstacle().is_some() && grade == 0.0 {
                remarks.add("Given 0, with no program to check", who);
            } else if graded.has_unchecked_points() {
                remarks.add("Given 0 for points that could not be checked", who);
            }
            edits.push(Edit { row, column, text: grade.to_string().replace('.', decimal_sign) });
            grades += 1;
            match self.comments_column(column) {
                Some(column) if comment::may_replace(row.cell(column)) => {
                    edits.push(Edit { row, column, text: comment::of(graded, self.file.is_unicode()) });
                }
                Some(_) => remarks.add("Kept the feedback comment that you typed at the site", who),
                None => {}
            }
        }
        let lists =
            remarks.0.into_iter().map(|(heading, names)| format!("{heading}: {}", Vec::from_iter(names).join("; ")));
        let remarks = scales.into_iter().chain(lists).collect();
        Ok(FilledGradebook { bytes: self.file.with(&edits), grades, remarks })
    }

    /// Blackboard's "Needs Grading" in another language: the phrase that most of those who handed in have.
    fn placeholder(&self, column: usize, owners: &[Option<&Graded>]) -> Option<&str> {
        let is_on_blackboard =
            |graded: &Graded| graded.student.as_ref()?.site.filter(|&site| site == CourseSite::Blackboard);
        let rows = self.file.rows.iter().zip(owners).filter(|(_, owner)| owner.and_then(is_on_blackboard).is_some());
        let cells: Vec<&str> = rows.map(|(row, _): (&Row, _)| row.cell(column)).collect();
        let is_usual = |cell: &&str| cells.iter().filter(|&other| other == cell).count() > (cells.len() / 2).max(1);
        cells
            .iter()
            .copied()
            .filter(|cell| !cell.to_lowercase().starts_with("ex"))
            .find(is_usual)
            .filter(|cell| number(cell).is_none())
    }
}

fn quoted(headings: &[String]) -> String {
    let named = headings.iter().filter(|heading| !heading.is_empty());
    listed(&named.map(|heading| format!("`{heading}`")).collect::<Vec<_>>())
}
