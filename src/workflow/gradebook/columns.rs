//! What each column of a gradebook is. Sites translate their headings, so some are known by their place or their cells.

use super::{Gradebook, GradebookError};
use crate::workflow::csv_file::{CsvFile, Row, is_same_heading, number};

/// Where an id from Gradescope, or the name of a folder or file, is looked for.
pub(super) const OTHER_IDS: [&str; 9] = [
    "SIS User ID",
    "SIS Login ID",
    "SID",
    "Student ID",
    "ID number",
    "OrgDefinedId",
    "Username",
    "Email",
    "Email address",
];
pub(super) const NAMES: [&str; 5] = ["Student", "Name", "Full name", "First name", "Last name"];
/// What sites put after an assignment's name in its heading.
const SUFFIXES: [&str; 5] = ["(", "[", "|", "<", " Points Grade"];

pub(super) fn id_headings() -> impl Iterator<Item = &'static str> {
    ["ID", "Identifier"].into_iter().chain(OTHER_IDS)
}

pub(super) fn is_for_ids(heading: &str) -> bool {
    id_headings().any(|known| is_same_heading(heading, known))
}

fn is_for_people(heading: &str) -> bool {
    is_for_ids(heading) || NAMES.iter().any(|known| is_same_heading(heading, known))
}

/// `Participant ` and `7`.
pub(super) fn split_identifier(cell: &str) -> (&str, &str) {
    cell.split_at(cell.trim_end_matches(|character: char| character.is_ascii_digit()).len())
}

impl Gradebook {
    /// The headings of a file under which grades could go.
    pub fn columns(bytes: &[u8]) -> Vec<String> {
        let headings = CsvFile::read(bytes, is_for_ids).map(|file| file.headings).unwrap_or_default();
        headings.into_iter().filter(|heading| !heading.is_empty() && !is_for_people(heading)).collect()
    }

    /// What the site adds to an assignment's name, such as ` (1234)`, may be left out.
    pub fn column_named(&self, name: &str) -> Result<usize, GradebookError> {
        let headings = &self.file.headings;
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..headings.len()).filter(|&column| fits(&headings[column])).collect()
        };
        let starts_with_name = |heading: &str| {
            let mut ends = SUFFIXES.iter().flat_map(|suffix| heading.match_indices(suffix));
            ends.any(|(end, _)| is_same_heading(&heading[..end], name))
        };
        let mut found = those(&|heading| is_same_heading(heading, name));
        if found.is_empty() {
            found = those(&starts_with_name);
        }
        let name = name.to_owned();
        match found[..] {
            [column] if is_for_people(&headings[column]) => Err(GradebookError::NotForGrades(headings[column].clone())),
            [column] => Ok(column),
            [] => Err(GradebookError::NoSuchColumn { name, columns: headings.clone() }),
            _ => Err(GradebookError::AmbiguousColumn {
                name,
                columns: found.iter().map(|&column| headings[column].clone()).collect(),
            }),
        }
    }

    /// Whether it is Moodle's grading worksheet, whose rows start with "Participant" in some language and a number.
    pub(super) fn is_worksheet(&self) -> bool {
        let has_identifier = |row: &Row| {
            let (word, id) = split_identifier(row.cell(0));
            !id.is_empty()
                && word.starts_with(char::is_alphabetic)
                && word == split_identifier(self.file.rows[0].cell(0)).0
        };
        self.file.column("Identifier").is_some()
            || !self.file.rows.is_empty() && self.file.rows.iter().take(20).all(has_identifier)
    }

    /// The most points that the site takes in a cell, if it says.
    pub(super) fn maximum(&self, row: &Row, column: usize) -> Option<f64> {
        let heading = &self.file.headings[column];
        // Blackboard has `[Total Pts: 100 Score]`, and Brightspace `<Numeric MaxPoints:10>`.
        let in_heading = || {
            let (_, rest) = heading[heading.rfind(['[', '<'])?..].split_once([':', '：'])?;
            rest.split([' ', ']', '>']).find_map(number)
        };
        // Canvas's `Points Possible` stands above the students, and has no id.
        let in_top_row = || {
            let ids = self.file.column("ID")?;
            self.file.rows.iter().take_while(|row| row.cell(ids).is_empty()).find_map(|row| number(row.cell(column)))
        };
        let in_next_column = || {
            let next = self.file.headings.get(column + 1)?.to_lowercase();
            let beside = (next.ends_with("max points") || self.is_worksheet()).then_some(column + 1);
            number(row.cell(self.file.column("Maximum grade").or(beside)?))
        };
        in_heading().or_else(in_top_row).or_else(in_next_column).filter(|&maximum| maximum > 0.0)
    }

    /// Moodle's `Feedback comments`, which follows `Last modified (grade)` if the assignment takes comments.
    pub(super) fn comments_column(&self, grades: usize) -> Option<usize> {
        let translated = || {
            let [.., before, last] = &self.file.headings[grades + 1..] else { return None };
            let is_named = ["feedback", "omment", "oment"].iter().any(|word| last.to_lowercase().contains(word));
            let is_placed = before.ends_with([')', '）']) && !last.ends_with([')', '）']);
            ((is_named || is_placed) && self.is_worksheet()).then_some(self.file.headings.len() - 1)
        };
        self.file.column("Feedback comments").filter(|&column| column > grades).or_else(translated)
    }
}
