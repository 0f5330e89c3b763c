//! Those who play.

use super::player_program::PlayerProgram;
use super::program_seat::ProgramSeat;
use super::seat::{Seat, StrategySeat};
use super::{Pool, Settings};
use crate::players::Strategy;

pub struct Competitor {
    pub name: String,
    pub(super) player: Player,
}

/// What chooses a competitor's moves.
pub(super) enum Player {
    Program(Box<PlayerProgram>),
    Strategy(Strategy),
    Human(fn() -> Box<dyn Seat>),
}

impl Competitor {
    pub fn program(&self) -> Option<&PlayerProgram> {
        if let Player::Program(program) = &self.player { Some(program) } else { None }
    }

    /// Its side of one game, whose random numbers start from `seed`.
    pub fn seat<'a>(&'a self, settings: &'a Settings, seed: u64, pool: &'a Pool) -> Box<dyn Seat + 'a> {
        match &self.player {
            Player::Program(program) => Box::new(ProgramSeat::new(program, settings, seed, pool)),
            Player::Strategy(strategy) => Box::new(StrategySeat::new(*strategy, seed)),
            Player::Human(seat) => seat(),
        }
    }
}
