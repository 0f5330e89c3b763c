//! Shows a game as it goes.

use std::io::{self, Write};

use super::Record;
use super::seat::Seats;
use crate::board::{Board, Game, Move, Spacing};
use crate::terminal::{colours_only, printable};

/// Where a game is shown.
pub trait Screen: Write {
    /// Gives the audience time to take in a move.
    fn pause(&mut self) -> io::Result<()>;
}

pub struct Watch<'a> {
    out: &'a mut dyn Screen,
    names: [String; 2],
}

impl<'a> Watch<'a> {
    pub fn new(out: &'a mut dyn Screen, names: [&str; 2]) -> Watch<'a> {
        Watch { out, names: names.map(printable) }
    }

    pub fn begins(&mut self, number: usize, opening: &Board) -> io::Result<()> {
        writeln!(self.out, "Game {number}: {} starts against {}", self.names[0], self.names[1])?;
        for (&cell, number) in opening.moves().iter().zip(1..) {
            writeln!(self.out, "{number}. The opening has {}", Move::to(opening.game(), cell))?;
        }
        Ok(())
    }

    /// Passes on what the two sides have printed.
    fn relay(&mut self, seats: &mut Seats) -> io::Result<()> {
        for seat in seats {
            let output = colours_only(&seat.take_output());
            if !output.is_empty() {
                writeln!(self.out, "{}", output.trim_end_matches('\n'))?;
            }
        }
        self.out.flush()
    }

    /// Passes on what was printed. A person who plays gets our own drawing too, with its marks.
    pub fn position(&mut self, board: &Board, seats: &mut Seats) -> io::Result<()> {
        self.relay(seats)?;
        if has_person(seats) {
            writeln!(self.out, "{}", board.marked_drawing(|_| None))?;
        }
        self.out.flush()
    }

    /// Shows the last move as the mover draws it, or failing that as the other side or we do.
    pub fn moved(&mut self, board: &Board, mover: usize, seats: &mut Seats) -> io::Result<()> {
        if let Some(&cell) = board.moves().last() {
            writeln!(
                self.out,
                "\n{}. {} plays {}",
                board.moves().len(),
                self.names[mover],
                Move::to(board.game(), cell)
            )?;
        }
        self.relay(seats)?;
        let shown = seats[mover].show()? || has_person(seats) || seats[1 - mover].show()?;
        self.position(board, seats)?;
        if !shown {
            writeln!(self.out, "{}", board.drawing(Spacing::Narrow))?;
        }
        self.out.flush()?;
        if board.outcome().is_some() { Ok(()) } else { self.out.pause() }
    }

    pub fn ended(&mut self, record: &Record, game: Game, seats: &mut Seats) -> io::Result<()> {
        self.relay(seats)?;
        writeln!(self.out, "\n{}\n", record.verdict(game, self.names.each_ref().map(String::as_str)))?;
        self.out.flush()?;
        self.out.pause()
    }
}

fn has_person(seats: &Seats) -> bool {
    seats.iter().any(|seat| seat.is_person())
}
