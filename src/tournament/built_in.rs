//! The entrants that need no file.

use std::path::Path;

use super::Entry;
use crate::board::Game;
use crate::players::Strategy;
use crate::submission::Submission;

/// What their names start with.
pub const BUILT_IN: &str = "builtin:";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchBuiltIn {
    #[error("is unknown; there are builtin:random, builtin:blocker, builtin:reference and builtin:perfect")]
    Unknown,
    #[error("plays only qubic")]
    OtherGame,
}

impl Entry {
    /// The built-in entrant with this name, which is given without [`BUILT_IN`].
    pub fn built_in(name: &str, game: Game) -> Result<Entry, NoSuchBuiltIn> {
        match name {
            "random" => Ok(Entry::Strategy(Strategy::Random)),
            "blocker" => Ok(Entry::Strategy(Strategy::Blocker)),
            "reference" | "perfect" if game != Game::QUBIC => Err(NoSuchBuiltIn::OtherGame),
            "reference" => {
                let source = crate::course::samples::REFERENCE.as_bytes();
                Ok(Entry::Program(Submission::of(Path::new(&format!("{BUILT_IN}{name}")), source, |_| None)))
            }
            "perfect" => Ok(Entry::Strategy(Strategy::Perfect)),
            _ => Err(NoSuchBuiltIn::Unknown),
        }
    }

    /// The names of the built-in entrants that play a game, the weakest first.
    pub fn built_ins(game: Game) -> impl Iterator<Item = &'static str> {
        ["random", "blocker", "reference", "perfect"]
            .into_iter()
            .filter(move |name| Entry::built_in(name, game).is_ok())
    }
}
