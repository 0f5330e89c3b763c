//! One game, on a board of the referee's own.

use std::io;

use super::schedule::Fixture;
use super::seat::{SeatError, Seats};
use super::watch::Watch;
use super::{MoveStats, Reason, Record};
use crate::board::{Board, Outcome};

/// The board holds the opening, if there is one.
pub fn referee(fixture: &Fixture, mut board: Board, seats: &mut Seats, mut watch: Option<Watch>) -> io::Result<Record> {
    let game = board.game();
    let (winning_side, reason, forfeit) = match play(&mut board, seats, &mut watch, fixture.number) {
        Ok(Outcome::Win { side, .. }) => (Some(side.index()), Reason::Line, None),
        Ok(Outcome::Draw) => (None, Reason::Full, None),
        Err(Halt(side, SeatError::Forfeit(reason, forfeit))) => (Some(1 - side), reason, Some(*forfeit)),
        Err(Halt(_, SeatError::Io(error))) => return Err(error),
        Err(Halt(_, SeatError::Undo)) => unreachable!("play goes on after an undo"),
    };
    let record = Record {
        number: fixture.number,
        players: fixture.players,
        cells: board.moves().iter().map(|cell| cell.number()).collect(),
        winning_side,
        reason,
        forfeit,
        // Moves that were taken back count too, and a journal allows no more than there are cells.
        tallies: seats
            .each_ref()
            .map(|seat| MoveStats { moves: seat.tally().moves.min(game.cell_count()), ..seat.tally() }),
        thrown_away: None,
        review: None,
    };
    if let Some(watch) = &mut watch {
        watch.ended(&record, game, seats)?;
    }
    Ok(record)
}

/// The side that cannot go on, and why.
struct Halt(usize, SeatError);

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt(0, SeatError::Io(error))
    }
}

/// Plays to the end, or until a side has to stop.
fn play(board: &mut Board, seats: &mut Seats, watch: &mut Option<Watch>, number: usize) -> Result<Outcome, Halt> {
    if let Some(watch) = watch {
        watch.begins(number, board)?;
    }
    start(board, seats, watch, false)?;
    loop {
        let mover = board.turn().index();
        let cell = match seats[mover].make_move(board) {
            Ok(cell) => cell,
            Err(SeatError::Undo) => {
                board.undo();
                board.undo();
                start(board, seats, watch, true)?;
                continue;
            }
            Err(stop) => return Err(Halt(mover, stop)),
        };
        board.play(cell).map_err(|illegal| Halt(mover, SeatError::forfeit(Reason::Illegal, &illegal.to_string())))?;
        let mut notify = |side: usize| seats[side].notify(cell).map_err(|stop| Halt(side, stop));
        let notified = notify(mover).and_then(|()| notify(1 - mover));
        if let Some(watch) = watch {
            watch.moved(board, mover, seats)?;
        }
        match board.outcome() {
            // A fault in marking the last move comes after the end of the game, and forfeits nothing.
            Some(outcome) => return Ok(outcome),
            None => notified?,
        }
    }
}

/// Starts both sides and tells them the moves so far. A program has no other way to take a move back.
fn start(board: &Board, seats: &mut Seats, watch: &mut Option<Watch>, is_repeat: bool) -> Result<(), Halt> {
    for (side, seat) in seats.iter_mut().enumerate() {
        seat.start().map_err(|stop| Halt(side, stop))?;
        for &cell in board.moves() {
            seat.notify(cell).map_err(|stop| Halt(side, stop))?;
        }
        if is_repeat {
            seat.take_output();
        }
    }
    if let Some(watch) = watch {
        watch.position(board, seats)?;
    }
    Ok(())
}
