use serde::Deserialize;

use super::{Arrangements, Error};
use crate::board::Game;

/// What the organiser has decided.
#[derive(Clone, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Plan {
    pub game: Game,
    /// For each pair.
    pub games: usize,
    /// How many random moves each game starts with.
    pub openings: usize,
    pub seed: u64,
    pub is_strict: bool,
    pub arrangements: Arrangements,
    /// Whether there is to be a report, for which each game is reviewed.
    pub is_reported: bool,
}

impl Plan {
    /// Two games for each pair, and nothing more.
    pub fn new(game: Game, seed: u64) -> Plan {
        Plan {
            game,
            games: 2,
            openings: 0,
            seed,
            is_strict: false,
            arrangements: Arrangements::default(),
            is_reported: false,
        }
    }

    /// Fails unless it can be played with this many competitors.
    pub fn suits(&self, competitors: usize) -> Result<(), Error> {
        if competitors < 2 {
            Err(Error::TooFewToPlay)
        } else if competitors < self.arrangements.playoff {
            Err(Error::TooFewForPlayoff { size: self.arrangements.playoff, competitors })
        } else {
            Ok(())
        }
    }
}
