//! Changes to a class's submissions, and what each dropped file is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::rules;
use crate::check::first_few;
use crate::submission::{Additions, Choices, Class, Grouping, InputTree, Student};
use crate::submission::{digest, has_extension, is_scheme, student_at, with_slashes};
use crate::syntax::decode_text;
use crate::terminal::printable;
use crate::tournament::journal;
use crate::workflow::folder::{MEMORY, sheet};
use crate::workflow::{ClassFolder, Error, Files, GRADES, Gradebook, Grader, NamedProgram, Roster, Rules, VERDICTS};

const SUBMISSIONS: &str = "submissions/";
/// Where the page puts the files that it asks to have taken.
const DROPPED: &str = "dropped/";
/// A zip or a folder with one of these is a class that was saved.
const MARKS: [&str; 3] = [MEMORY, VERDICTS, journal::FILE];
const SPREADSHEETS: [&str; 5] = ["csv", "tsv", "xls", "xlsx", "ods"];

#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Change {
    None,
    TakeDropped,
    /// The files of the submission with this name.
    Remove(String),
}

/// The submissions after a change.
#[derive(Default, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Changed {
    programs: Vec<NamedProgram>,
    remarks: Vec<String>,
    skipped: Vec<String>,
    /// Whether a saved class has taken this one's place.
    is_other_class: bool,
    /// What else the instructor should agree to.
    consequences: Vec<String>,
}

/// Whether a course site wrote any of these paths.
pub fn has_students(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| student_at(path).is_some())
}

impl Change {
    pub fn make(self, class: &mut Files) -> Result<Changed, Error> {
        let mut changed = Changed::default();
        match self {
            Change::None => {}
            Change::TakeDropped => take_dropped(class, &mut changed)?,
            Change::Remove(name) => remove(class, |own, _| own == name)?,
        }
        let choices = rules(class)?.config()?.students;
        let roster = Roster::read(&submissions(class, &choices)?);
        let shown = |lines: Vec<String>| lines.iter().map(|line| printable(line)).collect();
        changed.remarks = shown([roster.warnings.clone(), roster.overlooked.clone(), roster.remarks()].concat());
        changed.skipped = shown(roster.skipped());
        Ok(Changed { programs: roster.programs, ..changed })
    }
}

fn take_dropped(class: &mut Files, changed: &mut Changed) -> Result<(), Error> {
    let (mut programs, mut settings) = (Vec::new(), Vec::new());
    for (path, bytes) in class.extract_if(.., |path, _| path.starts_with(DROPPED)).collect::<Vec<_>>() {
        let path = PathBuf::from(&path[DROPPED.len()..]);
        let is_for_all = has_extension(&path, &["toml"]) || has_extension(&path, &SPREADSHEETS);
        let is_setting = is_for_all && path.iter().count() == 1 && student_at(&path).is_none();
        if is_setting { &mut settings } else { &mut programs }.push((path, bytes));
    }
    if !programs.is_empty() {
        add_submissions(class, programs, changed)?;
    }
    for (path, bytes) in settings {
        let consequence = add_setting(class, &path, bytes);
        changed
            .consequences
            .extend(consequence.map_err(|why| Error::Dropped(path.display().to_string(), why.to_string()))?);
    }
    Ok(())
}

fn add_submissions(class: &mut Files, dropped: Vec<(PathBuf, Vec<u8>)>, changed: &mut Changed) -> Result<(), Error> {
    let Additions { files, students, outdated } =
        Additions::of(InputTree::in_memory(dropped), grouping(class)?, &MARKS, &students(class)?)?;
    if MARKS.iter().any(|mark| files.contains_key(*mark)) {
        let config = class.remove(Rules::FILE);
        *class = files;
        if let Some(config) = config {
            class.entry(Rules::FILE.into()).or_insert(config);
        }
        changed.is_other_class = true;
        return Ok(());
    }
    if students.is_empty() && outdated.is_empty() && !files.keys().any(|path| is_scheme(path.as_ref())) {
        return Err(Error::NoPrograms);
    }
    let before = contents(class)?;
    remove(class, |_, own| own.is_some_and(|own| students.iter().any(|student| student.is(own))))?;
    class.extend(files.into_iter().map(|(path, bytes)| (format!("{SUBMISSIONS}{path}"), bytes)));
    let (mut new, mut replaced) = (Vec::new(), Vec::new());
    for (name, content) in contents(class)?.into_iter().filter(|_| !before.is_empty()) {
        match before.get(&name) {
            None => new.push(name),
            Some(earlier) if *earlier != content => replaced.push(name),
            Some(_) => {}
        }
    }
    for (names, what) in [(new, "Adds"), (replaced, "Replaces the files of"), (outdated, "Keeps the later work of")] {
        if !names.is_empty() {
            changed.consequences.push(format!("{what} {}.", first_few(names, 12)));
        }
    }
    Ok(())
}

