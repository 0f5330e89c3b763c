//! Whose each row of a gradebook is. A row that is in doubt is nobody's.

use std::collections::{BTreeSet, HashMap};

use super::columns::{NAMES, OTHER_IDS, id_headings, split_identifier};
use super::{Gradebook, GradebookError};
use crate::check::Graded;
use crate::submission::{CourseSite, Student, folded};
use crate::workflow::csv_file::{Row, is_garbled, plain_id};

pub(super) struct Matches<'a> {
    /// For each row, whose grade goes there.
    pub owners: Vec<Option<&'a Graded>>,
    /// A heading, and who belongs under it.
    pub complaints: Vec<(&'static str, String)>,
}

/// The rows that a submission could be for, by number.
#[derive(Default)]
struct Claim {
    rows: Vec<usize>,
    doubt: Option<String>,
}

/// The numbers of the rows, by some key.
#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn rows(&self, key: &str) -> Vec<usize> {
        self.0.get(key).filter(|_| !key.is_empty()).cloned().unwrap_or_default()
    }
}

impl Gradebook {
    /// Fails if it lacks what the class's site knows its students by.
    pub(super) fn suits(&self, students: &[&Student]) -> Result<(), GradebookError> {
        let has = |heading| self.file.column(heading).is_some();
        let sites: BTreeSet<CourseSite> = students.iter().filter_map(|student| student.site).collect();
        let has_ids = id_headings().any(has);
        let only_site = sites.first().filter(|_| sites.len() == 1);
        let (site, needed) = match only_site {
            Some(CourseSite::Moodle) if self.is_worksheet() => return Ok(()),
            Some(CourseSite::Blackboard) if self.username_column(students).is_some() => return Ok(()),
            Some(CourseSite::Brightspace) if has("First name") && has("Last name") => return Ok(()),
            _ if !has_ids => return Err(GradebookError::NoIds),
            Some(&site @ CourseSite::Canvas) if !has("ID") => (site, "column ID"),
            Some(&site @ CourseSite::Moodle) => (site, "column Identifier, as the offline grading worksheet has,"),
            Some(&site @ CourseSite::Blackboard) => (site, "column Username"),
            Some(&site @ CourseSite::Brightspace) => (site, "columns First Name and Last Name"),
            _ => return Ok(()),
        };
        Err(GradebookError::OtherSite { site, needed })
    }

