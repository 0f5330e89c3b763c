use std::process::ExitCode;
use std::time::Duration;

use super::failure::Failure;
use super::games::{Games, parse_unfinished};
use super::parallel::all_cores;
use crate::board::Game;
use crate::engine::{Budget, Engine, GameValue};

/// Print the engine's move for a game on the cube
#[derive(clap::Args)]
pub struct Arguments {
    /// Think for at most this long [default: a fixed amount of work, about 250 ms]
    #[arg(long, value_name = "N")]
    time_ms: Option<u64>,

    #[command(flatten)]
    games: Games,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let engine = Engine::new().with_threads(all_cores());
    let budget = arguments.time_ms.map(Duration::from_millis).map(Budget::time).unwrap_or(Budget::MOVE);
    arguments.games.answer_each(|text| {
        let chosen = engine.choose(&parse_unfinished(text)?, seed.unwrap_or_else(rand::random), budget)?;
        Ok(format!("{} {}", Game::QUBIC.spell(chosen.cell), GameValue::name(chosen.value)))
    })
}
