//! The folder of `check --out`: the verdicts that are kept, the feedback files and the grade sheet.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::check::Verdict;
use crate::cli::files;
use crate::submission::{Sources, Submission, digest};
use crate::workflow::{FEEDBACK, GRADES};

/// A line of JSON for each verdict, added as it ends.
const VERDICTS: &str = "verdicts.jsonl";

/// While this is open, no other process can open the same folder.
pub struct GradesFolder {
    pub path: PathBuf,
    verdicts: Mutex<File>,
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

impl GradesFolder {
    pub fn open(path: &Path, settings: String) -> io::Result<GradesFolder> {
        if !path.join(VERDICTS).exists()
            && let Some(name) = [GRADES, FEEDBACK].iter().find(|name| path.join(name).exists())
        {
            return Err(io::Error::other(format!("it has a {name} that qubic did not write, and was left as it is")));
        }
        fs::create_dir_all(path)?;
        let mut file = files::open_locked(&path.join(VERDICTS))?;
        fs::create_dir_all(path.join(FEEDBACK))?;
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
        Ok(GradesFolder { path: path.into(), verdicts: Mutex::new(file), offsets, settings })
    }

    /// The verdict on the same texts under the same settings. It is reworded if they now lie elsewhere.
    pub fn kept(&self, submission: &Submission) -> Option<Verdict> {
        let sources = submission.sources.as_ref().ok()?;
        let (mut file, mut line) = (self.verdicts.lock().unwrap_or_else(PoisonError::into_inner), String::new());
        file.seek(SeekFrom::Start(*self.offsets.get(&self.key(sources))?)).ok()?;
        BufReader::new(&*file).read_line(&mut line).ok()?;
        let Kept { paths, mut verdict, .. } = serde_json::from_str(&line).ok()?;
        verdict.move_files(&paths, submission);
        Some(verdict)
    }

    pub fn keep(&self, submission: &Submission, verdict: &Verdict) -> io::Result<()> {
        let Ok(sources) = &submission.sources else { return Ok(()) };
        let paths = sources.files.iter().map(|file| file.path.clone()).collect();
        let line = serde_json::to_string(&Kept { key: self.key(sources), paths, verdict: verdict.clone() })? + "\n";
        let mut file = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(line.as_bytes()));
        written.map_err(|error| files::cannot_write(&self.path.join(VERDICTS), error))
    }

    fn key(&self, sources: &Sources) -> String {
        let remarks = sources.choices.iter().chain(sources.absent.iter().map(|(_, error)| error));
        let texts = [self.settings.clone(), sources.fingerprint(), format!("{:?}", sources.player)];
        digest(texts.iter().chain(remarks.map(|remark| &remark.message)))
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        files::replace(&self.path.join(name), text.as_bytes())
    }
}
