use serde::Deserialize;

use super::Error;
use crate::board::Game;

/// What the organiser has decided.
#[derive(Clone, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub game: Game,
    /// For each pair.
    pub games: usize,
    /// How many go on to a playoff, or 0.
    pub playoff: usize,
    pub seed: u64,
    pub is_strict: bool,
    /// An empty one stands for the game's.
    pub title: String,
    pub is_anonymous: bool,
    /// Whether there is to be a report, for which each game is reviewed.
    pub is_reported: bool,
}

impl Plan {
    /// Two games for each pair, and nothing more.
    pub fn new(game: Game, seed: u64) -> Plan {
        let title = String::new();
        Plan { game, games: 2, playoff: 0, seed, is_strict: false, title, is_anonymous: false, is_reported: false }
    }

    /// Fails unless it can be played with this many competitors.
    pub fn suits(&self, competitors: usize) -> Result<(), Error> {
        if competitors < 2 {
            Err(Error::TooFewToPlay)
        } else if competitors < self.playoff {
            Err(Error::TooFewForPlayoff { size: self.playoff, competitors })
        } else {
            Ok(())
        }
    }
}