/// A config, the grade sheet or a gradebook. Gives what it replaces, if that is the instructor's work.
fn add_setting(class: &mut Files, path: &Path, bytes: Vec<u8>) -> Result<Option<String>, Box<dyn std::error::Error>> {
    let has_grades = class.contains_key(GRADES);
    let mut consequence = None;
    if has_extension(path, &["toml"]) {
        let mut rules = Rules { config: decode_text(&bytes), ..rules(class)? };
        rules.game = rules.headline()?.game.unwrap_or(rules.game);
        let grader = Grader::in_process(&rules, None)?;
        if class.insert(Rules::FILE.into(), bytes.clone()).is_some_and(|earlier| earlier != bytes && has_grades) {
            consequence = Some("Replaces the class's course.toml.".into());
        }
        let mut folder = ClassFolder::open(class)?;
        folder.adopt_settings(&grader)?;
        folder.save()?;
    } else if sheet::is_ours(&bytes) {
        if !has_grades {
            return Err("it is a grade sheet; first grade its class, or open the zip in which that was saved".into());
        }
        class.insert(GRADES.into(), bytes);
        consequence = Some("Takes the sheet's adjustments and comments in place of those here.".into());
    } else {
        let gradebook = Gradebook::read(&bytes, &Vec::from_iter(&students(class)?))?;
        let mut folder = ClassFolder::open(class)?;
        let column = folder.memory.gradebook.take().and_then(|(_, column)| column);
        folder.keep_gradebook(path, &bytes, column.filter(|column| gradebook.column_named(column).is_ok()))?;
        folder.save()?;
    }
    Ok(consequence)
}

/// Takes away the files of each submission whose name and student fit.
fn remove(class: &mut Files, fits: impl Fn(&str, Option<&Student>) -> bool) -> Result<(), Error> {
    for unread in submissions(class, &Choices::default())?.submissions {
        if fits(&unread.name, unread.student.as_ref()) {
            for path in unread.paths() {
                class.remove(&with_slashes(path));
            }
        }
    }
    Ok(())
}

/// A digest of each submission's files, by its name.
fn contents(class: &mut Files) -> Result<BTreeMap<String, String>, Error> {
    let found = submissions(class, &Choices::default())?.submissions;
    let content = |paths: Vec<&Path>| digest(paths.into_iter().filter_map(|path| class.get(&with_slashes(path))));
    Ok(found.iter().map(|unread| (unread.name.clone(), content(unread.paths()))).collect())
}

fn students(class: &mut Files) -> Result<Vec<Student>, Error> {
    Ok(submissions(class, &Choices::default())?.submissions.into_iter().filter_map(|unread| unread.student).collect())
}

fn submissions(class: &mut Files, choices: &Choices) -> Result<Class, Error> {
    let files = class.iter().filter(|(path, _)| path.starts_with(SUBMISSIONS));
    let trees = InputTree::in_memory(files.map(|(path, bytes)| (path.into(), bytes.clone())).collect());
    Ok(Class::of(trees, grouping(class)?, choices, &rules(class)?.config()?.spelling)?)
}

fn grouping(class: &mut Files) -> Result<Grouping, Error> {
    Ok(if ClassFolder::open(class)?.memory.by_folder { Grouping::ByFolder } else { Grouping::ByFile })
}
