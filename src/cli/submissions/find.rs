//! From paths on a command line to files with distinct names.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::hash::Hash;
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::syntax::samples;
use crate::terminal::printable;

const EXTENSIONS: [&str; 3] = ["scm", "rkt", "ss"];

/// What a program gets when it is saved or handed in the wrong way.
const STRAY_EXTENSIONS: [&str; 10] = ["txt", "scheme", "sch", "lisp", "pdf", "doc", "docx", "rtf", "odt", "zip"];

/// A program's file. Its name is the file's stem, with as many of its folders as make it unique.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", printable(&path.to_string_lossy()))]
pub struct Unreadable {
    path: PathBuf,
    cause: io::Error,
}

/// The files named, and the Scheme files at any depth of the folders named, each once and in a fixed order.
pub fn programs(paths: &[PathBuf]) -> Result<Vec<Found>, Unreadable> {
    let mut files = Vec::new();
    for path in paths {
        if let embedded @ [_, ..] = &samples::within(path)[..] {
            files.extend(embedded.iter().map(PathBuf::from));
        } else if samples::text(path).is_none()
            && path.metadata().map_err(|cause| Unreadable { path: path.clone(), cause })?.is_dir()
        {
            search(path, &mut files)?;
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(absolute(file)));
    Ok(name_all(files))
}

/// The files in these folders that [`programs`] passes over, though they may be somebody's submission.
pub fn strays(paths: &[PathBuf]) -> Vec<PathBuf> {
    let entries = paths.iter().filter(|path| path.is_dir()).flat_map(|folder| walk(folder)).flatten();
    entries.map(DirEntry::into_path).filter(|path| has_extension(path, &STRAY_EXTENSIONS)).collect()
}

fn walk(folder: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()))
}

fn search(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Unreadable> {
    for entry in walk(folder) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_scheme(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            // Loading a broken link will report it, under its entrant's name.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => {
                files.extend(error.path().filter(|path| is_scheme(path)).map(Path::to_path_buf));
            }
            Err(error) => return Err(Unreadable { path: error.path().unwrap_or(folder).into(), cause: error.into() }),
        }
    }
    Ok(())
}

fn is_scheme(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Hidden files, and what editors and macOS leave behind. Most backups already lack a Scheme extension.
fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX" || name.contains(".bak.")
}

/// The path with its folder resolved. A link to a file keeps its own name.
fn absolute(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    folder.canonicalize().unwrap_or(folder).join(file.file_name().unwrap_or_default())
}

fn name_all(files: Vec<PathBuf>) -> Vec<Found> {
    let places: Vec<PathBuf> = files.iter().map(|file| absolute(file)).collect();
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
    names.into_iter().zip(files).map(|(name, path)| Found { name, path }).collect()
}

fn counts<T: Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn names_among(files: &[&str]) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        std::os::unix::fs::symlink(root.path(), root.path().join("loop")).unwrap();
        programs(&[root.path().into(), root.path().join(files[0])])
            .unwrap()
            .into_iter()
            .map(|found| found.name)
            .collect()
    }

    #[test]
    fn clashing_names_take_as_many_folders_as_they_need() {
        let files = ["a/x/game.scm", "b/x/game.rkt", "c/game.ss", "c/solo.SCM", "d.rkt", "d.scm"];
        assert_eq!(names_among(&files), ["a/x/game", "b/x/game", "c/game", "solo", "d.rkt", "d.scm"]);
    }

    #[test]
    fn litter_is_skipped() {
        let litter = ["a.scm", "a.scm~", "#a.scm#", ".#a.scm", "._a.scm", "a.bak", "__MACOSX/b.scm", ".git/c.scm"];
        assert_eq!(names_among(&litter), ["a"]);
    }
}
