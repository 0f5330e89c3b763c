//! Where workers run, and what they may use.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::protocol::Transport;
use super::worker::Worker;
use crate::host::Compilation;

/// What evaluates an entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    /// The built-in Scheme
    Steel,
    /// An installed Racket: Pretty Big, or the file's #lang
    Racket,
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a program may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time for one call, if it is not to be the runtime's default.
    pub move_seconds: Option<f64>,
    pub memory_mb: u32,
    /// Under Steel.
    pub compilation: Compilation,
}

impl Limits {
    pub const SECONDS: RangeInclusive<f64> = 0.01..=86_400.0;
    pub const MEGABYTES: RangeInclusive<u32> = 16..=65_536;
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { move_seconds: None, memory_mb: 512, compilation: Compilation::default() }
    }
}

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
        let start = || Ok(Box::new(Worker::default()) as Box<dyn Transport>);
        Launcher { runtime: Runtime::Steel, limits, library_folders: Vec::new(), start: Arc::new(start) }
    }

    pub fn runtime(&self) -> Runtime {
        self.runtime
    }

    pub fn move_seconds(&self) -> f64 {
        self.limits.move_seconds.unwrap_or(match self.runtime {
            Runtime::Steel => 60.0,
            Runtime::Racket => 10.0,
        })
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }
}
