//! The journal in a contest's `--out`, to which each game is added as it ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files;
use crate::tournament::Record;
use crate::tournament::journal::{self, ResumeOptions};
use crate::workflow::Event;

pub struct JournalFile {
    path: PathBuf,
    file: File,
}

impl JournalFile {
    /// Starts one, or gives the event the games of the one that is there and says what has changed.
    pub fn open(folder: &Path, event: &mut Event, options: ResumeOptions) -> io::Result<(JournalFile, Vec<String>)> {
        let path = folder.join(journal::FILE);
        if let Some(name) = Event::FILES.iter().find(|name| !path.exists() && folder.join(name).exists()) {
            return Err(io::Error::other(format!("it has a {name} but no journal, and was left as it is")));
        }
        let mut file = files::open_locked(&path)?;
        let resumption = event.resume(BufReader::new(&file), options).map_err(io::Error::other)?;
        file.set_len(resumption.length as u64)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(resumption.header.as_bytes())?;
        Ok((JournalFile { path, file }, resumption.changes))
    }

    pub fn add(&self, game: &Record) -> io::Result<()> {
        (&self.file).write_all(journal::line(game).as_bytes()).map_err(|error| {
            let error = files::cannot_write(&self.path, error);
            io::Error::other(format!("{error}; the same command will resume from there"))
        })
    }
}

pub fn began_as_version_1(folder: &Path) -> bool {
    let Ok(file) = File::open(folder.join(journal::FILE)) else { return false };
    let mut first_line = Vec::new();
    BufReader::new(file).read_until(b'\n', &mut first_line).is_ok() && journal::began_as_version_1(&first_line)
}
