use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::transport::{Connection, Transport};
use super::{Limits, Runtime};

/// Starts workers of one runtime, within the same limits. Clones are cheap.
#[derive(Clone)]
pub struct Launcher {
    pub(super) runtime: Runtime,
    pub(super) limits: Limits,
    /// Where the runtime's own libraries lie, which a program may `require`.
    pub(super) library_folders: Vec<PathBuf>,
    pub(super) start: Arc<dyn Fn() -> io::Result<Box<dyn Transport>> + Send + Sync>,
}

impl Launcher {
    /// Runs programs under Steel on the calling thread. They reach no file, but a crash in one is the caller's too.
    pub fn in_process(limits: Limits) -> Launcher {
        let start = || Ok(Box::new(super::worker::Worker::default()) as Box<dyn Transport>);
        Launcher { runtime: Runtime::Steel, limits, library_folders: Vec::new(), start: Arc::new(start) }
    }

    pub fn runtime(&self) -> Runtime {
        self.runtime
    }

    pub fn move_seconds(&self) -> f64 {
        self.limits.move_seconds(self.runtime)
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn launch(&self) -> io::Result<Connection> {
        Ok(Connection::new((self.start)()?, self.limits.memory_mb))
    }
}
