//! One game, on a board of the referee's own.

use std::io;

use super::schedule::Fixture;
use super::seat::{Seats, Stop};
use super::watch::Watch;
use super::{Reason, Record, Tally};
use crate::board::{Board, Game, Outcome, Side};

pub fn referee(fixture: &Fixture, game: Game, seats: &mut Seats, mut watch: Option<Watch>) -> io::Result<Record> {
    let mut board = Board::new(game);
    let (winning_side, reason, forfeit) = match play(&mut board, seats, &mut watch, fixture.number) {
        Ok(Outcome::Win { side, .. }) => (Some(index_of(side)), Reason::Line, None),
        Ok(Outcome::Draw) => (None, Reason::Full, None),
        Err((side, Stop::Forfeit(reason, forfeit))) => (Some(1 - side), reason, Some(*forfeit)),
        Err((_, Stop::Io(error))) => return Err(error),
        Err((_, Stop::Undo)) => unreachable!("play goes on after an undo"),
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
            .map(|seat| Tally { moves: seat.tally().moves.min(game.cell_count()), ..seat.tally() }),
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
    watch.as_mut().map_or(Ok(()), |watch| watch.position(board, seats)).map_err(ours)?;
    loop {
        let mover = index_of(board.turn());
        let cell = match seats[mover].make_move(board) {
            Err(Stop::Undo) => {
                undo_round(board, seats)?;
                watch.as_mut().map_or(Ok(()), |watch| watch.position(board, seats)).map_err(ours)?;
                continue;
            }
            moved => moved.map_err(blame(mover))?,
        };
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

/// Takes back a move of each side. A program has no way to do that, so it starts again and is told the other moves.
fn undo_round(board: &mut Board, seats: &mut Seats) -> Result<(), (usize, Stop)> {
    board.undo();
    board.undo();
    for (side, seat) in seats.iter_mut().enumerate() {
        let told = seat.start().and_then(|()| board.moves().iter().try_for_each(|&cell| seat.notify(cell)));
        told.map_err(|stop| (side, stop))?;
        seat.take_output();
    }
    Ok(())
}

fn index_of(side: Side) -> usize {
    usize::from(side == Side::O)
}
