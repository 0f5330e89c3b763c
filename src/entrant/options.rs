use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Game, Launcher, NoRacket};

/// What evaluates an entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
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

/// The flags of every command that runs entrants.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Which version of the assignment the programs play
    #[arg(long, value_enum, default_value = "qubic")]
    pub game: Game,

    /// What runs the programs
    #[arg(long, value_enum, default_value = "steel")]
    pub runtime: Runtime,

    #[command(flatten)]
    pub limits: Limits,
}

impl Options {
    pub fn launcher(&self) -> Result<Launcher, NoRacket> {
        Launcher::new(self.runtime, self.limits)
    }
}

/// What a program may use.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Limits {
    /// CPU time for one move or other call [default: 60 under Steel, 10 under Racket]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub move_seconds: Option<f64>,

    /// Memory for one program
    #[arg(long, value_name = "MB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(16..=65_536))]
    pub memory_mb: u32,
}

impl Limits {
    pub fn move_seconds(self, runtime: Runtime) -> f64 {
        self.move_seconds.unwrap_or(match runtime {
            Runtime::Steel => 60.0,
            Runtime::Racket => 10.0,
        })
    }

    pub fn memory_bytes(self) -> usize {
        (self.memory_mb as usize) << 20
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.01..=86_400.0).contains(it)).ok_or("expected a number from 0.01 to 86400")
}
