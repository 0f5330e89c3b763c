//! Files that belong to no student. Each enters by itself, under its own name.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};

use super::bundle::{MISSING, cannot_load};
use super::players::{Contender, contenders};
use super::roles::{FileRole, roles};
use super::store::{HandedFile, Node, Tree, has_extension, is_backup, is_hidden, is_scheme};
use super::{Bundle, Skip, Skipped, Submission};
use crate::syntax::Diagnostic;

/// The texts of a file and of those that it loads. `is_allowed` is asked about each of those, by its resolved path.
pub(super) fn gather(file: &HandedFile, mut is_allowed: impl FnMut(&Path) -> bool) -> Result<Bundle, Diagnostic> {
    let helper = |name: &Path| beside(file, name, &mut is_allowed);
    Bundle::gather(&file.path, &file.source().map_err(|why| cannot_load(&file.path, why))?, helper)
}

/// The bytes at a path from a file's folder.
pub(super) fn beside(
    file: &HandedFile,
    name: &Path,
    is_allowed: impl FnOnce(&Path) -> bool,
) -> Result<Vec<u8>, String> {
    let helper = HandedFile { path: file.folder().join(name), ..file.clone() };
    let place = file.store.resolve(&helper.path).ok_or(MISSING)?;
    if helper.leaves(file.folder()) {
        return Err("it is a link that leads out of the program's folder".into());
    }
    if !is_allowed(&place) {
        return Err("it is another entrant's program".into());
    }
    helper.source().map_err(|_| MISSING.into())
}

/// Whether a file has a player in it. One without may be a library that the instructor put there for everyone.
pub(super) fn has_player(file: &HandedFile) -> bool {
    gather(file, |_| false).is_ok_and(|bundle| contenders(&bundle.files).iter().any(Contender::is_player))
}

/// The files that are programs. The others, and the `strays` that lay among them, go to `skipped`.
pub(super) fn programs(files: Vec<HandedFile>, strays: &[HandedFile], skipped: &mut Vec<Skipped>) -> Vec<HandedFile> {
    let resolved = |file: &HandedFile| file.store.resolve(&file.path);
    let indices: HashMap<PathBuf, usize> =
        files.iter().enumerate().filter_map(|(index, file)| Some((resolved(file)?, index))).collect();
    let mut loaders: HashMap<PathBuf, usize> = HashMap::new();
    let roles = roles(files.len(), |index| {
        let mut loaded = Vec::new();
        let note = |place: &Path| {
            loaded.extend(indices.get(place));
            loaders.entry(place.into()).or_insert(index);
            true
        };
        Some((gather(&files[index], note).ok()?, loaded))
    });
    let path = |index: usize| files[index].path.clone();
    let mut programs = Vec::new();
    for (file, role) in files.iter().zip(roles) {
        match role {
            FileRole::Program => programs.push(file.clone()),
            FileRole::HelperOf(program) => skipped.push(Skipped::new(&file.path, Skip::HelperOf(path(program)))),
            FileRole::DriverOf(program) => skipped.push(Skipped::new(&file.path, Skip::DriverOf(path(program)))),
        }
    }
    for stray in strays {
        let unloaded = if has_extension(&stray.path, &["zip"]) { Skip::StrayZip } else { Skip::Stray };
        let loader = resolved(stray).and_then(|place| loaders.get(&place).copied());
        skipped.push(Skipped::new(&stray.path, loader.map_or(unloaded, |loader| Skip::HelperOf(path(loader)))));
    }
    programs
}

/// Every Scheme file as an entrant, drivers and helpers too. A version 1 journal has its entrants in this way.
pub fn file_by_file(trees: &[Tree]) -> Vec<(String, Submission)> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for tree in trees {
        let is_litter = |file| tree.below(file).iter().any(|name| is_hidden(name) || is_backup(name));
        let enters = |file: &HandedFile| file.node == Node::File && (file.path == tree.root || is_scheme(&file.path));
        files.extend(
            tree.files.iter().filter(|file| enters(file) && !is_litter(file) && seen.insert(file.place())).cloned(),
        );
    }
    let read =
        |file: &HandedFile| Submission { path: file.path.clone(), bundle: gather(file, |_| true), student: None };
    names(&files).into_iter().zip(files.iter().map(read)).collect()
}

/// Each file's stem, with as many of its folders as make it unique.
pub(super) fn names(files: &[HandedFile]) -> Vec<String> {
    let places: Vec<PathBuf> = files.iter().map(HandedFile::place).collect();
    let stems = counts(places.iter().map(|place| place.with_extension("")));
    let mut choices: Vec<_> =
        places.iter().map(|place| names_for(place, stems[&place.with_extension("")] > 1)).collect();
    // Every file whose name clashes moves on to its next longer one.
    loop {
        let counts = counts(choices.iter().map(|names| names[0].clone()));
        let clashing = choices.iter_mut().filter(|names| counts[&names[0]] > 1 && names.len() > 1);
        if clashing.map(|names| names.remove(0)).count() == 0 {
            break;
        }
    }
    let mut names: Vec<String> = choices.into_iter().map(|mut names| names.swap_remove(0)).collect();
    number_repeats(&mut names);
    names
}

pub(super) fn counts<T: Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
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
