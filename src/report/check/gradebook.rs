//! Fills one column of a course site's gradebook. All else in the file stays as it was.

use std::collections::{BTreeSet, HashMap};
use std::slice;

use super::Graded;
use super::csv_file::{CsvFault, CsvFile, Row};
use crate::check::listed;
use crate::submission::Site;
use crate::terminal::printable;

pub const BYTE_LIMIT: usize = 32 << 20;

/// The columns that each site's ids are in.
const SITE_COLUMNS: [(Site, &str); 3] =
    [(Site::Canvas, "ID"), (Site::Moodle, "Identifier"), (Site::Blackboard, "Username")];
/// Where an id from Gradescope, or the name of a folder or file, is looked for.
const OTHER_COLUMNS: [&str; 8] =
    ["SIS User ID", "SIS Login ID", "SID", "Student ID", "ID number", "Username", "Email", "Email address"];
const NAME_COLUMNS: [&str; 5] = ["Student", "Name", "Full name", "First name", "Last name"];

pub struct Gradebook {
    file: CsvFile,
    /// The one to fill.
    column: usize,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    /// How many rows got a grade.
    pub grades: usize,
    /// Who did not match, and what else to look at before the upload. Each is a line that is safe on a terminal.
    pub remarks: Vec<String>,
}

impl Gradebook {
    /// `column` is a heading. What the site adds to an assignment's name, such as ` (1234)`, may be left out.
    pub fn read(bytes: &[u8], column: &str) -> Result<Gradebook, String> {
        if bytes.len() > BYTE_LIMIT {
            return Err(format!("it is over the limit of {} MB", BYTE_LIMIT >> 20));
        }
        let is_id = |cell: &str| id_columns().any(|known| is_same(cell, known));
        let file = CsvFile::read(bytes, is_id).map_err(|fault| match fault {
            CsvFault::NotText => "it is not CSV text; export it from the site as CSV",
            CsvFault::NoHeadings => "it has no column that identifies students, such as ID, Identifier or Username",
        })?;
        let column = column_named(&file.headings, column)?;
        let heading = &file.headings[column];
        if is_id(heading) || NAME_COLUMNS.iter().any(|known| is_same(heading, known)) {
            return Err(format!("its column {heading} says who a student is, and is not for grades"));
        }
        Ok(Gradebook { file, column })
    }

    /// Fails if it is from another site than the students are.
    pub fn suits(&self, sites: &BTreeSet<Site>) -> Result<(), String> {
        match SITE_COLUMNS
            .iter()
            .find(|(site, heading)| *sites == BTreeSet::from([*site]) && self.position(heading).is_none())
        {
            Some((site, heading)) => {
                Err(format!("the download is from {site}, and it has no column {heading} to match"))
            }
            None => Ok(()),
        }
    }

    pub fn fill(&self, class: &[Graded]) -> Filled {
        let (mut owners, mut matched) = (self.owners(class, &OTHER_COLUMNS), vec![false; class.len()]);
        // Canvas's own ID could equal another student's number from elsewhere, so it is the last resort.
        if owners.iter().all(BTreeSet::is_empty) {
            owners = self.owners(class, &["ID"]);
        }
        let (mut grades, mut absent, mut contested, mut replaced) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let has_decimal_comma = self.file.has_decimal_comma();
        for (row, owners) in self.file.rows.iter().zip(owners) {
            owners.iter().for_each(|&owner| matched[owner] = true);
            match Vec::from_iter(owners)[..] {
                [] => absent.extend(self.student_in(row)),
                [owner] if let Some(score) = class[owner].score() => {
                    let before = row.cell(self.column);
                    if !before.is_empty() && before.replace(',', ".").parse() != Ok(score) {
                        replaced.push(format!("{} had {before}", class[owner].label()));
                    }
                    grades.push((row, score.to_string().replace('.', if has_decimal_comma { "," } else { "." })));
                }
                [_] => {}
                _ => contested.extend(self.student_in(row)),
            }
        }
        let those = |fits: &dyn Fn(&Graded, bool) -> bool| {
            Vec::from_iter(
                class.iter().zip(&matched).filter(|&(one, &found)| fits(one, found)).map(|(one, _)| one.label()),
            )
        };
        let lists = [
            ("Not in the gradebook", those(&|_, found| !found)),
            ("Left as they were, with no submission", absent),
            ("Left as they were, with several submissions", contested),
            ("Left as they were, since the checker failed", those(&|one, found| found && one.score().is_none())),
            (
                "Given 0, with no program to check",
                those(&|one, found| found && one.score().and(one.obstacle()).is_some()),
            ),
            ("Given 0 for points that could not be checked", those(&|one, found| found && one.has_unchecked_points())),
            ("Replaced", replaced),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let remarks =
            lists.map(|(heading, names)| format!("{heading}: {}", names.join("; "))).chain(self.other_total(class));
        Filled {
            bytes: self.file.with(self.column, &grades),
            grades: grades.len(),
            remarks: remarks.map(|line| printable(&line)).collect(),
        }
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

fn column_named(headings: &[String], name: &str) -> Result<usize, String> {
    let those = |fits: &dyn Fn(&str) -> bool| Vec::from_iter((0..headings.len()).filter(|&at| fits(&headings[at])));
    let mut found = those(&|heading| is_same(heading, name));
    if found.is_empty() {
        found = those(&|heading| heading.match_indices(['(', '[', '|']).any(|(at, _)| is_same(&heading[..at], name)));
    }
    let quoted =
        |columns: Vec<usize>| listed(&Vec::from_iter(columns.into_iter().map(|at| format!("`{}`", headings[at]))));
    match found[..] {
        [column] => Ok(column),
        [] => {
            Err(format!("it has no column `{name}`; its columns are {}", quoted(those(&|heading| !heading.is_empty()))))
        }
        _ => Err(format!("`{name}` could be any of its columns {}", quoted(found))),
    }
}

/// An id without what a spreadsheet changes: letter case, and the zeros around a number.
fn plain_id(id: &str) -> String {
    id.strip_suffix(".0").unwrap_or(id).parse::<u64>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}
