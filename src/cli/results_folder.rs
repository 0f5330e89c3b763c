//! The folder of a contest's `--out`: its journal, spreadsheet and report.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Failure;
use crate::report;
use crate::terminal::printable;
use crate::tournament::journal::{self, Leeway};
use crate::tournament::{Record, Tournament};

const ALIASES: &str = "aliases.csv";

/// While this is open, no other process can open the same folder.
pub struct ResultsFolder {
    path: PathBuf,
    journal: File,
}

impl ResultsFolder {
    /// Starts a journal, or gives the tournament the games of the one that is there and says what has changed.
    pub fn open(
        path: &Path,
        tournament: &mut Tournament,
        leeway: Leeway,
    ) -> Result<(ResultsFolder, Vec<String>), Failure> {
        if !path.join(journal::FILE).exists()
            && let Some(name) = report::FILES.iter().chain([&ALIASES]).find(|name| path.join(name).exists())
        {
            return Err(unusable(path, format!("it has a {name} but no journal, and was left as it is")));
        }
        let (journal, changes) = open_journal(path, tournament, leeway).map_err(|error| unusable(path, error))?;
        Ok((ResultsFolder { path: path.into(), journal }, changes))
    }

    pub fn add(&self, record: &Record) -> io::Result<()> {
        (&self.journal).write_all(&journal::line(record)?).map_err(|error| {
            let path = self.shown(journal::FILE);
            io::Error::other(format!("cannot write {path}: {error}; the same command will resume from there"))
        })
    }

    /// Each file is replaced in one step, so none is ever seen half written. Returns the path of the page.
    pub fn write_reports(&self, tournament: &Tournament, anonymous: bool) -> Result<String, Failure> {
        let write = |(name, content): (&str, Vec<u8>)| {
            let mut file = AtomicWriteFile::open(self.path.join(name))?;
            file.write_all(&content)?;
            file.commit()
        };
        let write_all = || {
            // A key that is there already must not go out of date.
            if anonymous || self.path.join(ALIASES).exists() {
                write((ALIASES, report::spreadsheet::aliases(tournament)?))?;
            }
            report::FILES.into_iter().zip(report::files(&tournament.shown(anonymous))?).try_for_each(write)
        };
        write_all()
            .map_err(|error| unusable(&self.path, format!("{error}; the same command will write the results again")))?;
        Ok(self.shown("report.html"))
    }

    /// The path of one of its files, for a message.
    fn shown(&self, name: &str) -> String {
        printable(&self.path.join(name).to_string_lossy())
    }
}

pub fn began_as_version_1(folder: &Path) -> bool {
    let first_line =
        File::open(folder.join(journal::FILE)).ok().and_then(|file| BufReader::new(file).split(b'\n').next());
    first_line.is_some_and(|line| line.is_ok_and(|line| journal::began_as_version_1(&line)))
}

fn open_journal(folder: &Path, tournament: &mut Tournament, leeway: Leeway) -> io::Result<(File, Vec<String>)> {
    fs::create_dir_all(folder)?;
    // Windows cannot shorten a file that is opened for appending.
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(folder.join(journal::FILE))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another qubic is writing there"),
        TryLockError::Error(error) => error,
    })?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let resumption = journal::resume(&bytes, tournament, leeway).map_err(io::Error::other)?;
    file.set_len(resumption.length as u64)?;
    file.seek(SeekFrom::End(0))?;
    if resumption.needs_header {
        file.write_all(&journal::header(tournament)?)?;
    }
    Ok((file, resumption.changes))
}

fn unusable(folder: &Path, why: impl Display) -> Failure {
    Failure::Failed(format!("cannot use {}: {why}", printable(&folder.to_string_lossy())))
}
