//! The flags that say which assignment a command is about.

use std::path::PathBuf;

use super::failure::{Failure, usage};
use super::files;
use crate::board::Game;
use crate::check::Config;
use crate::terminal::printable;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct CourseFlags {
    /// The course's TOML file, with its game, names, rules, tests and points [default: the original assignment]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// The assignment's game: qubic, connect4, or a board such as 5x5, 3x3x3, 5x8,line=4 or 4x4x4,gravity [default: the config's, or qubic]
    #[arg(long)]
    pub game: Option<Game>,
}

impl CourseFlags {
    pub fn config(&self) -> Result<Config, Failure> {
        let mut config = match &self.config {
            Some(path) => Config::read(&files::read_source(path).map_err(usage)?).map_err(usage)?,
            None => Config::default(),
        };
        config.game = self.game.or(config.game);
        Ok(config)
    }

    /// As they would be typed again, each after a space.
    pub fn typed(&self) -> String {
        let config = self.config.iter().map(|path| format!(" --config {}", printable(&path.to_string_lossy())));
        config.chain(self.game.map(|game| format!(" --game {game}"))).collect()
    }
}
