//! Starts workers.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, mpsc};
use std::{env, process, thread};

use super::process::Process;
use super::racket::{NoRacket, Racket};
use super::{Limits, Runtime};

/// A runtime that is ready to run programs within some limits. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Launcher {
    racket: Option<Arc<Racket>>,
    limits: Limits,
}

impl Launcher {
    pub fn new(runtime: Runtime, limits: Limits) -> Result<Launcher, NoRacket> {
        let racket = (runtime == Runtime::Racket).then(Racket::prepare).transpose()?;
        Ok(Launcher { racket: racket.map(Arc::new), limits })
    }

    pub fn runtime(&self) -> Runtime {
        if self.racket.is_some() { Runtime::Racket } else { Runtime::Steel }
    }

    pub fn move_seconds(&self) -> f64 {
        self.limits.move_seconds(self.runtime())
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn library_folders(&self) -> Vec<PathBuf> {
        self.racket.as_ref().map(|racket| racket.folders.clone()).unwrap_or_default()
    }

    pub(super) fn launch(&self) -> io::Result<Process> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(env::current_exe()?);
        command.args([
            "worker",
            "--host",
            &process::id().to_string(),
            "--memory-mb",
            &self.limits.memory_mb.to_string(),
        ]);
        if let Some(racket) = &self.racket {
            command.arg("--racket").arg(&racket.executable);
            racket.folders.iter().for_each(|folder| _ = command.arg("--library").arg(folder));
        }
        // Steel would create a home folder. A process group of its own keeps Ctrl-C from looking like a crash.
        command.env_clear().env("STEEL_HOME", "/dev/null").current_dir("/").process_group(0);
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs)).stderr(Stdio::piped());
        let child = spawn(command).map_err(|error| io::Error::other(format!("cannot start a worker: {error}")))?;
        let preamble = self.racket.as_ref().map(|racket| racket.compiled_worker.clone()).unwrap_or_default();
        Process::new(child, ours, preamble, self.limits.memory_mb)
    }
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
