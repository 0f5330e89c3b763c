//! From the paths that a user names to whose work there is.

use std::collections::{BTreeSet, HashSet};
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::choices::{Choice, ChoiceError, Choices};
use super::grouping::{Grouping, are_students_folders, as_one, by_folder, unzipped};
use super::likeness::likeness;
use super::loose::{self, counts, number_repeats};
use super::players::players;
use super::selection::{Selection, Selector};
use super::sites::{Download, FileOwner, Site, Student};
use super::skipped::{Skip, Skipped};
use super::store::{HandedFile, Node, Tree, is_backup, is_hidden, is_scheme};
use super::{Submission, roster};
use crate::syntax::Diagnostic;

#[derive(Default)]
pub struct Class {
    /// The students by name, then the files that enter by themselves.
    pub works: Vec<Work>,
    pub sites: BTreeSet<Site>,
    /// The files that are nobody's. Reading a [`Work`] accounts for its own.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// One student's files, or one file that enters by itself. It has not been read yet.
pub struct Work {
    /// No other in the class has it.
    pub name: String,
    pub student: Option<Student>,
    files: WorkFiles,
    choice: Choice,
    /// The canonical paths of the class's work, which its program may not load unless they are its own.
    forbidden: Arc<HashSet<PathBuf>>,
}

enum WorkFiles {
    Loose(HandedFile),
    HandedIn(StudentFiles),
}

struct StudentFiles {
    student: Student,
    folder: PathBuf,
    files: Vec<(HandedFile, FileOwner)>,
}

impl Class {
    /// Fails if a zip that was named cannot be read, or if a choice is of something that is not there.
    pub fn of(trees: Vec<Tree>, grouping: Grouping, choices: &Choices) -> Result<Class, String> {
        let is_alone = trees.len() == 1;
        let mut opened = Vec::new();
        for tree in trees {
            let root = tree.root.display().to_string();
            opened.push(unzipped(tree, grouping, is_alone).map_err(|why| format!("cannot read {root}: {why}"))?);
        }
        let mut class = Class::sort_out(&opened, grouping);
        for (who, choice) in &choices.0 {
            let applied = class.apply(who, choice);
            applied.map_err(|why| format!("the config's choice for {who} cannot be followed: {why}"))?;
        }
        Ok(class)
    }

    /// Gives each file to a student, enters it by itself, or skips it.
    fn sort_out(trees: &[Tree], grouping: Grouping) -> Class {
        let mut download = Download::survey(trees.iter().flat_map(Tree::visible));
        let mut class = Class { warnings: mem::take(&mut download.warnings), ..Class::default() };
        let roots_are_students = are_students_folders(trees);
        let mut students = IndexMap::new();
        let mut unowned = Vec::new();
        let mut strays = Vec::new();
        let mut seen = HashSet::new();
        for (tree, file) in trees.iter().flat_map(|tree| tree.files.iter().map(move |file| (tree, file))) {
            let owner = match grouping {
                Grouping::ByFile => download.owner(file, true),
                Grouping::ByFolder => {
                    download.owner(file, tree.depth(file) <= 1).or_else(|| by_folder(tree, file, roots_are_students))
                }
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
                _ if is_hidden => skip(Skip::Litter),
                Some(owner) => {
                    class.sites.extend(owner.student.site);
                    let own = students.entry(key(&owner, grouping)).or_insert_with(|| StudentFiles::of(&owner));
                    own.student.late |= owner.student.late;
                    own.files.push((file.clone(), owner));
                }
                None if file.node == Node::Folder => {}
                None if file.path.ends_with(roster::FILE) => skip(Skip::Receipt),
                None if tree.below(file).iter().any(is_backup) => skip(Skip::Litter),
                None if file.path == tree.root || is_scheme(&file.path) || file.node != Node::File => {
                    unowned.push(file)
                }
                None => strays.push(file),
            }
        }
        // Gradescope's roster may name a student who has no folder.
        if grouping != Grouping::AsOne {
            for (folder, student) in download.gradescope_students {
                let owner = FileOwner { folder, ..FileOwner::new(Site::Gradescope, student, "") };
                students.entry(key(&owner, grouping)).or_insert_with(|| StudentFiles::of(&owner));
            }
        }
        let programs = loose::programs(&unowned, &strays, &mut class.skipped);
        class.works = works(students.into_values().collect(), &programs, grouping);
        class
    }

