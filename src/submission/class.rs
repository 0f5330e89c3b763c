//! From the paths that a user names to whose work there is.

use std::collections::{BTreeSet, HashSet};
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::choices::Choice;
use super::grouping::{Grouping, are_students_folders, as_one, by_folder, unzipped};
use super::hand_in::{Chosen, HandIn};
use super::loose::{self, counts, number_repeats};
use super::sites::{Claim, Download};
use super::store::{HandedFile, Node, Tree, is_backup, is_hidden, is_scheme};
use super::{Choices, Site, Skip, Skipped, Student, Submission, roster};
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
    /// The resolved paths of the class's work, which its program may not load unless they are its own.
    off_limits: Arc<HashSet<PathBuf>>,
}

enum WorkFiles {
    Loose(HandedFile),
    HandedIn(Belongings),
}

#[derive(Default)]
struct Belongings {
    student: Student,
    home: PathBuf,
    files: Vec<(HandedFile, Claim)>,
}

impl Class {
    /// Fails if a zip that was named cannot be read, or if a choice is of something that is not there.
    pub fn of(trees: Vec<Tree>, grouping: Grouping, choices: &Choices) -> Result<Class, String> {
        let is_alone = trees.len() == 1;
        let trees = trees.into_iter().map(|tree| unzipped(tree, grouping, is_alone)).collect::<Result<Vec<_>, _>>()?;
        let mut download = Download::survey(trees.iter().flat_map(Tree::visible));
        let mut class = Class { warnings: mem::take(&mut download.warnings), ..Class::default() };
        let folders_are_named = are_students_folders(&trees);
        let (mut students, mut loose, mut strays) = (IndexMap::<_, Belongings>::new(), Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for (tree, file) in trees.iter().flat_map(|tree| tree.files.iter().map(move |file| (tree, file))) {
            let claim = match grouping {
                Grouping::ByFile => download.claim(file, true),
                Grouping::ByFolder => {
                    download.claim(file, tree.depth(file) <= 1).or_else(|| by_folder(tree, file, folders_are_named))
                }
                Grouping::AsOne => Some(as_one(tree, file)),
            };
            let mut skip = |why| class.skipped.push(Skipped::new(&file.path, why));
            // A hidden file in a student's own folder is theirs, so that they get a row even if there is no other.
            let is_in_own_folder = |claim: &Claim| claim.home.join(&claim.own_name) == file.path;
            let outer = claim.as_ref().filter(|claim| is_in_own_folder(claim)).map_or(&file.path, |claim| &claim.home);
            let is_litter = outer.strip_prefix(&tree.root).is_ok_and(|outer| outer.iter().any(is_hidden));
            match claim {
                _ if !seen.insert(file.place()) => {}
                _ if is_litter => skip(Skip::Litter),
                Some(claim) => {
                    class.sites.extend(claim.student.site);
                    let belongings = students.entry(key(&claim, grouping)).or_insert_with(|| Belongings::of(&claim));
                    belongings.student.late |= claim.student.late;
                    belongings.files.push((file.clone(), claim));
                }
                None if file.node == Node::Folder => {}
                None if file.path.ends_with(roster::FILE) => skip(Skip::Receipt),
                None if tree.below(file).iter().any(is_backup) => skip(Skip::Litter),
                None if file.path == tree.root || is_scheme(&file.path) || file.node != Node::File => {
                    loose.push(file.clone())
                }
                None => strays.push(file.clone()),
            }
        }
        if grouping != Grouping::AsOne {
            for (home, student) in download.gradescope_students {
                let claim = Claim { home, ..Claim::new(Site::Gradescope, student, "") };
                students.entry(key(&claim, grouping)).or_insert_with(|| Belongings::of(&claim));
            }
        }
        let programs = loose::programs(loose, &strays, &mut class.skipped);
        class.enrol(students.into_values().collect(), programs, grouping);
        class.apply(choices)?;
        Ok(class)
    }

    fn enrol(&mut self, mut students: Vec<Belongings>, programs: Vec<HandedFile>, grouping: Grouping) {
        let handed_in = students.iter().flat_map(|belongings| &belongings.files).map(|(file, _)| file);
        let players = programs.iter().filter(|file| loose::has_player(file));
        let off_limits = Arc::new(handed_in.chain(players).filter_map(|file| file.store.resolve(&file.path)).collect());
        let work = |name, student, files| Work {
            name,
            student,
            files,
            choice: Choice::default(),
            off_limits: Arc::clone(&off_limits),
        };
        students.sort_by_cached_key(|Belongings { student, .. }| (student.name.to_lowercase(), student.id.clone()));
        let namesakes = counts(students.iter().map(|belongings| belongings.student.name.clone()));
        for belongings in students {
            let Student { name, id, .. } = &belongings.student;
            let name = if namesakes[name] > 1 && name != id { format!("{name} ({id})") } else { name.clone() };
            let student = (grouping != Grouping::AsOne).then(|| belongings.student.clone());
            self.works.push(work(name, student, WorkFiles::HandedIn(belongings)));
        }
        for (name, file) in loose::names(&programs).into_iter().zip(programs) {
            self.works.push(work(name, None, WorkFiles::Loose(file)));
        }
        number_repeats(self.works.iter_mut().map(|work| &mut work.name));
    }

    fn apply(&mut self, Choices(choices): &Choices) -> Result<(), String> {
        for (who, choice) in choices {
            let is_meant =
                |work: &&mut Work| work.name == *who || work.student.as_ref().is_some_and(|student| student.id == *who);
            let Some(work) = self.works.iter_mut().find(is_meant) else {
                self.warnings.push(format!("the config has a choice for {who}, but nobody here has that name or id"));
                continue;
            };
            work.choice = choice.clone();
            work.try_to_read().map_err(|why| format!("the config's choice for {who} cannot be followed: {why}"))?;
        }
        Ok(())
    }
}

impl Work {
    /// The program, and the account of the student's other files.
    pub fn read(&self) -> (Submission, Vec<Skipped>) {
        // Each choice has been tried, so this fails only if a file has changed since.
        self.try_to_read().unwrap_or_else(|why| {
            let (path, student) = (self.name.clone().into(), self.student.clone());
            (Submission { path, bundle: Err(Diagnostic::new(why)), student }, Vec::new())
        })
    }

