use std::process::ExitCode;
use std::time::Duration;

use super::games::Games;
use super::{Failure, all_cores};
use crate::board::Game;
use crate::engine::{Budget, Engine};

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
    let budget = arguments.time_ms.map(Duration::from_millis).map_or(Budget::MOVE, Budget::time);
    arguments.games.answer_each(|game| {
        let chosen = engine.choose(game, seed.unwrap_or_else(rand::random), budget)?;
        let value = chosen.value.map_or("unknown".to_owned(), |value| value.to_string());
        Ok(format!("{} {value}", Game::QUBIC.spell(chosen.cell)))
    })
}
