use serde::{Deserialize, Serialize};

use crate::board::Game;
use crate::entrant::{Launcher, Runtime};

/// Everything but the competitors that decides how the games go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub game: Game,
    pub runtime: Runtime,
    pub move_seconds: f64,
    pub memory_mb: u32,
    /// How many games each pair plays.
    pub games: usize,
    /// How many random moves each game starts with.
    #[serde(default)]
    pub openings: usize,
    pub strict: bool,
    pub seed: u64,
}

impl Settings {
    /// For programs that `launcher` runs, with their slips tolerated.
    pub fn new(game: Game, launcher: &Launcher, games: usize, seed: u64) -> Settings {
        let (runtime, move_seconds, memory_mb) =
            (launcher.runtime(), launcher.move_seconds(), launcher.limits().memory_mb);
        Settings { game, runtime, move_seconds, memory_mb, games, openings: 0, strict: false, seed }
    }
}
