//! From the paths that a user names to who has handed in what.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::choices::{Choice, ChoiceError, Choices};
use super::grouping::{Grouping, are_students_folders, as_one, by_folder, unzipped_all};
use super::loose::{self, counts, number_repeats};
use super::players::players;
use super::selection::{Selection, Selector};
use super::sites::{Downloads, FileOwner};
use super::skipped::{FileError, SkipReason, Skipped};
use super::store::{FileType, InputFile, InputTree, is_backup, is_hidden, is_scheme};
use super::{CourseSite, Student, Submission};
use crate::course::Spelling;
use crate::syntax::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error("cannot read {}: {}", .0.display(), .1)]
    UnreadableZip(PathBuf, FileError),
    #[error("the config's choice for {0} cannot be followed: {1}")]
    BadChoice(String, ChoiceError),
}

#[derive(Default)]
pub struct Class {
    /// The students by name, then the files that enter by themselves.
    pub submissions: Vec<UnreadSubmission>,
    /// The files that are nobody's. Reading an [`UnreadSubmission`] accounts for its own.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// The folders in which each student has their names or their own folder.
    pub(super) homes: BTreeSet<PathBuf>,
}

/// One student's files, or one file that enters by itself. It has not been read yet.
pub struct UnreadSubmission {
    /// No other in the class has it.
    pub name: String,
    pub student: Option<Student>,
    files: UnreadFiles,
    choice: Choice,
    spelling: Spelling,
    /// The canonical paths of the class's work, which its program may not load unless they are its own.
    forbidden: Arc<HashSet<PathBuf>>,
}

enum UnreadFiles {
    Loose(InputFile),
    HandedIn(StudentFiles),
}

struct StudentFiles {
    student: Student,
    folder: PathBuf,
    files: Vec<(InputFile, FileOwner)>,
}

impl Class {
    pub fn of(
        trees: Vec<InputTree>,
        grouping: Grouping,
        choices: &Choices,
        spelling: &Spelling,
    ) -> Result<Class, ClassError> {
        let mut class = Class::sort_out(&unzipped_all(trees, grouping)?, grouping, spelling);
        for (who, choice) in &choices.0 {
            class.apply(who, choice).map_err(|why| ClassError::BadChoice(who.clone(), why))?;
        }
        Ok(class)
    }

    /// Gives each file to a student, enters it by itself, or skips it.
    pub(super) fn sort_out(trees: &[InputTree], grouping: Grouping, spelling: &Spelling) -> Class {
        // Below the paths that were named, `--by-folder` has only students' own folders.
        let is_named = |folder: &Path| trees.iter().any(|tree| tree.root.starts_with(folder));
        let may_be_canvas = |folder: &Path| grouping == Grouping::ByFile || is_named(folder);
        let mut downloads = match grouping {
            Grouping::AsOne => Downloads::default(),
            _ => Downloads::find(trees.iter().flat_map(InputTree::in_visible_folders), may_be_canvas),
        };
        let mut class = Class { warnings: mem::take(&mut downloads.warnings), ..Class::default() };
        let roots_are_students = are_students_folders(trees);
        let mut students = IndexMap::new();
        let mut unowned = Vec::new();
        let mut strays = Vec::new();
        let mut seen = HashSet::new();
        for (tree, file) in trees.iter().flat_map(|tree| tree.files.iter().map(move |file| (tree, file))) {
            let owner = match grouping {
                Grouping::ByFile => downloads.owner(&file.path),
                Grouping::ByFolder => downloads.owner(&file.path).or_else(|| by_folder(tree, file, roots_are_students)),
                Grouping::AsOne => Some(as_one(tree, file)),
            };
            // A hidden file in a student's own folder is theirs, so that they get a row even if there is no other.
            let outer = match &owner {
                Some(owner) if owner.folder.join(&owner.own_name) == file.path => &owner.folder,
                _ => &file.path,
            };
            let is_hidden = outer.strip_prefix(&tree.root).is_ok_and(|outer| outer.iter().any(is_hidden));
            let mut skip = |why| class.skipped.push(Skipped::new(&file.path, why));
            match owner {
                _ if !seen.insert(file.identity()) => {}
                _ if is_hidden => skip(SkipReason::HiddenOrBackup),
                Some(owner) => {
                    let own = students.entry(key(&owner, grouping)).or_insert_with(|| StudentFiles::of(&owner));
                    own.student.late |= owner.student.late;
                    own.student.handed_in = owner.handed_in().max(mem::take(&mut own.student.handed_in));
                    let has_own_folder = owner.folder.join(&owner.own_name) == file.path;
                    class.homes.extend(
                        if has_own_folder { owner.folder.parent() } else { Some(&*owner.folder) }.map(PathBuf::from),
                    );
                    own.files.push((file.clone(), owner));
                }
                None if file.file_type == FileType::Folder => {}
                None if downloads.indexes.contains(&file.path) => skip(SkipReason::Receipt),
                None if tree.below(file).iter().any(is_backup) => skip(SkipReason::HiddenOrBackup),
                None if file.path == tree.root || is_scheme(&file.path) || file.file_type != FileType::File => {
                    unowned.push(file)
                }
                None => strays.push(file),
            }
        }
        // Gradescope's index may name a student who has no folder.
        for owner in downloads.owners.values() {
            students.entry(key(owner, grouping)).or_insert_with(|| StudentFiles::of(owner));
        }
        students.values_mut().for_each(StudentFiles::date_uploads);
        let programs = loose::programs(&unowned, &strays, spelling, &mut class.skipped);
        class.submissions = submissions(students.into_values().collect(), &programs, grouping, spelling);
        class
    }

