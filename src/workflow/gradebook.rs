//! Fills one column of a course site's gradebook. All else in the file stays as it was.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::slice;

use serde::Serialize;

use super::csv_file::{CsvError, CsvFile, Row};
use crate::check::{Graded, listed};
use crate::submission::{CourseSite, Student};
use crate::terminal::printable;

/// The columns that each site's ids are in.
const SITE_COLUMNS: [(CourseSite, &str); 3] =
    [(CourseSite::Canvas, "ID"), (CourseSite::Moodle, "Identifier"), (CourseSite::Blackboard, "Username")];
/// Where an id from Gradescope, or the name of a folder or file, is looked for.
const OTHER_COLUMNS: [&str; 8] =
    ["SIS User ID", "SIS Login ID", "SID", "Student ID", "ID number", "Username", "Email", "Email address"];
const NAME_COLUMNS: [&str; 5] = ["Student", "Name", "Full name", "First name", "Last name"];

#[derive(Debug, thiserror::Error)]
pub enum GradebookError {
    #[error("it is over the limit of {} MB", Gradebook::BYTE_LIMIT >> 20)]
    TooLarge,
    #[error("it is not CSV text; export it from the site as CSV")]
    NotText,
    #[error("it has no column that identifies students, such as ID, Identifier or Username")]
    NoIds,
    #[error("it has no column `{name}`; its columns are {}", quoted(columns))]
    NoSuchColumn { name: String, columns: Vec<String> },
    #[error("`{name}` could be any of its columns {}", quoted(columns))]
    AmbiguousColumn { name: String, columns: Vec<String> },
    #[error("its column {0} says who a student is, and is not for grades")]
    NotForGrades(String),
    #[error("the download is from {site}, and this gradebook has no column {heading} to match")]
    OtherSite { site: CourseSite, heading: &'static str },
}

/// A gradebook that suits a class.
pub struct Gradebook {
    file: CsvFile,
    /// The one to fill.
    column: usize,
    filled_name: String,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FilledGradebook {
    /// What to call the file.
    pub name: String,
    pub bytes: Vec<u8>,
    /// How many rows got a grade.
    pub grades: usize,
    /// Who did not match, and what else to look at before the upload.
    pub remarks: Vec<String>,
}

impl Gradebook {
    pub const BYTE_LIMIT: usize = 32 << 20;

    /// `column` is a heading. What the site adds to an assignment's name, such as ` (1234)`, may be left out.
    pub fn read<'a>(
        path: &Path,
        bytes: &[u8],
        column: &str,
        students: impl Iterator<Item = Option<&'a Student>>,
    ) -> Result<Gradebook, GradebookError> {
        if bytes.len() > Gradebook::BYTE_LIMIT {
            return Err(GradebookError::TooLarge);
        }
        let is_id = |cell: &str| id_columns().any(|known| is_same(cell, known));
        let file = CsvFile::read(bytes, is_id).map_err(|fault| match fault {
            CsvError::NotText => GradebookError::NotText,
            CsvError::NoHeadings => GradebookError::NoIds,
        })?;
        let column = column_named(&file.headings, column)?;
        let heading = &file.headings[column];
        if is_id(heading) || NAME_COLUMNS.iter().any(|known| is_same(heading, known)) {
            return Err(GradebookError::NotForGrades(heading.clone()));
        }
        let extension = path.extension().unwrap_or("csv".as_ref()).display();
        let filled_name = format!("{}-filled.{extension}", path.file_stem().unwrap_or_default().display());
        let gradebook = Gradebook { file, column, filled_name };
        let sites: BTreeSet<CourseSite> = students.filter_map(|student| student?.site).collect();
        for (site, heading) in SITE_COLUMNS {
            if sites == BTreeSet::from([site]) && gradebook.position(heading).is_none() {
                return Err(GradebookError::OtherSite { site, heading });
            }
        }
        Ok(gradebook)
    }

    pub fn fill(&self, class: &[Graded]) -> FilledGradebook {
        let mut owners = self.owners(class, &OTHER_COLUMNS);
        // Canvas's own ID could equal another student's number from elsewhere, so it is the last resort.
        if owners.iter().all(BTreeSet::is_empty) {
            owners = self.owners(class, &["ID"]);
        }
        let decimal_sign = if self.file.has_decimal_comma() { "," } else { "." };
        let (mut grades, mut absent, mut contested, mut replaced) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (row, owners) in self.file.rows.iter().zip(&owners) {
            match owners.first().map(|&owner| &class[owner]) {
                None => absent.extend(self.student_in(row)),
                Some(_) if owners.len() > 1 => contested.extend(self.student_in(row)),
                Some(graded) => {
                    let Some(score) = graded.score() else { continue };
                    let before = row.cell(self.column);
                    if !before.is_empty() && before.replace(',', ".").parse() != Ok(score) {
                        replaced.push(format!("{} had {before}", graded.label()));
                    }
                    grades.push((row, score.to_string().replace('.', decimal_sign)));
                }
            }
        }
        let matched: BTreeSet<usize> = owners.into_iter().flatten().collect();
        let those = |is_matched: bool, fits: fn(&Graded) -> bool| -> Vec<String> {
            let those = class
                .iter()
                .enumerate()
                .filter(|(index, graded)| matched.contains(index) == is_matched && fits(graded));
            those.map(|(_, graded)| graded.label().into()).collect()
        };
        let mut remarks = Vec::new();
        for (heading, names) in [
            ("Not in the gradebook", those(false, |_| true)),
            ("Left as they were, with no submission", absent),
            ("Left as they were, with several submissions", contested),
            ("Left as they were, since the checker failed", those(true, |one| one.score().is_none())),
            ("Given 0, with no program to check", those(true, |one| one.score().is_some() && one.obstacle().is_some())),
            ("Given 0 for points that could not be checked", those(true, Graded::has_unchecked_points)),
            ("Replaced", replaced),
        ] {
            if !names.is_empty() {
                remarks.push(printable(&format!("{heading}: {}", names.join("; "))));
            }
        }
        remarks.extend(self.other_total(class));
        let bytes = self.file.with(self.column, &grades);
        FilledGradebook { name: self.filled_name.clone(), bytes, grades: grades.len(), remarks }
    }

