//! Files that belong to no student. Each enters by itself, under its own name.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::Submission;
use super::players::has_player;
use super::roles::{FileRole, roles};
use super::scheme_file::SchemeFile;
use super::skipped::{FileError, SkipReason, Skipped};
use super::sources::ProgramFiles;
use super::store::{FileType, InputFile, InputTree, has_extension, is_backup, is_hidden, is_scheme};
use crate::course::Spelling;
use crate::syntax::{Diagnostic, SOURCE_LIMIT};

/// A file with those that it loads. `is_allowed` is asked about each of those, by its canonical path.
pub(super) fn gather(
    file: &InputFile,
    spelling: &Spelling,
    mut is_allowed: impl FnMut(&Path) -> bool,
) -> Result<ProgramFiles, Diagnostic> {
    ProgramFiles::gather(&file.path, file.scheme(spelling), |name| read_beside(file, name, spelling, &mut is_allowed))
}

/// The helper at a path from a file's folder.
pub(super) fn read_beside(
    file: &InputFile,
    name: &Path,
    spelling: &Spelling,
    is_allowed: impl FnOnce(&Path) -> bool,
) -> Result<Rc<SchemeFile>, FileError> {
    let helper = InputFile { path: file.folder().join(name), ..file.clone() };
    let canonical = helper.canonical().ok_or(FileError::NotHandedIn)?;
    if helper.links_out_of(file.folder()) {
        return Err(FileError::LinkLeaves("program"));
    }
    if !is_allowed(&canonical) {
        return Err(FileError::Forbidden);
    }
    SchemeFile::decode(&helper.read(SOURCE_LIMIT).map_err(|_| FileError::NotHandedIn)?, spelling)
}

pub(super) fn has_own_player(file: &InputFile, spelling: &Spelling) -> bool {
    file.scheme(spelling).is_ok_and(|scheme| has_player(&[scheme]))
}

/// The files that are programs. The others, and the `strays` that lay among them, go to `skipped`.
pub(super) fn programs<'a>(
    files: &[&'a InputFile],
    strays: &[&InputFile],
    spelling: &Spelling,
    skipped: &mut Vec<Skipped>,
) -> Vec<&'a InputFile> {
    let indices: HashMap<PathBuf, usize> =
        files.iter().enumerate().filter_map(|(index, file)| Some((file.canonical()?, index))).collect();
    let mut first_loaders = HashMap::new();
    let roles = roles(files.len(), |index| {
        let mut loaded = Vec::new();
        let program = gather(files[index], spelling, |helper| {
            loaded.extend(indices.get(helper));
            first_loaders.entry(helper.to_owned()).or_insert(index);
            true
        });
        Some((program.ok()?, loaded))
    });
    let path = |index: usize| files[index].path.clone();
    let mut programs = Vec::new();
    for (&file, role) in files.iter().zip(roles) {
        match role {
            FileRole::Program => programs.push(file),
            FileRole::HelperOf(program) => skipped.push(Skipped::new(&file.path, SkipReason::HelperOf(path(program)))),
            FileRole::DriverOf(program) => skipped.push(Skipped::new(&file.path, SkipReason::DriverOf(path(program)))),
        }
    }
    for stray in strays {
        let why = match stray.canonical().and_then(|canonical| first_loaders.get(&canonical)) {
            Some(&loader) => SkipReason::HelperOf(path(loader)),
            None if has_extension(&stray.path, &["zip"]) => SkipReason::UnopenedZip,
            None => SkipReason::NotSchemeName,
        };
        skipped.push(Skipped::new(&stray.path, why));
    }
    programs
}

/// Every Scheme file as an entrant, drivers and helpers too. A version 1 journal has its entrants in this way.
pub fn file_by_file(trees: &[InputTree]) -> Vec<(String, Submission)> {
    let mut files = Vec::new();
    let mut seen = HashSet::new();
    for tree in trees {
        for file in &tree.files {
            let enters = file.file_type == FileType::File && (file.path == tree.root || is_scheme(&file.path));
            let is_ignored = tree.below(file).iter().any(|name| is_hidden(name) || is_backup(name));
            if enters && !is_ignored && seen.insert(file.identity()) {
                files.push(file);
            }
        }
    }
    let read = |file: &InputFile| {
        let sources = gather(file, &Spelling::default(), |_| true).map(|program| program.sources());
        Submission { path: file.path.clone(), sources, student: None }
    };
    names(&files).into_iter().zip(files.into_iter().map(read)).collect()
}

/// Each file's stem, with as many of its folders as make it unique.
pub(super) fn names(files: &[&InputFile]) -> Vec<String> {
    let paths: Vec<PathBuf> = files.iter().map(|file| file.identity()).collect();
    let stems = counts(paths.iter().map(|path| path.with_extension("")));
    let mut options: Vec<_> = paths.iter().map(|path| names_for(path, stems[&path.with_extension("")] > 1)).collect();
    // Every file whose name clashes moves on to its next longer one.
    loop {
        let counts = counts(options.iter().map(|names| names[0].clone()));
        let clashing: Vec<_> = options.iter_mut().filter(|names| counts[&names[0]] > 1 && names.len() > 1).collect();
        if clashing.is_empty() {
            break;
        }
        for names in clashing {
            names.remove(0);
        }
    }
    let mut names: Vec<String> = options.into_iter().map(|mut names| names.swap_remove(0)).collect();
    number_repeats(&mut names);
    names
}

pub(super) fn counts<T: Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts
}

/// The names that a file could have, shortest first.
fn names_for(file: &Path, needs_extension: bool) -> Vec<String> {
    let own = if needs_extension { file.file_name() } else { file.file_stem() };
    let mut names = vec![own.unwrap_or_default().to_string_lossy().into_owned()];
    for part in file.components().rev().skip(1) {
        if let Component::Normal(folder) = part {
            names.push(format!("{}/{}", folder.to_string_lossy(), names[names.len() - 1]));
        }
    }
    names
}

/// Makes names distinct by adding ` (2)`, ` (3)` and so on.
pub fn number_repeats<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut taken = HashSet::new();
    for name in names {
        let plain = name.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{plain} ({number})");
        }
    }
}
