//! The verdicts in the folder of `check --out`, which spare a later run the same work. Each is added as it ends.

use std::collections::HashMap;
use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::check::Verdict;
use crate::cli::files;
use crate::submission::{Submission, digest};
use crate::workflow::{Grader, VERDICTS};

pub struct Verdicts {
    path: PathBuf,
    file: Mutex<File>,
    /// Where the line of each key starts.
    offsets: HashMap<String, u64>,
    /// All that a verdict depends on besides its program.
    settings: String,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    key: String,
    /// Where the program's files lay at the time.
    paths: Vec<String>,
    verdict: Verdict,
}

impl Verdicts {
    pub fn open(folder: &Path, grader: &Grader) -> io::Result<Verdicts> {
        // Another build of qubic may find other faults, and almost surely has another length.
        let build = (env!("CARGO_PKG_VERSION"), env::current_exe()?.metadata()?.len());
        let (path, settings) =
            (folder.join(VERDICTS), format!("{build:?} {} {}", grader.settings(), grader.checker.config.suspects));
        let mut file = files::open_locked(&path)?;
        let (mut offsets, mut offset) = (HashMap::new(), 0);
        // A line that is damaged or was cut off is passed over, and its program is checked again.
        for line in BufReader::new(&file).split(b'\n') {
            let line = line?;
            if let Ok(kept) = serde_json::from_slice::<Kept>(&line) {
                offsets.insert(kept.key, offset);
            }
            offset += line.len() as u64 + 1;
        }
        if offset > file.metadata()?.len() {
            file.write_all(b"\n")?;
        }
        Ok(Verdicts { path, file: Mutex::new(file), offsets, settings })
    }

    /// The verdict on the same texts under the same settings. It is reworded if they now lie elsewhere.
    pub fn kept(&self, submission: &Submission) -> Option<Verdict> {
        let (mut file, mut line) = (self.file.lock().unwrap_or_else(PoisonError::into_inner), String::new());
        file.seek(SeekFrom::Start(*self.offsets.get(&self.key(submission))?)).ok()?;
        BufReader::new(&*file).read_line(&mut line).ok()?;
        let Kept { paths, mut verdict, .. } = serde_json::from_str(&line).ok()?;
        verdict.move_files(&paths, submission);
        Some(verdict)
    }

    pub fn keep(&self, submission: &Submission, verdict: &Verdict) -> io::Result<()> {
        let Ok(sources) = &submission.sources else { return Ok(()) };
        let paths = sources.files.iter().map(|file| file.path.clone()).collect();
        let line = serde_json::to_string(&Kept { key: self.key(submission), paths, verdict: verdict.clone() })? + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(line.as_bytes()));
        written.map_err(|error| files::cannot_write(&self.path, error))
    }

    fn key(&self, submission: &Submission) -> String {
        digest([&self.settings, &submission.fingerprint()])
    }
}
