//! A game's name, as `--game`, JSON and journals have it: `qubic`, `connect4`, `5x5` or `5x8,line=4,gravity`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Game, NoSuchGame};

/// The games that go by a word, with their proper names.
const NAMED: [(Game, &str, &str); 2] =
    [(Game::QUBIC, "qubic", "Qubic"), (Game::CONNECT_FOUR, "connect4", "Connect Four")];

impl Game {
    /// Its name in a heading.
    pub fn title(self) -> String {
        match self.proper_name() {
            Some(name) => name.into(),
            None => self.to_string().replace('x', "×").replace(',', ", "),
        }
    }

    pub(crate) fn proper_name(self) -> Option<&'static str> {
        NAMED.into_iter().find(|&(game, ..)| game == self).map(|(.., name)| name)
    }

    /// Its sizes, as in `6x7`.
    pub(crate) fn dimensions(self) -> String {
        self.sizes().iter().map(usize::to_string).collect::<Vec<_>>().join("x")
    }
}

impl FromStr for Game {
    type Err = NoSuchGame;

    fn from_str(text: &str) -> Result<Game, NoSuchGame> {
        let text = text.trim().to_lowercase();
        if let Some((game, ..)) = NAMED.into_iter().find(|(_, word, _)| *word == text) {
            return Ok(game);
        }
        let mut parts = text.split(',').map(str::trim);
        let sizes: Option<Vec<usize>> = parts.next().unwrap_or_default().split(['x', '×']).map(parse_size).collect();
        let sizes = sizes.ok_or(NoSuchGame::Unreadable)?;
        let (mut line_length, mut gravity) = (None, false);
        for option in parts {
            match option.strip_prefix("line=").and_then(parse_size) {
                Some(length) if line_length.is_none() => line_length = Some(length),
                None if option == "gravity" && !gravity => gravity = true,
                _ => return Err(NoSuchGame::BadOption),
            }
        }
        let least_size = sizes.iter().copied().min().unwrap_or(0);
        Game::new(&sizes, line_length.unwrap_or(least_size), gravity)
    }
}

/// A number in digits. One that is too large for a `usize` is past every limit, and is refused as such.
fn parse_size(text: &str) -> Option<usize> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

/// The shortest name, so that one game always has the same.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((_, word, _)) = NAMED.into_iter().find(|(game, ..)| game == self) {
            return f.write_str(word);
        }
        f.write_str(&self.dimensions())?;
        if self.sizes().iter().min() != Some(&self.line_length()) {
            write!(f, ",line={}", self.line_length())?;
        }
        f.write_str(if self.has_gravity() { ",gravity" } else { "" })
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::NoSuchGame::*;
    use super::*;

    #[test]
    fn every_spelling_of_a_game_gives_its_one_name() {
        for (typed, name) in [
            ("4x4x4", "qubic"),
            ("4x4x4,line=4", "qubic"),
            ("6x7,gravity,line=4", "connect4"),
            ("Connect4", "connect4"),
            ("5X5, line=5", "5x5"),
            ("5×8,line=4", "5x8,line=4"),
            ("2x9,line=7", "2x9,line=7"),
            ("4x4x4,gravity", "4x4x4,gravity"),
            ("10x10x10", "10x10x10"),
        ] {
            let game: Game = typed.parse().unwrap();
            assert_eq!((game.to_string().as_str(), name.parse()), (name, Ok(game)));
        }
    }

    #[test]
    fn what_is_no_game_is_refused_by_cause() {
        for (typed, cause) in [
            ("", Unreadable),
            ("chess", Unreadable),
            ("5", Unreadable),
            ("5x", Unreadable),
            ("-5x5", Unreadable),
            ("3x3x3x3", Unreadable),
            ("qubic,gravity", Unreadable),
            ("5x5,", BadOption),
            ("5x5,line=", BadOption),
            ("5x5,line=3,line=4", BadOption),
            ("5x5,gravity,gravity", BadOption),
            ("0x5", BadSize),
            ("5x5x1", BadSize),
            ("31x3", BadSize),
            ("99999999999999999999999x3", BadSize),
            ("11x10x10", TooManyCells(1_100)),
            ("2x5", ShortLine),
            ("5x5,line=0", ShortLine),
            ("3x5,line=6", NoLine(5)),
        ] {
            assert_eq!(typed.parse::<Game>(), Err(cause), "{typed}");
        }
    }
}