    /// For each row, who in the class it could be. Ids that are not the site's own are looked for in `others`.
    fn owners(&self, class: &[Graded], others: &[&str]) -> Vec<BTreeSet<usize>> {
        let mut by_id: HashMap<(&str, String), Vec<usize>> = HashMap::new();
        for (index, graded) in class.iter().enumerate() {
            let student = graded.student.as_ref();
            let own = SITE_COLUMNS.iter().find(|(site, _)| student.is_some_and(|student| student.site == Some(*site)));
            let ids =
                student.map_or(vec![&graded.name], |student| student.aliases.iter().chain([&student.id]).collect());
            for &heading in own.map_or(others, |(_, heading)| slice::from_ref(heading)) {
                ids.iter().for_each(|id| by_id.entry((heading, plain_id(id))).or_default().push(index));
            }
        }
        let columns = Vec::from_iter(id_columns().filter_map(|heading| Some((heading, self.position(heading)?))));
        let owners = |row: &Row| {
            let id = |&(heading, column): &(&'static str, usize)| match heading {
                // Moodle writes `Participant 123`, in the site's language.
                "Identifier" => {
                    (heading, plain_id(row.cell(column).trim_start_matches(|letter: char| !letter.is_numeric())))
                }
                _ => (heading, plain_id(row.cell(column))),
            };
            columns.iter().filter_map(|column| by_id.get(&id(column))).flatten().copied().collect()
        };
        self.file.rows.iter().map(owners).collect()
    }

    fn position(&self, heading: &str) -> Option<usize> {
        self.file.headings.iter().position(|own| is_same(own, heading))
    }

    /// Whom a row stands for. One without an id, such as Canvas's `Points Possible`, stands for nobody.
    fn student_in(&self, row: &Row) -> Option<String> {
        let cell = |heading: &str| Some(row.cell(self.position(heading)?)).filter(|cell| !cell.is_empty());
        let id = id_columns().find_map(cell)?;
        let name = Vec::from_iter(NAME_COLUMNS.into_iter().filter_map(cell)).join(" ");
        Some(if name.is_empty() { id.into() } else { format!("{name} ({id})") })
    }

    /// A warning, if the site has the assignment out of other points than the checker has.
    fn other_total(&self, class: &[Graded]) -> Option<String> {
        let canvas =
            self.file.rows.iter().find(|row| is_same(row.cell(0), "Points Possible")).map(|row| row.cell(self.column));
        let moodle = || Some(self.file.rows.first()?.cell(self.position("Maximum Grade")?));
        let blackboard =
            || self.file.headings[self.column].split_once("Pts:")?.1.split([' ', ']']).find(|word| !word.is_empty());
        let theirs: f64 = canvas.or_else(moodle).or_else(blackboard)?.replace(',', ".").parse().ok()?;
        let ours = class.first()?.verdict.possible();
        (theirs.is_finite() && theirs != ours)
            .then(|| format!("The column is out of {theirs} points, and these grades are out of {ours}"))
    }
}

fn id_columns() -> impl Iterator<Item = &'static str> {
    SITE_COLUMNS.into_iter().map(|(_, heading)| heading).chain(OTHER_COLUMNS)
}

fn is_same(heading: &str, wanted: &str) -> bool {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
    words(heading) == words(wanted)
}

fn column_named(headings: &[String], name: &str) -> Result<usize, GradebookError> {
    let those =
        |fits: &dyn Fn(&str) -> bool| -> Vec<usize> { (0..headings.len()).filter(|&at| fits(&headings[at])).collect() };
    let mut found = those(&|heading| is_same(heading, name));
    if found.is_empty() {
        found = those(&|heading| heading.match_indices(['(', '[', '|']).any(|(at, _)| is_same(&heading[..at], name)));
    }
    let name = name.to_owned();
    match found[..] {
        [column] => Ok(column),
        [] => Err(GradebookError::NoSuchColumn { name, columns: headings.into() }),
        _ => Err(GradebookError::AmbiguousColumn {
            name,
            columns: found.iter().map(|&at| headings[at].clone()).collect(),
        }),
    }
}

fn quoted(headings: &[String]) -> String {
    let named = headings.iter().filter(|heading| !heading.is_empty());
    listed(&named.map(|heading| format!("`{heading}`")).collect::<Vec<_>>())
}

/// An id without what a spreadsheet changes: letter case, and the zeros around a number.
fn plain_id(id: &str) -> String {
    id.strip_suffix(".0").unwrap_or(id).parse::<u64>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}
