//! What the engine reports.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::board::{Cell, Side};

/// How a game ends for one side if both play perfectly, from worst to best. `!value` is the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum GameValue {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// This side can force a win.
    Win,
}

impl Not for GameValue {
    type Output = GameValue;

    fn not(self) -> GameValue {
        match self {
            GameValue::Loss => GameValue::Win,
            GameValue::Draw => GameValue::Draw,
            GameValue::Win => GameValue::Loss,
        }
    }
}

impl GameValue {
    /// The word for a value, which may not have been proven.
    pub(crate) fn name(value: Option<GameValue>) -> &'static str {
        match value {
            Some(GameValue::Loss) => "loss",
            Some(GameValue::Draw) => "draw",
            Some(GameValue::Win) => "win",
            None => "unknown",
        }
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(GameValue::name(Some(*self)))
    }
}

/// The mover's value, and a move that achieves it unless it is a loss.
pub type Solution = (GameValue, Option<usize>);

/// A move, and what is proven about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatedMove {
    /// The cell to play.
    pub cell: Cell,
    /// The value for the side that plays it, or `None` if the budget ran out first.
    pub value: Option<GameValue>,
}

/// A move that is proven to have made a game worse for the side that played it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blunder {
    /// The move's place in the game, counted from 0.
    pub index: usize,
    /// Who played it.
    pub side: Side,
    /// The cell that was played.
    pub played: Cell,
    /// A cell that would have done better.
    pub better: Cell,
    /// The value that the better cell is proven to reach at least.
    pub before: GameValue,
    /// The value that the played cell is proven to reach at most.
    pub after: GameValue,
}

/// Why the engine has no answer for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unplayable {
    /// The board is of another game than [`Game::QUBIC`](crate::board::Game::QUBIC).
    #[error("the engine plays only on the 4×4×4 cube")]
    NotTheCube,
    /// The game has been won, or the cube is full.
    #[error("the game is over")]
    GameOver,
}
