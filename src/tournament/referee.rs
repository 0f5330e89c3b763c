//! One game, on a board of the referee's own.

use std::io;

use super::schedule::Fixture;
use super::seat::{Seat, Stop};
use super::watch::Watch;
use super::{Reason, Record};
use crate::board::{Outcome, Position, Side};
use crate::entrant::Game;

pub type Seats<'a> = [Box<dyn Seat + 'a>; 2];

pub fn referee(fixture: &Fixture, game: Game, seats: &mut Seats, mut watch: Option<Watch>) -> io::Result<Record> {
    let mut position = Position::new(game.shape());
    let (winning_side, reason, forfeit) = match play(&mut position, seats, &mut watch, game, fixture.number) {
        Ok(Outcome::Win { side, .. }) => (Some(index_of(side)), Reason::Line, None),
        Ok(Outcome::Draw) => (None, Reason::Full, None),
        Err((side, Stop::Forfeit(reason, forfeit))) => (Some(1 - side), reason, Some(*forfeit)),
        Err((_, Stop::Io(error))) => return Err(error),
    };
    let record = Record {
        number: fixture.number,
        players: fixture.players,
        cells: position.moves().iter().map(|cell| cell.number()).collect(),
        winning_side,
        reason,
        forfeit,
        tallies: seats.each_ref().map(|seat| seat.tally()),
        thrown_away: None,
    };
    watch.map_or(Ok(()), |mut watch| watch.ended(&record, seats))?;
    Ok(record)
}

/// Plays to the end, or until a side has to stop.
fn play(
    position: &mut Position,
    seats: &mut Seats,
    watch: &mut Option<Watch>,
    game: Game,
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
        let mover = index_of(position.turn());
        let cell = seats[mover].make_move(position).map_err(blame(mover))?;
        position.play(cell).map_err(|illegal| (mover, Stop::forfeit(Reason::Illegal, &illegal.to_string())))?;
        let heard = [mover, 1 - mover].into_iter().try_for_each(|side| seats[side].hear(cell).map_err(blame(side)));
        watch.as_mut().map_or(Ok(()), |watch| watch.moved(game, position, mover, seats)).map_err(ours)?;
        match position.outcome() {
            // The game was over before anyone heard of its last move.
            Some(outcome) => return Ok(outcome),
            None => heard?,
        }
    }
}

fn index_of(side: Side) -> usize {
    usize::from(side == Side::O)
}
