//! The flags of every command that runs entrants.

use std::env;
use std::io::{self, Write};
use std::sync::Once;

use super::course_flags::CourseFlags;
use crate::check::Config;
use crate::entrant::{Launcher, Limits, Runtime};
use crate::host::Compilation;
use crate::system;

#[derive(Clone, Debug, clap::Args)]
pub struct EntrantFlags {
    #[command(flatten)]
    pub course: CourseFlags,

    /// What runs the programs
    #[arg(long, value_enum, default_value = "steel")]
    pub runtime: Runtime,

    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct LimitFlags {
    /// CPU time for one move or other call [default: the config's, or 60 under Steel, 10 under Racket]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    move_seconds: Option<f64>,

    /// Memory for one program [default: the config's, or 512]
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    memory_mb: Option<u32>,

    #[arg(from_global)]
    compile: Compilation,
}

impl EntrantFlags {
    pub fn launcher(&self, config: &Config) -> io::Result<Launcher> {
        self.limits.launcher(self.runtime, config)
    }
}

impl LimitFlags {
    /// Those of the config.
    pub fn usual(compile: Compilation) -> LimitFlags {
        LimitFlags { move_seconds: None, memory_mb: None, compile }
    }

    pub fn launcher(self, runtime: Runtime, config: &Config) -> io::Result<Launcher> {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            let missing = system::missing_confinement().join(" and ");
            if !missing.is_empty() {
                _ = writeln!(io::stderr(), "warning: this kernel lacks {missing}, so programs are less confined");
            }
        });
        Launcher::confined(
            env::current_exe()?,
            runtime,
            Limits {
                move_seconds: self.move_seconds.or(config.move_seconds),
                memory_mb: self.memory_mb.unwrap_or(config.limits().memory_mb),
                compilation: self.compile,
            },
        )
    }
}

fn megabytes(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|megabytes| Limits::MEGABYTES.contains(megabytes))
        .ok_or("expected a number from 16 to 65536")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| Limits::SECONDS.contains(seconds)).ok_or("expected a number from 0.01 to 86400")
}
