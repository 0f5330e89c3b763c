//! Workers in processes of their own, which the operating system confines. Only this part of `entrant` needs one.

pub mod child;
pub mod clock;
pub mod confine;
#[cfg(target_os = "linux")]
mod linux;
mod process;
mod racket;

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, mpsc};
use std::{io, thread};

use process::Process;
use racket::{NoRacket, Racket};

use super::{Launcher, Limits, Runtime};

impl Launcher {
    /// Runs each program in a process of its own, which starts as `qubic worker`.
    pub fn confined(qubic: PathBuf, runtime: Runtime, limits: Limits) -> Result<Launcher, NoRacket> {
        let racket = (runtime == Runtime::Racket).then(Racket::prepare).transpose()?;
        let library_folders = racket.iter().flat_map(|racket| racket.folders.clone()).collect();
        let start = move || Ok(Box::new(start(&qubic, racket.as_ref(), limits.memory_mb)?) as _);
        Ok(Launcher { runtime, limits, library_folders, start: Arc::new(start) })
    }
}

fn start(qubic: &Path, racket: Option<&Racket>, memory_mb: u32) -> io::Result<Process> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut command = Command::new(qubic);
    command.args(["worker", "--host", &std::process::id().to_string(), "--memory-mb", &memory_mb.to_string()]);
    if let Some(racket) = racket {
        command.arg("--racket").arg(&racket.executable);
        racket.folders.iter().for_each(|folder| _ = command.arg("--library").arg(folder));
    }
    // Steel would create a home folder. A process group of its own keeps Ctrl-C from looking like a crash.
    command.env_clear().env("STEEL_HOME", "/dev/null").current_dir("/").process_group(0);
    command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs)).stderr(Stdio::piped());
    let child = spawn(command).map_err(|error| io::Error::other(format!("cannot start a worker: {error}")))?;
    let preamble = racket.map(|racket| racket.compiled_worker.clone()).unwrap_or_default();
    Process::new(child, ours, preamble, memory_mb)
}

/// Linux kills a worker when the *thread* that started it ends, so one lasting thread starts them all.
fn spawn(command: Command) -> io::Result<Child> {
    type Job = (Command, mpsc::Sender<io::Result<Child>>);
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || queue.into_iter().for_each(|(mut command, done)| _ = done.send(command.spawn())));
        jobs
    });
    let (done, result) = mpsc::channel();
    JOBS.send((command, done)).map_err(|error| io::Error::other(error.to_string()))?;
    result.recv().map_err(io::Error::other)?
}
