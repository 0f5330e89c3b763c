use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use super::failure::Failure;
use super::games::{Games, parse_unfinished};
use super::parallel::all_cores;
use crate::board::Game;
use crate::engine::{Budget, Engine};

/// Print the exact value of a game on the cube for the side to move, and a move that achieves it
#[derive(clap::Args)]
pub struct Arguments {
    /// Answer `unknown` after this long on a game
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    time_ms: u64,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    games: Games,
}

/// What a search may use of the machine.
#[derive(clap::Args)]
pub struct Resources {
    /// Search on this many threads, 256 at most [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// Keep the search within this many megabytes, 16 at least
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u32).range(16..))]
    memory_mb: u32,
}

impl Resources {
    pub fn engine(&self) -> Engine {
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into())).unwrap_or_else(all_cores);
        Engine::new().with_threads(threads).with_memory_mb(self.memory_mb as usize)
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let engine = arguments.resources.engine();
    let budget = Budget::time(Duration::from_millis(arguments.time_ms));
    arguments.games.answer_each(|text| match engine.solve(&parse_unfinished(text)?, budget)? {
        Some((value, cell)) => Ok(format!("{value} {}", Game::QUBIC.spell(cell))),
        None => Ok("unknown".into()),
    })
}
