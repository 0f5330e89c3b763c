//! Where a class's files lie, and how they are replaced without losing anyone's edits.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use crate::submission::digest;

/// The folder for the instructor's own versions of our files.
pub const KEPT: &str = "kept";

/// Files by their paths, which have `/` between their parts.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A folder on a disk or in memory.
pub trait Storage {
    /// `None` if there is no such file.
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>>;

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;

    fn remove(&mut self, path: &str) -> io::Result<()>;

    /// The names of the files in one of its folders, or in itself for `""`.
    fn list(&self, folder: &str) -> Vec<String>;

    /// A path as the user knows it.
    fn shown(&self, path: &str) -> String {
        path.into()
    }
}

impl Storage for Files {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.get(path).cloned())
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.insert(path.into(), bytes.into());
        Ok(())
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        BTreeMap::remove(self, path);
        Ok(())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let parts = self.keys().map(|path| path.rsplit_once('/').unwrap_or(("", path)));
        parts.filter(|&(own, _)| own == folder).map(|(_, name)| name.into()).collect()
    }
}

/// Writes files, and knows by their digests whether someone has changed them since.
pub struct Ledger<'a> {
    pub storage: &'a mut dyn Storage,
    /// The digest of what we last made for each path.
    pub written: BTreeMap<String, String>,
    /// What to tell the user.
    pub notices: Vec<String>,
}

impl Ledger<'_> {
    /// An edited file stays in its place for as long as we have nothing new to put there.
    pub fn put(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (found, new) = (self.storage.read(path)?, digest([bytes]));
        if found.is_some() && self.written.get(path) == Some(&new) {
            return Ok(());
        }
        if found.as_deref() != Some(bytes) {
            self.keep_if_edited(path, found)?;
            self.storage.write(path, bytes)?;
        }
        self.written.insert(path.into(), new);
        Ok(())
    }

    /// Takes away a file that is out of date.
    pub fn retire(&mut self, path: &str) -> io::Result<()> {
        if let Some(found) = self.storage.read(path)? {
            self.keep_if_edited(path, Some(found))?;
            self.storage.remove(path)?;
        }
        self.written.remove(path);
        Ok(())
    }

    fn keep_if_edited(&mut self, path: &str, found: Option<Vec<u8>>) -> io::Result<()> {
        let Some(found) = found.filter(|found| self.written.get(path) != Some(&digest([found]))) else { return Ok(()) };
        let (copy, path) = (self.keep(path, &found)?, self.storage.shown(path));
        self.notices.push(format!("{path} may have had edits of yours, so that version is kept as {copy}"));
        Ok(())
    }

    /// Puts a version of a file in [`KEPT`], and tells where.
    pub fn keep(&mut self, path: &str, bytes: &[u8]) -> io::Result<String> {
        let name = Path::new(path);
        let (stem, extension) = (name.file_stem().unwrap_or_default(), name.extension().unwrap_or_default());
        let taken = self.storage.list(KEPT);
        let mut names = (1..).map(|number| format!("{} ({number}).{}", stem.display(), extension.display()));
        let copy = format!("{KEPT}/{}", names.find(|name| !taken.contains(name)).unwrap_or_default());
        self.storage.write(&copy, bytes)?;
        Ok(self.storage.shown(&copy))
    }
}
