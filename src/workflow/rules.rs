use serde::Deserialize;

use super::Error;
use crate::board::Game;
use crate::check::Config;
use crate::syntax::Source;

/// What a class is graded and played by.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Rules {
    pub game: Game,
    /// The text of course.toml.
    pub config: String,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules { game: Game::QUBIC, config: String::new() }
    }
}

impl Rules {
    pub fn config(&self) -> Result<Config, Error> {
        Config::read(&Source::typed("course.toml", 1, self.config.clone())).map_err(Error::Text)
    }
}