    fn apply(&mut self, who: &str, choice: &Choice) -> Result<(), ChoiceError> {
        let is_meant = |unread: &UnreadSubmission| {
            unread.name == who || unread.student.as_ref().is_some_and(|student| student.id == who)
        };
        if let Some(unread) = self.submissions.iter_mut().find(|unread| is_meant(unread)) {
            unread.choice = choice.clone();
            unread.try_to_read()?;
        } else {
            self.warnings.push(format!("the config has a choice for {who}, but nobody here has that name or id"));
        }
        Ok(())
    }
}

fn submissions(
    mut students: Vec<StudentFiles>,
    programs: &[&InputFile],
    grouping: Grouping,
    spelling: &Spelling,
) -> Vec<UnreadSubmission> {
    let handed_in = students.iter().flat_map(|own| &own.files).map(|(file, _)| file);
    // A loose file without a player may be a library that the instructor put there for everyone.
    let players = programs.iter().copied().filter(|file| loose::has_own_player(file, spelling));
    let forbidden: Arc<HashSet<_>> = Arc::new(handed_in.chain(players).filter_map(InputFile::canonical).collect());
    let mut submissions = Vec::new();
    let mut add = |name, student, files| {
        submissions.push(UnreadSubmission {
            name,
            student,
            files,
            choice: Choice::default(),
            spelling: spelling.clone(),
            forbidden: forbidden.clone(),
        });
    };
    students.sort_by_cached_key(|own| (own.student.name.to_lowercase(), own.student.id.clone()));
    let names = name_namesakes(students.iter().map(|own| ("", Some(&own.student))));
    for (name, own) in names.into_iter().zip(students) {
        add(name, (grouping != Grouping::AsOne).then(|| own.student.clone()), UnreadFiles::HandedIn(own));
    }
    for (name, &file) in loose::names(programs).into_iter().zip(programs) {
        add(name, None, UnreadFiles::Loose(file.clone()));
    }
    number_repeats(submissions.iter_mut().map(|unread| &mut unread.name));
    submissions
}

/// A different name for each of a class. Students who share theirs get their ids, and a file keeps the one given.
pub fn name_namesakes<'a>(class: impl Iterator<Item = (&'a str, Option<&'a Student>)> + Clone) -> Vec<String> {
    let namesakes = counts(class.clone().filter_map(|(_, student)| Some(&student?.name)));
    let name = |(given, student): (&str, Option<&Student>)| match student {
        Some(Student { name, id, .. }) if namesakes[name] > 1 && name != id => format!("{name} ({id})"),
        Some(student) => student.name.clone(),
        None => given.into(),
    };
    let mut names: Vec<String> = class.map(name).collect();
    number_repeats(&mut names);
    names
}