    fn apply(&mut self, who: &str, choice: &Choice) -> Result<(), ChoiceError> {
        let is_meant = |work: &Work| work.name == who || work.student.as_ref().is_some_and(|student| student.id == who);
        if let Some(work) = self.works.iter_mut().find(|work| is_meant(work)) {
            work.choice = choice.clone();
            work.try_to_read()?;
        } else {
            self.warnings.push(format!("the config has a choice for {who}, but nobody here has that name or id"));
        }
        Ok(())
    }
}

fn works(mut students: Vec<StudentFiles>, programs: &[&HandedFile], grouping: Grouping) -> Vec<Work> {
    let handed_in = students.iter().flat_map(|own| &own.files).map(|(file, _)| file);
    // A loose file without a player may be a library that the instructor put there for everyone.
    let players = programs.iter().copied().filter(|file| loose::has_own_player(file));
    let forbidden: Arc<HashSet<_>> = Arc::new(handed_in.chain(players).filter_map(HandedFile::canonical).collect());
    let mut works = Vec::new();
    let mut add = |name, student, files| {
        works.push(Work { name, student, files, choice: Choice::default(), forbidden: forbidden.clone() });
    };
    students.sort_by_cached_key(|own| (own.student.name.to_lowercase(), own.student.id.clone()));
    let namesakes = counts(students.iter().map(|own| own.student.name.clone()));
    for own in students {
        let Student { name, id, .. } = &own.student;
        let name = if namesakes[name] > 1 && name != id { format!("{name} ({id})") } else { name.clone() };
        add(name, (grouping != Grouping::AsOne).then(|| own.student.clone()), WorkFiles::HandedIn(own));
    }
    for (name, &file) in loose::names(programs).into_iter().zip(programs) {
        add(name, None, WorkFiles::Loose(file.clone()));
    }
    number_repeats(works.iter_mut().map(|work| &mut work.name));
    works
}

impl Work {
    /// The program, and why each of the student's other files is skipped.
    pub fn read(&self) -> (Submission, Vec<Skipped>) {
        // Each choice has been tried, so this fails only if a file has changed since.
        self.try_to_read().unwrap_or_else(|why| {
            let bundle = Err(Diagnostic::new(why.to_string()));
            (Submission { path: self.name.clone().into(), bundle, student: self.student.clone() }, Vec::new())
        })
    }

    fn try_to_read(&self) -> Result<(Submission, Vec<Skipped>), ChoiceError> {
        let Selection { path, name, program, note, skipped } = match &self.files {
            WorkFiles::Loose(_) if self.choice.file.is_some() => return Err(ChoiceError::NotAStudent),
            WorkFiles::Loose(file) => {
                let program = loose::gather(file, |path| !self.forbidden.contains(path));
                Selection { path: file.path.clone(), name: file.path.clone(), program, note: None, skipped: Vec::new() }
            }
            WorkFiles::HandedIn(own) => {
                Selector::open(&own.files, &self.forbidden).select(&self.choice, &own.folder)?
            }
        };
        let student = self.student.clone();
        let program = match program {
            Ok(program) => program,
            Err(error) => return Ok((Submission { path, bundle: Err(error), student }, skipped)),
        };
        let mut bundle = program.bundle_with_player(&name);
        if let Some(prefix) = &self.choice.prefix {
            let player = players(&program.files).into_iter().find(|player| player.has_prefix(prefix));
            let absent = || ChoiceError::NoSuchPlayer { path: program.path(0), prefix: prefix.clone() };
            bundle.player = Some(player.ok_or_else(absent)?.prefix);
            bundle.choices.clear();
        }
        bundle.choices.splice(..0, note);
        bundle.likeness = likeness(&program.files);
        Ok((Submission { path, bundle: Ok(bundle), student }, skipped))
    }
}

impl StudentFiles {
    fn of(owner: &FileOwner) -> StudentFiles {
        StudentFiles { student: owner.student.clone(), folder: owner.folder.clone(), files: Vec::new() }
    }
}

/// What is the same for all of one student's files.
fn key(owner: &FileOwner, grouping: Grouping) -> (Option<Site>, PathBuf) {
    match owner.student.site {
        _ if grouping == Grouping::AsOne => (None, PathBuf::new()),
        None | Some(Site::Gradescope) => (owner.student.site, owner.folder.clone()),
        site => (site, owner.student.id.clone().into()),
    }
}
