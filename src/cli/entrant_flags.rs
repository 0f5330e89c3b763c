//! The flags of every command that runs entrants.

use std::env;
use std::io::{self, Write};
use std::sync::Once;

use crate::board::Game;
use crate::entrant::{Launcher, Limits, Runtime};
use crate::host::Compilation;
use crate::system;

#[derive(Clone, Debug, clap::Args)]
pub struct EntrantFlags {
    #[command(flatten)]
    pub board: GameFlag,

    /// What runs the programs
    #[arg(long, value_enum, default_value = "steel")]
    pub runtime: Runtime,

    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct GameFlag {
    /// The assignment's game: qubic, connect4, or a board such as 5x5, 3x3x3, 5x8,line=4 or 4x4x4,gravity
    #[arg(long, default_value_t = Game::QUBIC)]
    pub game: Game,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct LimitFlags {
    /// CPU time for one move or other call [default: 60 under Steel, 10 under Racket]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    move_seconds: Option<f64>,

    /// Memory for one program
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory_mb, value_parser = clap::value_parser!(u32).range(16..=65_536))]
    memory_mb: u32,

    #[arg(from_global)]
    compile: Compilation,
}

impl EntrantFlags {
    pub fn launcher(&self) -> io::Result<Launcher> {
        self.limits.launcher(self.runtime)
    }
}

impl LimitFlags {
    pub fn launcher(self, runtime: Runtime) -> io::Result<Launcher> {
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
            Limits { move_seconds: self.move_seconds, memory_mb: self.memory_mb, compilation: self.compile },
        )
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.01..=86_400.0).contains(seconds))
        .ok_or("expected a number from 0.01 to 86400")
}
