//! One side of a game, as the referee sees it.

use std::io;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use web_time::Instant;

use super::record::MoveStats;
use super::{Forfeit, Reason};
use crate::board::{Board, Cell};
use crate::entrant::WorkerFailure;
use crate::players::Strategy;

/// Why a side cannot go on.
pub enum SeatError {
    Forfeit(Reason, Box<Forfeit>),
    /// Trouble of ours, for which nobody loses.
    Io(io::Error),
    /// A person takes back their last move and the reply to it.
    Undo,
}

impl SeatError {
    pub fn forfeit(reason: Reason, message: &str) -> SeatError {
        SeatError::Forfeit(reason, Box::new(Forfeit::saying(message)))
    }
}

impl From<io::Error> for SeatError {
    fn from(error: io::Error) -> SeatError {
        match WorkerFailure::explain(&error) {
            // One program must not hold up the whole tournament.
            Some(diagnostic) => {
                SeatError::Forfeit(Reason::Error, Box::new(Forfeit { diagnostic, ..Forfeit::saying("") }))
            }
            None => SeatError::Io(error),
        }
    }
}

/// The two sides of a game, the one who starts first.
pub type Seats<'a> = [Box<dyn Seat + 'a>; 2];

pub trait Seat {
    fn start(&mut self) -> Result<(), SeatError> {
        Ok(())
    }

    /// A legal move in a game that is not over.
    fn make_move(&mut self, board: &Board) -> Result<Cell, SeatError>;

    /// Tells it of a move that has been played, by this side or by the other.
    fn notify(&mut self, _cell: Cell) -> Result<(), SeatError> {
        Ok(())
    }

    /// Prints its own picture of the game, if it can, and says whether it did.
    fn show(&mut self) -> io::Result<bool> {
        Ok(false)
    }

    fn is_person(&self) -> bool {
        false
    }

    /// What it has printed since this was last called.
    fn take_output(&mut self) -> String {
        String::new()
    }

    fn tally(&self) -> MoveStats;
}

pub struct StrategySeat {
    strategy: Strategy,
    rng: Xoshiro256PlusPlus,
    tally: MoveStats,
}

impl StrategySeat {
    pub fn new(strategy: Strategy, seed: u64) -> StrategySeat {
        StrategySeat { strategy, rng: Xoshiro256PlusPlus::seed_from_u64(seed), tally: MoveStats::default() }
    }
}

impl Seat for StrategySeat {
    fn make_move(&mut self, board: &Board) -> Result<Cell, SeatError> {
        let start = Instant::now();
        let cell = self.strategy.choose(board, &mut self.rng);
        self.tally.add_move(start.elapsed().as_secs_f64());
        cell.ok_or_else(|| SeatError::forfeit(Reason::Error, "it does not know this game"))
    }

    fn tally(&self) -> MoveStats {
        self.tally
    }
}
