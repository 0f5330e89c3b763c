//! Those who play.

use super::admitted_program::AdmittedProgram;
use super::program_seat::ProgramSeat;
use super::seat::{Seat, StrategySeat};
use super::showcase::Showcase;
use super::{Pool, Settings, Slip};
use crate::players::Strategy;
use crate::syntax::Diagnostic;

#[derive(Clone)]
pub struct Competitor {
    pub name: String,
    pub(super) player: Player,
}

/// What chooses a competitor's moves.
#[derive(Clone)]
pub(super) enum Player {
    Program(Box<AdmittedProgram>),
    Strategy(Strategy),
    Human(fn() -> Box<dyn Seat>),
    /// All that results for the class keep of a competitor.
    Hidden {
        showcase: Option<Showcase>,
        slips: Vec<Slip>,
    },
}

impl Competitor {
    pub fn program(&self) -> Option<&AdmittedProgram> {
        if let Player::Program(program) = &self.player { Some(program) } else { None }
    }

    /// Its program, if that was handed in.
    pub fn student_program(&self) -> Option<&AdmittedProgram> {
        self.program().filter(|program| !program.is_built_in)
    }

    /// What went wrong in its trial, and is likely to forfeit its games.
    pub fn warning(&self) -> Option<&Diagnostic> {
        self.program()?.warning.as_ref()
    }

    /// What it shows for the class vote. Anonymous results have none.
    pub fn showcase(&self) -> Option<&Showcase> {
        match &self.player {
            Player::Hidden { showcase, .. } => showcase.as_ref(),
            _ => self.program()?.showcase.as_ref(),
        }
    }

    pub(super) fn fingerprint(&self) -> Option<String> {
        self.program().map(|program| program.entrant.sources.fingerprint())
    }

    /// `unmarked` tells whether it left a move unmarked in one of its games.
    pub fn slips(&self, unmarked: bool) -> Vec<Slip> {
        match &self.player {
            Player::Program(program) => {
                let unmarked = (unmarked || program.unmarked).then(|| program.unmarked_slip());
                program.slips.iter().cloned().chain(unmarked).collect()
            }
            Player::Hidden { slips, .. } => slips.clone(),
            Player::Strategy(_) | Player::Human(_) => Vec::new(),
        }
    }

    /// Its side of one game, whose random numbers start from `seed`.
    pub fn seat<'a>(&'a self, settings: &'a Settings, seed: u64, pool: &'a Pool) -> Box<dyn Seat + 'a> {
        match &self.player {
            Player::Program(program) => Box::new(ProgramSeat::new(program, settings, seed, pool)),
            Player::Strategy(strategy) => Box::new(StrategySeat::new(*strategy, seed)),
            Player::Human(seat) => seat(),
            Player::Hidden { .. } => unreachable!("results for the class are only shown"),
        }
    }
}
