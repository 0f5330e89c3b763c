//! macOS, and any Unix but Linux. Only the runtime confines a worker here.

use std::path::{Path, PathBuf};
use std::process::{self, Child};
use std::time::Duration;
use std::{env, fs, io, thread};

use tempfile::TempDir;

pub use super::unix::*;

/// A copy, since only a file with a name can be started.
pub struct OwnBinary {
    path: PathBuf,
    _folder: TempDir,
}

impl OwnBinary {
    pub fn hold(original: PathBuf) -> io::Result<OwnBinary> {
        let folder = TempDir::with_prefix("qubic-")?;
        let path = folder.path().join("qubic");
        fs::copy(original, &path)?;
        Ok(OwnBinary { path, _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub fn state_folder() -> Option<PathBuf> {
    Some(env::home_dir()?.join("Library/Application Support"))
}

pub fn application_folders() -> Vec<PathBuf> {
    env::home_dir().into_iter().chain(["/".into()]).map(|folder| folder.join("Applications")).collect()
}

pub fn missing_confinement() -> Vec<&'static str> {
    Vec::new()
}

pub fn cap_growth(_: &Child, _: u64) {}

pub fn cpu_time_of(_: &Child) -> Option<Duration> {
    None
}

pub fn is_runnable(_: &Child) -> Option<bool> {
    None
}

/// A busy worker would not notice that its host has gone, so a thread looks. Racket's worker has one of its own.
pub(super) fn confine(&WorkerArguments { host, ref racket, .. }: &WorkerArguments) -> io::Result<()> {
    if racket.is_empty() {
        thread::Builder::new().spawn(move || {
            while !is_orphan(host) {
                thread::sleep(Duration::from_millis(100));
            }
            process::exit(1)
        })?;
    }
    Ok(())
}
