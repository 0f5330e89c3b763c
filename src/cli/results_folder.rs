//! The folder of a contest's `--out`: its journal, spreadsheet and report.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::failure::{Failure, cannot_use};
use super::files;
use crate::tournament::journal::{self, ResumeOptions};
use crate::workflow::{Event, PlayedGame};

/// While this is open, no other process can open the same folder.
pub struct ResultsFolder {
    path: PathBuf,
    journal: File,
}

impl ResultsFolder {
    /// Starts a journal, or gives the event the games of the one that is there and says what has changed.
    pub fn open(
        path: &Path,
        event: &mut Event,
        options: ResumeOptions,
    ) -> Result<(ResultsFolder, Vec<String>), Failure> {
        let ours = [Event::STANDINGS, Event::REPORT, Event::ALIASES];
        let opened = match ours.iter().find(|name| path.join(name).exists()) {
            Some(name) if !path.join(journal::FILE).exists() => {
                Err(io::Error::other(format!("it has a {name} but no journal, and was left as it is")))
            }
            _ => open_journal(path, event, options),
        };
        let (journal, changes) = opened.map_err(|why| Failure::Failed(cannot_use(path, why)))?;
        Ok((ResultsFolder { path: path.into(), journal }, changes))
    }

    pub fn add(&self, game: &PlayedGame) -> io::Result<()> {
        (&self.journal).write_all(game.journal_line().as_bytes()).map_err(|error| {
            let error = files::cannot_write(&self.path.join(journal::FILE), error);
            io::Error::other(format!("{error}; the same command will resume from there"))
        })
    }

    /// Returns the path of the report.
    pub fn write_files(&self, event: &Event) -> Result<PathBuf, Failure> {
        for (name, text) in event.files(self.path.join(Event::ALIASES).exists())? {
            files::replace(&self.path.join(name), text.as_bytes())
                .map_err(|error| Failure::Failed(format!("{error}; the same command will write the results again")))?;
        }
        Ok(self.path.join(Event::REPORT))
    }
}

pub fn began_as_version_1(folder: &Path) -> bool {
    let Ok(file) = File::open(folder.join(journal::FILE)) else { return false };
    let mut first_line = Vec::new();
    BufReader::new(file).read_until(b'\n', &mut first_line).is_ok() && journal::began_as_version_1(&first_line)
}

fn open_journal(folder: &Path, event: &mut Event, options: ResumeOptions) -> io::Result<(File, Vec<String>)> {
    fs::create_dir_all(folder)?;
    let mut file = files::open_locked(&folder.join(journal::FILE))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let resumption = event.resume(&bytes, options).map_err(io::Error::other)?;
    file.set_len(resumption.length as u64)?;
    file.seek(SeekFrom::End(0))?;
    file.write_all(resumption.header.as_bytes())?;
    Ok((file, resumption.changes))
}
