//! How course sites say, in a file's path, whose file it is.
//!
//! A student can give a file any name, so no name is judged alone. Each site reads all the names in a folder, and the
//! folder is the download of the one that accounts for most. All that lies below such a name is that student's.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Student;
use super::store::{FileType, InputFile, is_hidden};

/// Whose a file is, and what they called it.
#[derive(Clone, Default)]
pub(super) struct FileOwner {
    pub student: Student,
    /// Its path among the student's files. It is empty for the student's folder itself, and for a receipt.
    pub own_name: PathBuf,
    /// The student's folder, or else the one that all the class's files share.
    pub folder: PathBuf,
    /// A later attempt has a greater text. Only the latest counts.
    pub attempt: String,
    /// Canvas's number for the file, which is higher for a later upload.
    pub upload: u64,
}

/// The names in one folder.
struct Listing<'a> {
    folder: &'a Path,
    /// Each with whether it is a plain file's.
    names: BTreeMap<String, bool>,
    /// Any file at or below the folder.
    sample: &'a InputFile,
}

/// What one site makes of a [`Listing`].
#[derive(Default)]
struct Reading {
    /// By the names that it wrote.
    owners: BTreeMap<String, FileOwner>,
    /// The name of its own list of the submissions.
    index: Option<&'static str>,
    warning: Option<String>,
}

/// The downloads among some files.
#[derive(Default)]
pub(super) struct Downloads {
    /// By the paths that a site wrote. Gradescope's index may name one that is not there.
    pub owners: BTreeMap<PathBuf, FileOwner>,
    pub indexes: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Downloads {
    /// Canvas's names are the easiest to write by chance, so the caller says in which folders they may stand.
    pub fn find<'a>(files: impl Iterator<Item = &'a InputFile>, may_be_canvas: impl Fn(&Path) -> bool) -> Downloads {
        let mut downloads = Downloads::default();
        for listing in listings(files) {
            if downloads.owner(listing.folder).is_some() {
                continue;
            }
            let canvas = if may_be_canvas(listing.folder) { canvas::read(&listing) } else { Reading::default() };
            let others = [brightspace::read(&listing), blackboard::read(&listing), gradescope::read(&listing)];
            // Of two that account for as many names, the later is taken.
            let readings = [moodle::read(&listing), canvas].into_iter().chain(others);
            let best = readings.max_by_key(|reading| (reading.owners.len(), reading.warning.is_some()));
            let Reading { owners, index, warning } = best.unwrap_or_default();
            for (name, owner) in owners {
                let path = listing.folder.join(name);
                let folder = if owner.own_name.as_os_str().is_empty() { &path } else { listing.folder }.into();
                downloads.owners.insert(path, FileOwner { folder, ..owner });
            }
            downloads.indexes.extend(index.map(|name| listing.folder.join(name)));
            downloads.warnings.extend(warning);
        }
        downloads
    }

    pub fn owner(&self, path: &Path) -> Option<FileOwner> {
        let (written, owner) = path.ancestors().find_map(|ancestor| self.owners.get_key_value(ancestor))?;
        let own_name = owner.own_name.iter().chain(path.strip_prefix(written).ok()?).collect();
        Some(FileOwner { own_name, ..owner.clone() })
    }
}

/// Every folder on the way to the files, each before those within it.
fn listings<'a>(files: impl Iterator<Item = &'a InputFile>) -> impl Iterator<Item = Listing<'a>> {
    let mut listings = BTreeMap::new();
    for file in files {
        for path in file.path.ancestors() {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name().filter(|name| !is_hidden(name))) else {
                continue;
            };
            let listing = listings.entry(folder).or_insert(Listing { folder, names: BTreeMap::new(), sample: file });
            let is_file = path == file.path && file.file_type == FileType::File;
            listing.names.insert(name.to_string_lossy().into(), is_file);
        }
    }
    listings.into_values()
}

impl Listing<'_> {
    /// A file in the folder. It need not be listed, as when the user has named only one student's program.
    fn file(&self, name: &str) -> InputFile {
        InputFile { path: self.folder.join(name), file_type: FileType::File, store: self.sample.store.clone() }
    }

    /// Each name that `parse` accepts, with what it makes of it.
    fn parsed<'n, T>(&'n self, parse: impl Fn(&'n str) -> Option<T>) -> BTreeMap<String, T> {
        self.names.keys().filter_map(|name| Some((name.clone(), parse(name)?))).collect()
    }
}

impl FileOwner {
    pub fn new(student: Student, own_name: &str) -> FileOwner {
        FileOwner { student, own_name: own_name.into(), ..FileOwner::default() }
    }

    pub fn handed_in(&self) -> String {
        if self.upload > 0 { format!("{:020}", self.upload) } else { self.attempt.clone() }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
