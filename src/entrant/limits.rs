use std::fmt;

use serde::{Deserialize, Serialize};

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

impl Default for Limits {
    fn default() -> Limits {
        Limits { move_seconds: None, memory_mb: 512, compilation: Compilation::default() }
    }
}

impl Limits {
    pub fn move_seconds(self, runtime: Runtime) -> f64 {
        self.move_seconds.unwrap_or(match runtime {
            Runtime::Steel => 60.0,
            Runtime::Racket => 10.0,
        })
    }

    pub fn memory_bytes(self) -> usize {
        (self.memory_mb as usize).saturating_mul(1 << 20)
    }
}
