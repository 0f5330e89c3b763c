//! Files by name, wherever their bytes lie. None is read before it is needed, so a large class takes little memory.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::scheme_file::SchemeFile;
use super::skipped::FileError;
use crate::course::Spelling;
use crate::syntax::SOURCE_LIMIT;

pub trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// The disk, an archive or memory.
pub trait Store: Send + Sync {
    /// Opens a file. The store may leave out whatever follows its first `most` bytes.
    fn open(&self, path: &Path, most: u64) -> io::Result<Box<dyn Seekable>>;

    /// Where a path leads once its links are followed, or `None` if it leads nowhere.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }
}

/// What a path names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileType {
    File,
    Folder,
    /// A folder that could not be listed, with the reason.
    Unlisted(String),
}

#[derive(Clone)]
pub struct InputFile {
    pub path: PathBuf,
    pub file_type: FileType,
    pub store: Arc<dyn Store>,
}

/// A path that the user named. Its files are that one file, or all that is in that folder at any depth.
pub struct InputTree {
    pub root: PathBuf,
    pub files: Vec<InputFile>,
}

impl InputFile {
    /// Stops just past the limit, which is enough for the file to be refused.
    pub(super) fn read(&self, limit: usize) -> Result<Vec<u8>, FileError> {
        if let FileType::Unlisted(why) = &self.file_type {
            return Err(FileError::Unreadable(why.clone()));
        }
        let most = limit as u64 + 1;
        let mut bytes = Vec::new();
        self.store.open(&self.path, most)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn scheme(&self, spelling: &Spelling) -> Result<Rc<SchemeFile>, FileError> {
        SchemeFile::decode(&self.read(SOURCE_LIMIT)?, spelling)
    }

    pub(super) fn canonical(&self) -> Option<PathBuf> {
        self.store.resolve(&self.path)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A path that is the same however the file was named. A link to a file keeps its own name.
    pub(super) fn identity(&self) -> PathBuf {
        let folder = self.store.resolve(self.folder()).unwrap_or_else(|| self.folder().into());
        folder.join(self.path.file_name().unwrap_or_default())
    }

    pub(super) fn links_out_of(&self, folder: &Path) -> bool {
        matches!((self.canonical(), self.store.resolve(folder)), (Some(file), Some(folder)) if !file.starts_with(&folder))
    }
}

impl InputTree {
    /// Files in memory, as if the user had named each file or folder at their top level.
    pub fn in_memory(files: Vec<(PathBuf, Vec<u8>)>) -> Vec<InputTree> {
        let contents: BTreeMap<PathBuf, Arc<[u8]>> =
            files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        let store = Arc::new(contents);
        let mut trees: Vec<InputTree> = Vec::new();
        for path in store.keys() {
            let root: PathBuf = path.iter().take(1).collect();
            let file = InputFile { path: path.clone(), file_type: FileType::File, store: store.clone() };
            match trees.last_mut() {
                Some(tree) if tree.root == root => tree.files.push(file),
                _ => trees.push(InputTree { root, files: vec![file] }),
            }
        }
        trees
    }

    /// The part of a file's path that the user did not type.
    pub(super) fn below<'a>(&self, file: &'a InputFile) -> &'a Path {
        file.path.strip_prefix(&self.root).unwrap_or(&file.path)
    }

    pub(super) fn depth(&self, file: &InputFile) -> usize {
        self.below(file).iter().count()
    }

    pub(super) fn in_visible_folders(&self) -> impl Iterator<Item = &InputFile> {
        self.files.iter().filter(|file| !self.below(file).iter().rev().skip(1).any(is_hidden))
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = &InputFile> {
        self.files.iter().filter(|file| !self.below(file).iter().any(is_hidden))
    }
}

impl Store for BTreeMap<PathBuf, Arc<[u8]>> {
    fn open(&self, path: &Path, _: u64) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(Cursor::new(self.get(path).ok_or(ErrorKind::NotFound)?.clone())))
    }
}

pub fn is_scheme(path: &Path) -> bool {
    has_extension(path, &["scm", "rkt", "ss"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether a file or folder is one that its owner does not see.
pub fn is_hidden(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    // Moodle has `.` for the first name of someone who has only one.
    let is_students = name.contains("_assignsubmission_") && !name.starts_with("._");
    name.starts_with('.') && !is_students || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

/// Whether one of a student's files is hidden. A program called `.game.scm` is not, since they did hand it in.
pub(super) fn is_litter(own_name: &Path) -> bool {
    let is_program =
        |name: &OsStr| is_scheme(name.as_ref()) && !matches!(name.as_encoded_bytes(), [b'.', b'_' | b'#', ..]);
    own_name.iter().any(|name| is_hidden(name) && !is_program(name))
}

/// Whether an editor is likely to have made it.
pub(super) fn is_backup(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(['#', '~', '.']) || name.ends_with('~') || name.ends_with(".bak") || name.contains(".bak.")
}

/// The path with `/` between its parts, on every system.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}
