//! Where workers run, and what they may use.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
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
    /// If it has one, its workers count work in place of CPU time.
    pub(super) allowance: Option<Allowance>,
    pub(super) start: Arc<Start>,
}

type Start = dyn Fn(Runtime) -> io::Result<Box<dyn Transport>> + Send + Sync;

/// Work that several workers share, in seconds. It is counted, so the same requests always take the same.
#[derive(Clone)]
pub struct Allowance {
    seconds: f64,
    spent: Arc<Mutex<f64>>,
}

impl Allowance {
    pub fn new(seconds: f64) -> Allowance {
        Allowance { seconds, spent: Arc::default() }
    }

    pub fn spent(&self) -> f64 {
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails once all is spent.
    pub(super) fn spend(&self, seconds: f64) -> io::Result<()> {
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner) += seconds;
        if self.spent() > self.seconds { Err(io::ErrorKind::QuotaExceeded.into()) } else { Ok(()) }
    }
}

impl Launcher {
    /// Runs programs under Steel on the calling thread. They reach no file, but a crash in one is the caller's too.
    pub fn in_process(limits: Limits) -> Launcher {
        let start = |_| Ok(Box::new(Worker::default()) as Box<dyn Transport>);
        Launcher {
            runtime: Runtime::Steel,
            limits,
            library_folders: Vec::new(),
            allowance: None,
            start: Arc::new(start),
        }
    }

    /// The like under Steel, whose seconds are those of the allowance.
    pub fn counting_work(&self, allowance: &Allowance, move_seconds: f64) -> Launcher {
        // With less memory, a worker would be lost before its work has run out.
        let memory_mb = self.limits.memory_mb.max(Limits::default().memory_mb);
        let limits = Limits { move_seconds: Some(move_seconds), memory_mb, ..Limits::default() };
        Launcher { runtime: Runtime::Steel, limits, allowance: Some(allowance.clone()), ..self.clone() }
    }

    pub(super) fn charge(&self, seconds: f64) -> io::Result<()> {
        self.allowance.as_ref().map_or(Ok(()), |allowance| allowance.spend(seconds))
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
