//! The files at the paths of a command line.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::cli::files::{sample, samples_in};
use crate::submission::{FileType, InputFile, InputTree, Seekable, Store, is_hidden};
use crate::workflow::FEEDBACK_ZIP;

struct Disk;

impl Store for Disk {
    fn open(&self, path: &Path, _: u64) -> io::Result<Box<dyn Seekable>> {
        if let Some(text) = sample(path) {
            return Ok(Box::new(Cursor::new(text)));
        }
        // Opening a named pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok(Box::new(File::open(path)?))
    }

    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Path::new(".").join(path).canonicalize().ok()
    }
}

/// A file, or all that is in a folder at any depth, in a fixed order. What is `ours` is left out.
pub fn tree(root: &Path, ours: &[PathBuf]) -> io::Result<InputTree> {
    let listed = match &samples_in(root)[..] {
        [] if sample(root).is_none() && root.metadata()?.is_dir() => {
            root.read_dir()?;
            walk(root, &Vec::from_iter(ours.iter().filter_map(|folder| Disk.resolve(folder))))
        }
        [] => vec![(root.into(), FileType::File)],
        embedded => embedded.iter().map(|&path| (path.into(), FileType::File)).collect(),
    };
    let store: Arc<dyn Store> = Arc::new(Disk);
    let files = listed.into_iter().map(|(path, file_type)| InputFile { path, file_type, store: store.clone() });
    Ok(InputTree { root: root.into(), files: files.collect() })
}

fn walk(root: &Path, ours: &[PathBuf]) -> Vec<(PathBuf, FileType)> {
    let (mut entries, mut listed) = (WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter(), Vec::new());
    let is_ours = |path: &Path| Disk.resolve(path).is_some_and(|place| ours.contains(&place));
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.file_name() == FEEDBACK_ZIP && is_ours(entry.path()) => {}
            Ok(entry) if !entry.file_type().is_dir() => listed.push((entry.into_path(), FileType::File)),
            Ok(entry) if entry.depth() == 0 => listed.push((entry.into_path(), FileType::Folder)),
            Ok(entry) if is_ours(entry.path()) => entries.skip_current_dir(),
            Ok(entry) => {
                if is_hidden(entry.file_name()) {
                    entries.skip_current_dir();
                }
                listed.push((entry.into_path(), FileType::Folder));
            }
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                listed.pop_if(|(folder, _)| *folder == path);
                let why = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                // Reading a broken link will report it, under its entrant's name.
                let is_broken_link = path.is_symlink() && !path.exists();
                listed.push((path, if is_broken_link { FileType::File } else { FileType::Unlisted(why) }));
            }
        }
    }
    listed
}
