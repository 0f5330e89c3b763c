use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::board::Game;
use crate::check::Config;
use crate::syntax::Source;

/// What a class is graded and played by.
#[derive(Serialize, Deserialize)]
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
    pub(super) const FILE: &str = "course.toml";

    pub fn config(&self) -> Result<Config, Error> {
        Config::read(&self.source()).map_err(Error::Text)
    }

    /// The config as a class's copy of the page holds it.
    pub fn public_config(&self) -> Result<String, Error> {
        Config::without_students(&self.source()).map_err(Error::Text)
    }

    fn source(&self) -> Rc<Source> {
        Source::typed(Rules::FILE, 1, self.config.clone())
    }
}
