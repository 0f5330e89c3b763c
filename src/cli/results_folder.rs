//! The folder of a contest's `--out`: its journal, spreadsheet and report.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Failure;
use crate::report;
use crate::terminal::printable;
use crate::tournament::{Record, Tournament, journal};

/// While this is open, no other process can open the same folder.
pub struct ResultsFolder {
    path: PathBuf,
    journal: File,
}

impl ResultsFolder {
    /// Starts a journal, or gives the tournament the games of the one that is there.
    pub fn open(path: &Path, tournament: &mut Tournament, seed_is_fixed: bool) -> Result<ResultsFolder, Failure> {
        if !path.join(journal::FILE).exists()
            && let Some(name) = report::FILES.iter().find(|name| path.join(name).exists())
        {
            return Err(unusable(path, format!("it has a {name} but no journal, and was left as it is")));
        }
        let journal = open_journal(path, tournament, seed_is_fixed).map_err(|error| unusable(path, error))?;
        Ok(ResultsFolder { path: path.into(), journal })
    }

    pub fn add(&self, record: &Record) -> io::Result<()> {
        (&self.journal).write_all(&journal::line(record)?).map_err(|error| {
            let path = self.shown(journal::FILE);
            io::Error::other(format!("cannot write {path}: {error}; the same command will resume from there"))
        })
    }

    /// Each file is replaced in one step, so none is ever seen half written.
    pub fn write_reports(&self, tournament: &Tournament) -> Result<(), Failure> {
        let write = |(name, content): (&str, Vec<u8>)| {
            let mut file = AtomicWriteFile::open(self.path.join(name))?;
            file.write_all(&content)?;
            file.commit()
        };
        let written =
            report::files(tournament).and_then(|files| report::FILES.into_iter().zip(files).try_for_each(write));
        written.map_err(|error| unusable(&self.path, format!("{error}; the same command will write the results again")))
    }

    /// The path of one of its files, for a message.
    pub fn shown(&self, name: &str) -> String {
        printable(&self.path.join(name).to_string_lossy())
    }
}

fn open_journal(folder: &Path, tournament: &mut Tournament, seed_is_fixed: bool) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let mut file = File::options().read(true).append(true).create(true).open(folder.join(journal::FILE))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another qubic is writing there"),
        TryLockError::Error(error) => error,
    })?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let kept = journal::resume(&bytes, tournament, seed_is_fixed).map_err(io::Error::other)?;
    file.set_len(kept as u64)?;
    if kept == 0 {
        file.write_all(&journal::first_line(tournament)?)?;
    }
    Ok(file)
}

fn unusable(folder: &Path, why: impl Display) -> Failure {
    Failure::Failed(format!("cannot use {}: {why}", printable(&folder.to_string_lossy())))
}