    pub(super) fn matches<'a>(&self, class: &'a [Graded]) -> Matches<'a> {
        let mut claimants: Vec<Vec<(&Graded, bool)>> = vec![Vec::new(); self.file.rows.len()];
        let mut complaints = Vec::new();
        for (graded, Claim { rows, doubt }) in self.claims(class) {
            for &row in &rows {
                claimants[row].push((graded, doubt.is_none()));
            }
            match doubt {
                Some(why) => complaints.push(("Left as they were, in doubt", format!("{}, as {why}", graded.label()))),
                None if rows.is_empty() => complaints.push(("Not in the gradebook", graded.label().into())),
                None => {}
            }
        }
        let mut owners = Vec::new();
        for (row, claimants) in self.file.rows.iter().zip(claimants) {
            match (&claimants[..], self.student_in(row)) {
                ([], Some(who)) => complaints.push(("Left as they were, with no graded submission", who)),
                ([_, _, ..], who) => {
                    complaints.push(("Left as they were, with several submissions", who.unwrap_or_default()))
                }
                _ => {}
            }
            owners.push(if let [(graded, true)] = claimants[..] { Some(graded) } else { None });
        }
        Matches { owners, complaints }
    }

    /// Each site's students are matched together, by what that site knows them by.
    fn claims<'a>(&self, class: &'a [Graded]) -> Vec<(&'a Graded, Claim)> {
        let site_of = |graded: &Graded| graded.student.as_ref()?.site;
        let mut claims = Vec::new();
        for site in class.iter().map(site_of).collect::<BTreeSet<_>>() {
            let members: Vec<&Graded> = class.iter().filter(|graded| site_of(graded) == site).collect();
            let students: Vec<&Student> = members.iter().filter_map(|graded| graded.student.as_ref()).collect();
            let found = match site {
                Some(CourseSite::Canvas) => self.on_canvas(&students),
                Some(CourseSite::Moodle) => self.on_moodle(&students),
                Some(CourseSite::Blackboard) => self.on_blackboard(&students),
                Some(CourseSite::Brightspace) => self.on_brightspace(&students),
                Some(CourseSite::Gradescope) | None => self.by_any_id(&members),
            };
            claims.extend(members.into_iter().zip(found));
        }
        claims
    }

    /// A group has a name of its own and one member's id, so a name counts only if it is another row's.
    fn on_canvas(&self, students: &[&Student]) -> Vec<Claim> {
        let (ids, names) = (self.ids_in(self.file.column("ID")), self.index(|row| folded(&self.name_in(row))));
        let claim = |student: &&Student| {
            let (rows, named) = (ids.rows(&plain_id(&student.id)), names.rows(&folded(&student.name)));
            let is_anothers = !named.is_empty() && !rows.is_empty() && !named.contains(&rows[0]);
            Claim { doubt: is_anothers.then(|| self.has_id(student, rows[0])), rows }
        };
        students.iter().map(claim).collect()
    }

    /// A team's number is no participant's, and only the worksheet's column of groups shows that it is a team.
    fn on_moodle(&self, students: &[&Student]) -> Vec<Claim> {
        let identifiers = self.file.column("Identifier").unwrap_or(0);
        let named_in = |column: usize| {
            let names = self.index(|row| folded(row.cell(column)));
            students.iter().map(|student| names.rows(&folded(&student.name))).collect::<Vec<_>>()
        };
        let count = |column: usize| named_in(column).iter().filter(|rows| !rows.is_empty()).count();
        let full_names = self.file.column("Full name").unwrap_or(1);
        let translated = || (2..self.file.headings.len()).find(|&column| count(column) > count(full_names));
        if let Some(groups) = self.file.column("Group").filter(|&column| count(column) > 0).or_else(translated) {
            return named_in(groups).into_iter().map(|rows| Claim { rows, doubt: None }).collect();
        }
        let ids = self.index(|row| plain_id(split_identifier(row.cell(identifiers)).1));
        let has = |heading| self.file.column(heading).is_some();
        let has_names = has("Full name") || has("Group") || !has("Identifier");
        let claim = |student: &&Student| {
            let (rows, name) = (ids.rows(&plain_id(&student.id)), folded(&student.name));
            let is_anothers = |&row: &usize| {
                let [word, full_name] = [identifiers, full_names].map(|column| self.file.rows[row].cell(column));
                // Blind marking has the identifier's word for a name. Before Moodle 4.1 a team's name came first.
                let is_blind = folded(word).starts_with(&name);
                has_names && !is_blind && !name.ends_with(&folded(full_name)) && !is_garbled(full_name, &student.name)
            };
            Claim { doubt: rows.iter().copied().find(is_anothers).map(|row| self.has_id(student, row)), rows }
        };
        students.iter().map(claim).collect()
    }

    fn on_blackboard(&self, students: &[&Student]) -> Vec<Claim> {
        let ids = self.ids_in(self.username_column(students));
        students.iter().map(|student| Claim { rows: ids.rows(&plain_id(&student.id)), doubt: None }).collect()
    }

    /// In any language it is the third.
    fn username_column(&self, students: &[&Student]) -> Option<usize> {
        let third = self.ids_in(Some(2));
        let has_usernames = students.iter().any(|student| !third.rows(&plain_id(&student.id)).is_empty());
        self.file.column("Username").or(has_usernames.then_some(2))
    }

    /// No column has the number in a download's folders.
    fn on_brightspace(&self, students: &[&Student]) -> Vec<Claim> {
        let names = self.index(|row| folded(&self.name_in(row)));
        let claim = |student: &&Student| {
            let rows = names.rows(&folded(&student.name));
            Claim { doubt: (rows.len() > 1).then(|| format!("{} rows have that name", rows.len())), rows }
        };
        students.iter().map(claim).collect()
    }

    fn by_any_id(&self, members: &[&Graded]) -> Vec<Claim> {
        let claims_in = |headings: &[&str]| -> Vec<Claim> {
            let indexes: Vec<Index> = headings.iter().map(|heading| self.ids_in(self.file.column(heading))).collect();
            members.iter().map(|graded| claim_by_ids(graded, &indexes)).collect()
        };
        let claims = claims_in(&OTHER_IDS);
        // Canvas's own ID could equal another student's number from elsewhere, so it is the last resort.
        if claims.iter().all(|claim| claim.rows.is_empty()) { claims_in(&["ID"]) } else { claims }
    }

    fn has_id(&self, student: &Student, row: usize) -> String {
        format!("the id {} is that of {} in the gradebook", student.id, self.name_in(&self.file.rows[row]))
    }

    fn index(&self, key: impl Fn(&Row) -> String) -> Index {
        let mut index = Index::default();
        for (number, row) in self.file.rows.iter().enumerate() {
            index.0.entry(key(row)).or_default().push(number);
        }
        index
    }

    fn ids_in(&self, column: Option<usize>) -> Index {
        column.map(|column| self.index(|row| plain_id(row.cell(column)))).unwrap_or_default()
    }

    fn name_in(&self, row: &Row) -> String {
        let parts: Vec<&str> = NAMES.iter().filter_map(|heading| Some(row.cell(self.file.column(heading)?))).collect();
        match parts[..] {
            [] if self.is_worksheet() => row.cell(1).into(),
            _ => parts.join(" ").trim().into(),
        }
    }

    /// Whom a row stands for. One without an id, such as Canvas's `Points Possible`, stands for nobody.
    fn student_in(&self, row: &Row) -> Option<String> {
        let mut columns: Vec<usize> = id_headings().filter_map(|heading| self.file.column(heading)).collect();
        if columns.is_empty() {
            columns.push(0);
        }
        let id = columns.into_iter().map(|column| row.cell(column)).find(|id| !id.is_empty())?;
        let name = self.name_in(row);
        Some(if name.is_empty() { id.into() } else { format!("{name} ({id})") })
    }
}

/// Each id must be one row's, and there may be no more rows than the group has members.
fn claim_by_ids(graded: &Graded, indexes: &[Index]) -> Claim {
    let (id, aliases) = match &graded.student {
        Some(student) => (&student.id, &student.aliases[..]),
        None => (&graded.name, &[][..]),
    };
    let (mut all, mut doubt) = (BTreeSet::new(), None);
    for id in aliases.iter().chain([id]) {
        let rows: BTreeSet<usize> = indexes.iter().flat_map(|index| index.rows(&plain_id(id))).collect();
        if rows.len() > 1 {
            doubt = Some(format!("{} rows have the id {id}", rows.len()));
        }
        all.extend(rows);
    }
    if all.len() > id.split(" & ").count() {
        doubt.get_or_insert("the id and the email address are in different rows".into());
    }
    Claim { rows: all.into_iter().collect(), doubt }
}
