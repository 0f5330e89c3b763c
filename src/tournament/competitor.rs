//! Those who play.

use std::sync::Arc;

use super::human::HumanSeat;
use super::pool::Pool;
use super::program_seat::ProgramSeat;
use super::seat::{BuiltInSeat, Seat};
use super::{Reason, Settings};
use crate::entrant::Entrant;
use crate::players::{Blocker, Perfect, Player, Random};
use crate::syntax::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BuiltIn {
    Random,
    Blocker,
    Perfect,
}

impl BuiltIn {
    fn player(self) -> &'static dyn Player {
        match self {
            BuiltIn::Random => &Random,
            BuiltIn::Blocker => &Blocker,
            BuiltIn::Perfect => &Perfect,
        }
    }
}

pub struct Competitor {
    pub name: String,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Program(Box<Program>),
    BuiltIn(BuiltIn),
    Human,
}

/// An entrant that can play, with its own names for the course's functions.
pub struct Program {
    pub entrant: Arc<Entrant>,
    pub prefix: String,
    pub showcase: Option<Showcase>,
    pub(super) start_game: String,
    pub(super) mark_move: String,
    pub(super) make_move: String,
    pub(super) show_game: Option<String>,
    /// The slips that are there before any move.
    pub(super) slips: Vec<Slip>,
    /// Whether a marked move shows in its state. If not, we cannot tell that one is unmarked.
    pub(super) marks_show: bool,
    /// Whether it left a trial move unmarked.
    pub(super) unmarked: bool,
}

/// A departure from the assignment that is tolerated.
#[derive(Clone, Debug)]
pub struct Slip {
    /// `case`, `load` or `unmarked`.
    pub kind: &'static str,
    pub diagnostic: Diagnostic,
    /// What it counts as under `--strict`.
    pub(super) reason: Reason,
}

/// What a program printed, for the class vote.
pub struct Showcase {
    pub greeting: String,
    /// Its picture of one position, the same for all.
    pub board: String,
}

impl Competitor {
    pub fn program(&self) -> Option<&Program> {
        if let Kind::Program(program) = &self.kind { Some(program) } else { None }
    }

    pub(super) fn slips(&self, unmarked_in_play: bool) -> Vec<Slip> {
        let Some(program) = self.program() else { return Vec::new() };
        let unmarked = (program.unmarked || unmarked_in_play).then(|| program.unmarked_slip());
        program.slips.iter().cloned().chain(unmarked).collect()
    }

    pub(super) fn seat<'a>(&'a self, settings: &'a Settings, seed: u64, pool: &'a Pool) -> Box<dyn Seat + 'a> {
        match &self.kind {
            Kind::Program(program) => Box::new(ProgramSeat::new(program, settings, seed, pool)),
            Kind::BuiltIn(built_in) => Box::new(BuiltInSeat::new(built_in.player(), seed)),
            Kind::Human => Box::new(HumanSeat::new(settings.game)),
        }
    }
}

impl Program {
    pub(super) fn unmarked_slip(&self) -> Slip {
        let message = format!("{} does not mark its move with {}", self.make_move, self.mark_move);
        Slip::in_function("unmarked", Reason::Illegal, &self.entrant, &self.make_move, message)
    }
}

impl Slip {
    pub(super) fn in_function(kind: &'static str, reason: Reason, entrant: &Entrant, name: &str, says: String) -> Slip {
        let location = entrant.location_of(name).map(Box::new);
        Slip { kind, reason, diagnostic: Diagnostic { location, ..Diagnostic::new(says) } }
    }
}