impl UnreadSubmission {
    /// The program, and why each of the student's other files is skipped.
    pub fn read(&self) -> (Submission, Vec<Skipped>) {
        // Each choice has been tried, so this fails only if a file has changed since.
        self.try_to_read().unwrap_or_else(|why| {
            let sources = Err(Diagnostic::new(why.to_string()));
            (Submission { path: self.name.clone().into(), sources, student: self.student.clone() }, Vec::new())
        })
    }

    fn try_to_read(&self) -> Result<(Submission, Vec<Skipped>), ChoiceError> {
        let Selection { path, name, program, note, skipped } = match &self.files {
            UnreadFiles::Loose(_) if self.choice.file.is_some() => return Err(ChoiceError::NotAStudent),
            UnreadFiles::Loose(file) => {
                let program = loose::gather(file, &self.spelling, |path| !self.forbidden.contains(path));
                Selection { path: file.path.clone(), name: file.path.clone(), program, note: None, skipped: Vec::new() }
            }
            UnreadFiles::HandedIn(own) => {
                Selector::open(&own.files, &self.forbidden, &self.spelling).select(&self.choice, &own.folder)?
            }
        };
        let student =
            self.student.clone().map(|student| Student { feedback_path: self.feedback_path(&path), ..student });
        let program = match program {
            Ok(program) => program,
            Err(error) => return Ok((Submission { path, sources: Err(error), student }, skipped)),
        };
        let mut sources = program.sources_with_player(&name);
        if let Some(prefix) = &self.choice.prefix {
            let player = players(&program.files).into_iter().find(|player| player.has_prefix(prefix));
            let absent = || ChoiceError::NoSuchPlayer { path: program.path(0), prefix: prefix.clone() };
            sources.player = Some(player.ok_or_else(absent)?.prefix);
            sources.choices.clear();
        }
        sources.choices.splice(..0, note);
        Ok((Submission { path, sources: Ok(sources), student }, skipped))
    }

    /// The files that were handed in.
    pub fn paths(&self) -> Vec<&Path> {
        match &self.files {
            UnreadFiles::Loose(file) => vec![&file.path],
            UnreadFiles::HandedIn(own) => own.files.iter().map(|(file, _)| &*file.path).collect(),
        }
    }

    /// Those of them that are known to be from before this time, which is a [`Student::handed_in`].
    pub(super) fn paths_before(&self, time: &str) -> Vec<&Path> {
        let UnreadFiles::HandedIn(own) = &self.files else { return Vec::new() };
        let earlier = own.files.iter().filter(|(_, owner)| !owner.attempt.is_empty() && *owner.attempt < *time);
        earlier.map(|(file, _)| &*file.path).collect()
    }

    /// Canvas shows feedback under the name of one upload, which is best the one with the program.
    fn feedback_path(&self, program: &Path) -> Option<String> {
        let UnreadFiles::HandedIn(own) = &self.files else { return None };
        let with_path = own.files.iter().filter(|(_, owner)| owner.student.feedback_path.is_some());
        with_path.max_by_key(|(file, _)| program.starts_with(&file.path))?.1.student.feedback_path.clone()
    }
}

impl StudentFiles {
    fn of(owner: &FileOwner) -> StudentFiles {
        StudentFiles { student: owner.student.clone(), folder: owner.folder.clone(), files: Vec::new() }
    }

    /// Canvas's names have no date, but each download holds one attempt, whose last upload stands for its time.
    fn date_uploads(&mut self) {
        if self.student.site != Some(CourseSite::Canvas) {
            return;
        }
        let mut attempts = HashMap::<PathBuf, String>::new();
        for (_, owner) in &self.files {
            let latest = attempts.entry(owner.folder.clone()).or_default();
            *latest = owner.handed_in().max(mem::take(latest));
        }
        for (_, owner) in &mut self.files {
            owner.attempt.clone_from(&attempts[&owner.folder]);
        }
    }
}

/// What is the same for all of one student's files.
fn key(FileOwner { student, folder, .. }: &FileOwner, grouping: Grouping) -> (Student, PathBuf) {
    let known_as = Student::new(student.site, &student.name, &student.id);
    match student.site {
        _ if grouping == Grouping::AsOne => Default::default(),
        None | Some(CourseSite::Gradescope) => (known_as, folder.clone()),
        _ => (known_as, PathBuf::new()),
    }
}
