//! One game, on a board of the referee's own.

use std::io;

use super::schedule::Fixture;
use super::seat::{Seats, Stop};
use super::watch::Watch;
use super::{Reason, Record};
use crate::board::{Board, Game, Outcome, Side};

pub fn referee(fixture: &Fixture, game: Game, seats: &mut Seats, mut watch: Option<Watch>) -> io::Result<Record> {
    let mut board = Board::new(game);
    let (winning_side, reason, forfeit) = match play(&mut board, seats, &mut watch, fixture.number) {
        Ok(Outcome::Win { side, .. }) => (Some(index_of(side)), Reason::Line, None),
        Ok(Outcome::Draw) => (None, Reason::Full, None),
        Err((side, Stop::Forfeit(reason, forfeit))) => (Some(1 - side), reason, Some(*forfeit)),
        Err((_, Stop::Io(error))) => return Err(error),
    };
    let record = Record {
        number: fixture.number,
        players: fixture.players,
        cells: board.moves().iter().map(|cell| cell.number()).collect(),
        winning_side,
        reason,
        forfeit,
        tallies: seats.each_ref().map(|seat| seat.tally()),
        thrown_away: None,
        review: None,
    };
    watch.map_or(Ok(()), |mut watch| watch.ended(&record, game, seats))?;
    Ok(record)
}

/// Plays to the end, or until a side has to stop.
fn play(
    board: &mut Board,
    seats: &mut Seats,
    watch: &mut Option<Watch>,
    number: usize,
) -> Result<Outcome, (usize, Stop)> {
    let blame = |side: usize| move |stop: Stop| (side, stop);
    let ours = |error: io::Error| (0, Stop::Io(error));
    watch.as_mut().map_or(Ok(()), |watch| watch.begins(number)).map_err(ours)?;
    for (side, seat) in seats.iter_mut().enumerate() {
        seat.start().map_err(blame(side))?;
    }
    watch.as_mut().map_or(Ok(()), |watch| watch.relay(seats)).map_err(ours)?;
    loop {
        let mover = index_of(board.turn());
        let cell = seats[mover].make_move(board).map_err(blame(mover))?;
        board.play(cell).map_err(|illegal| (mover, Stop::forfeit(Reason::Illegal, &illegal.to_string())))?;
        let notified =
            [mover, 1 - mover].into_iter().try_for_each(|side| seats[side].notify(cell).map_err(blame(side)));
        watch.as_mut().map_or(Ok(()), |watch| watch.moved(board, mover, seats)).map_err(ours)?;
        match board.outcome() {
            // A fault in marking the last move comes after the end of the game, and forfeits nothing.
            Some(outcome) => return Ok(outcome),
            None => notified?,
        }
    }
}

fn index_of(side: Side) -> usize {
    usize::from(side == Side::O)
}
