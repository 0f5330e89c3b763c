//! Reading programs from the disk, and writing results to it.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::rc::Rc;

use atomic_write_file::AtomicWriteFile;

use crate::course::samples::SAMPLES;
use crate::syntax::{Diagnostic, Files, SOURCE_LIMIT, Source, decode};

/// The text of a file, or of the embedded sample at that path.
pub fn read_text(path: &Path) -> io::Result<String> {
    if let Some(text) = sample(path) {
        return Ok(text.into());
    }
    // Windows would say that access is denied.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let mut bytes = Vec::new();
    // Stopping just past the limit has an endless file refused like a large one.
    File::open(path)?.take(SOURCE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    decode(&bytes).map_err(io::Error::other)
}

pub fn read_source(path: &Path) -> Result<Rc<Source>, Diagnostic> {
    Files::source(path, read_text(path))
}

/// The sample at this path, unless the disk has a file there.
pub fn sample(path: &Path) -> Option<&'static str> {
    let wanted = path.strip_prefix(".").unwrap_or(path);
    SAMPLES.into_iter().find(|(sample, _)| wanted == *sample && !path.exists()).map(|(_, text)| text)
}

/// The samples in this folder, unless the disk has a folder there.
pub fn samples_in(folder: &Path) -> Vec<&'static Path> {
    let wanted = folder.strip_prefix(".").unwrap_or(folder);
    let paths = SAMPLES.into_iter().map(|(path, _)| Path::new(path));
    paths.filter(|path| path.parent() == Some(wanted) && !folder.exists()).collect()
}

/// Writes a file in one step, so that it is never seen half written.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    io::Error::other(format!("cannot write {}: {error}", path.display()))
}

/// Opens or makes a file that no other process can open in this way until it is closed.
pub fn open_locked(path: &Path) -> io::Result<File> {
    // Windows cannot shorten a file that is opened for appending.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another qubic is writing there")),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
