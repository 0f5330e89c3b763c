//! A person who types moves in a match.

use std::io::{self, Write};
use std::time::Instant;

use super::games::read_line;
use crate::board::{Board, Cell};
use crate::players::advice::ANALYSIS_BUDGET;
use crate::players::person::{Response, instructions, respond};
use crate::tournament::{MoveStats, Reason, Seat, SeatError};

const MAX_LINE_BYTES: usize = 1_000;

#[derive(Default)]
struct HumanSeat {
    tally: MoveStats,
    /// How many moves there were at its first turn. None of those is its own.
    first_turn: Option<usize>,
}

pub fn seat() -> Box<dyn Seat> {
    Box::new(HumanSeat::default())
}

impl Seat for HumanSeat {
    fn make_move(&mut self, board: &Board) -> Result<Cell, SeatError> {
        let start = Instant::now();
        if self.first_turn.is_none() {
            self.first_turn = Some(board.moves().len());
            writeln!(io::stderr(), "{}", instructions(board.game()))?;
        }
        loop {
            write!(io::stderr(), "Your move as {}: ", board.turn())?;
            let response = match read_line(MAX_LINE_BYTES)? {
                // The same position gets the same hint.
                Some(line) => respond(board, board.turn(), &line.text, ANALYSIS_BUDGET, || 0),
                None => Response::Quit,
            };
            match response {
                Response::Play(cell) => {
                    self.tally.add_move(start.elapsed().as_secs_f64());
                    return Ok(cell);
                }
                Response::Undo if self.first_turn == Some(board.moves().len()) => {
                    writeln!(io::stderr(), "The opening cannot be undone.")?;
                }
                Response::Undo => return Err(SeatError::Undo),
                Response::Quit => return Err(SeatError::forfeit(Reason::Exit, "resigned")),
                Response::Show(analysis) => {
                    writeln!(io::stderr(), "{}\n{}", board.marked_drawing(|cell| analysis.sign(cell)), analysis.text)?;
                }
                Response::Say(text) => writeln!(io::stderr(), "{text}")?,
            }
        }
    }

    fn is_person(&self) -> bool {
        true
    }

    fn tally(&self) -> MoveStats {
        self.tally
    }
}
