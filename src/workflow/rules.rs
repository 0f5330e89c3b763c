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
    /// It overrides the config's, as a flag does.
    pub game: Game,
    /// The text of course.toml.
    pub config: String,
}

/// What a config says, if anything, for the page's fields to start from.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Headline {
    pub title: Option<String>,
    pub game: Option<Game>,
    pub move_seconds: Option<f64>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules { game: Game::QUBIC, config: String::new() }
    }
}

impl Rules {
    pub(super) const FILE: &str = "course.toml";

    /// Its game is these rules'.
    pub fn config(&self) -> Result<Config, Error> {
        let mut config = Config::read(&self.source()).map_err(Error::Text)?;
        config.game = Some(self.game);
        Ok(config)
    }

    pub fn headline(&self) -> Result<Headline, Error> {
        let Config { title, game, move_seconds, .. } = Config::read(&self.source()).map_err(Error::Text)?;
        Ok(Headline { title, game, move_seconds })
    }

    /// The config as a class's copy of the page holds it.
    pub fn public_config(&self, title: &str) -> Result<String, Error> {
        let config = Config::for_class(&self.source(), self.game, title).map_err(Error::Text)?;
        Rules { config: config.clone(), game: self.game }.config().and(Ok(config))
    }

    fn source(&self) -> Rc<Source> {
        Source::typed(Rules::FILE, 1, self.config.clone())
    }
}
