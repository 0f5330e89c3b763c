//! Workers in processes of their own, which the operating system confines. Only this part of `entrant` needs one.

mod process;
mod racket;
mod watchdog;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use process::{Process, READY};
use racket::Racket;

use super::worker::Worker;
use super::{Launcher, Limits, Runtime};
use crate::system::{self, OwnBinary, WorkerArguments, WorkerPlan};

impl Launcher {
    /// Runs each program in a process of its own: `qubic worker`, or Racket.
    pub fn confined(qubic: PathBuf, runtime: Runtime, limits: Limits) -> io::Result<Launcher> {
        let qubic = OwnBinary::hold(qubic)?;
        let racket = (runtime == Runtime::Racket).then(Racket::prepare).transpose().map_err(io::Error::other)?;
        let library_folders = racket.iter().flat_map(|racket| racket.folders.clone()).collect();
        let start = move |runtime| {
            let racket = racket.as_ref().filter(|_| runtime == Runtime::Racket);
            let plan = WorkerPlan {
                qubic: qubic.path().into(),
                racket: racket.map(Racket::worker),
                readable: racket.into_iter().flat_map(Racket::files).collect(),
                memory_mb: limits.memory_mb,
            };
            let preamble = if let Some(racket) = &racket { &racket.compiled_worker[..] } else { &[] };
            Ok(Box::new(Process::start(plan, preamble)?) as _)
        };
        Ok(Launcher { runtime, limits, library_folders, allowance: None, start: Arc::new(start) })
    }
}

/// The other end: answers requests on standard input until the host goes away.
pub(crate) fn serve(arguments: WorkerArguments) -> io::Result<()> {
    // Steel itself can write to standard output, so the replies go another way.
    let mut to_host = system::enter_worker(arguments)?;
    to_host.write_all(READY.as_bytes())?;
    let mut worker = Worker::default();
    for line in io::stdin().lines() {
        let mut reply = worker.answer(serde_json::from_str(&line?)?)?;
        reply.push(b'\n');
        to_host.write_all(&reply)?;
    }
    Ok(())
}
