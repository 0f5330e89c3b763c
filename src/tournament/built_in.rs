//! The entrants that need no file.

use std::fmt;

use crate::board::Game;

/// What their names start with.
pub const BUILT_IN: &str = "builtin:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    Random,
    Blocker,
    Reference,
    Strong,
    Perfect,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchBuiltIn {
    #[error(
        "{BUILT_IN}{0} is unknown; there are builtin:random, builtin:blocker, builtin:reference, builtin:strong and builtin:perfect"
    )]
    Unknown(String),
    #[error("{BUILT_IN}{0} plays only qubic; the best for other boards is builtin:strong")]
    OtherGame(BuiltIn),
}

impl BuiltIn {
    const ALL: [BuiltIn; 5] =
        [BuiltIn::Random, BuiltIn::Blocker, BuiltIn::Reference, BuiltIn::Strong, BuiltIn::Perfect];

    /// The name is given without [`BUILT_IN`].
    pub fn named(name: &str, game: Game) -> Result<BuiltIn, NoSuchBuiltIn> {
        match BuiltIn::ALL.into_iter().find(|built_in| built_in.to_string() == name) {
            Some(built_in) if built_in.plays(game) => Ok(built_in),
            Some(built_in) => Err(NoSuchBuiltIn::OtherGame(built_in)),
            None => Err(NoSuchBuiltIn::Unknown(name.into())),
        }
    }

    /// Those that play a game, the weakest first. On the cube, the strong one is the perfect one.
    pub fn of(game: Game) -> impl Iterator<Item = BuiltIn> {
        BuiltIn::ALL
            .into_iter()
            .filter(move |&built_in| built_in.plays(game) && (built_in, game) != (BuiltIn::Strong, Game::QUBIC))
    }

    fn plays(self, game: Game) -> bool {
        game == Game::QUBIC || matches!(self, BuiltIn::Random | BuiltIn::Blocker | BuiltIn::Strong)
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
