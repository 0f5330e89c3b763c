//! The folder of `--out`, on the disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::failure::{Failure, cannot_use};
use super::files;
use crate::workflow::{ClassFolder, Storage};

/// It holds nothing, and is only there to be locked.
const LOCK: &str = ".lock";

pub struct OutFolder {
    pub path: PathBuf,
    lock: Option<File>,
}

impl OutFolder {
    /// It need not exist.
    pub fn at(path: &Path) -> OutFolder {
        OutFolder { path: path.into(), lock: None }
    }

    /// Makes the folder, and keeps any other qubic from writing there.
    pub fn lock(&mut self) -> Result<(), Failure> {
        let file = fs::create_dir_all(&self.path).and_then(|()| files::open_locked(&self.path.join(LOCK)));
        self.lock = Some(file.map_err(|why| self.unusable(why))?);
        Ok(())
    }

    pub fn open(&mut self) -> Result<ClassFolder<'_>, Failure> {
        let path = self.path.clone();
        ClassFolder::open(self).map_err(|why| Failure::Failed(cannot_use(&path, why)))
    }

    pub fn unusable(&self, why: impl std::fmt::Display) -> Failure {
        Failure::Failed(cannot_use(&self.path, why))
    }

    /// The names come from `class.json`, which may be someone else's.
    fn place(&self, path: &str) -> io::Result<PathBuf> {
        if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            Ok(self.path.join(Path::new(path).components().collect::<PathBuf>()))
        } else {
            Err(io::Error::other(format!("{path} is not within the folder")))
        }
    }
}

impl Storage for OutFolder {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.place(path)?) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(io::Error::other(format!("cannot read {}: {error}", self.shown(path)))),
        }
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.place(path)?;
        fs::create_dir_all(path.with_file_name("")).map_err(|error| files::cannot_write(&path, error))?;
        files::replace(&path, bytes)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        let path = self.place(path)?;
        fs::remove_file(&path).map_err(|error| files::cannot_write(&path, error))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    fn shown(&self, path: &str) -> String {
        self.place(path).unwrap_or_default().display().to_string()
    }
}
