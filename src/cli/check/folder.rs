//! The folder of `check --out`: the verdicts that are kept, the feedback files and the grade sheet.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use crate::check::{Detail, Verdict};
use crate::report::check::hand_back::{FEEDBACK, GRADES};
use crate::submission::{Bundle, Submission, digest};
use crate::terminal::printable;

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
        let mut file = File::options().read(true).append(true).create(true).open(path.join(VERDICTS))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another qubic is writing there"),
            TryLockError::Error(error) => error,
        })?;
        fs::create_dir_all(path.join(FEEDBACK))?;
        let (mut offsets, mut offset) = (HashMap::new(), 0);
        // A line that is damaged or was cut off is passed over, and its program is checked again.
        for line in BufReader::new(&file).split(b'\n') {
            let line = line?;
            offsets.extend(serde_json::from_slice(&line).map(|kept: Kept| (kept.key, offset)));
            offset += line.len() as u64 + 1;
        }
        if offset > file.metadata()?.len() {
            file.write_all(b"\n")?;
        }
        Ok(GradesFolder { path: path.into(), verdicts: Mutex::new(file), offsets, settings })
    }

    /// The verdict on the same texts under the same settings. It is reworded if they now lie elsewhere.
    pub fn kept(&self, submission: &Submission) -> Option<Verdict> {
        let bundle = submission.bundle.as_ref().ok()?;
        let (mut file, mut line) = (self.verdicts.lock().unwrap_or_else(PoisonError::into_inner), String::new());
        file.seek(SeekFrom::Start(*self.offsets.get(&self.key(bundle))?)).ok()?;
        BufReader::new(&*file).read_line(&mut line).ok()?;
        let Kept { paths, mut verdict, .. } = serde_json::from_str(&line).ok()?;
        verdict.file = printable(&submission.path.to_string_lossy());
        for detail in verdict.findings.iter_mut().flat_map(|finding| &mut finding.details) {
            for (before, now) in paths.iter().zip(&bundle.files) {
                if let Detail::Text(text) = detail {
                    *text = text.replace(&format!("--> {before}:"), &format!("--> {}:", now.path));
                }
            }
        }
        Some(verdict)
    }

    pub fn keep(&self, submission: &Submission, verdict: &Verdict) -> io::Result<()> {
        let Ok(bundle) = &submission.bundle else { return Ok(()) };
        let paths = bundle.files.iter().map(|file| file.path.clone()).collect();
        let line = serde_json::to_string(&Kept { key: self.key(bundle), paths, verdict: verdict.clone() })? + "\n";
        let written = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes());
        written.map_err(|error| cannot_write(&self.path.join(VERDICTS), error))
    }

    fn key(&self, bundle: &Bundle) -> String {
        let remarks = bundle.choices.iter().chain(bundle.absent.iter().map(|(_, error)| error));
        let texts = [self.settings.clone(), bundle.fingerprint(), format!("{:?}", bundle.player)];
        digest(texts.iter().chain(remarks.map(|remark| &remark.message)))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        replace(&self.path.join(name), bytes)
    }
}

/// Writes a file in one step, so that it is never seen half written.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = |mut file: AtomicWriteFile| file.write_all(bytes).and_then(|()| file.commit());
    AtomicWriteFile::open(path).and_then(write).map_err(|error| cannot_write(path, error))
}

fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    io::Error::other(printable(&format!("cannot write {}: {error}", path.display())))
}