    fn try_to_read(&self) -> Result<(Submission, Vec<Skipped>), String> {
        let Choice { file, prefix } = &self.choice;
        let (path, own_name, mut bundle, skipped) = match &self.files {
            WorkFiles::Loose(..) if file.is_some() => return Err("it is one file, and no student".into()),
            WorkFiles::Loose(file) => (
                file.path.clone(),
                file.path.clone(),
                loose::gather(file, |place| !self.off_limits.contains(place)),
                Vec::new(),
            ),
            WorkFiles::HandedIn(Belongings { home, files, .. }) => {
                let Chosen { path, own_name, bundle, skipped } =
                    HandIn::open(files, self.off_limits.clone()).choose(file.as_deref(), prefix.as_deref())?;
                (path.unwrap_or_else(|| home.clone()), own_name, bundle, skipped)
            }
        };
        match (&mut bundle, prefix) {
            (Ok(bundle), Some(prefix)) => bundle.insist_on_player(prefix)?,
            (Ok(bundle), None) => bundle.choose_player(&own_name),
            (Err(_), _) => {}
        }
        Ok((Submission { path, bundle, student: self.student.clone() }, skipped))
    }
}

impl Belongings {
    fn of(claim: &Claim) -> Belongings {
        Belongings { student: claim.student.clone(), home: claim.home.clone(), files: Vec::new() }
    }
}

/// What is the same for all of one student's files.
fn key(claim: &Claim, grouping: Grouping) -> (Option<Site>, PathBuf) {
    match claim.student.site {
        _ if grouping == Grouping::AsOne => (None, PathBuf::new()),
        None | Some(Site::Gradescope) => (claim.student.site, claim.home.clone()),
        site => (site, claim.student.id.clone().into()),
    }
}
