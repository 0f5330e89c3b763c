//! A person who types moves in a match.

use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use crate::board::{Board, Cell};
use crate::players::advice::PATIENT;
use crate::players::person::{Response, Turn, instructions};
use crate::tournament::{Reason, Seat, Stop, Tally};

const LINE_LIMIT: u64 = 1_000;

#[derive(Default)]
struct HumanSeat {
    tally: Tally,
    is_instructed: bool,
}

pub fn seat() -> Box<dyn Seat> {
    Box::new(HumanSeat::default())
}

impl Seat for HumanSeat {
    fn make_move(&mut self, board: &Board) -> Result<Cell, Stop> {
        let (start, turn) = (Instant::now(), Turn { board, marker: board.turn() });
        if !std::mem::replace(&mut self.is_instructed, true) {
            writeln!(io::stderr(), "{}", instructions(board.game()))?;
        }
        loop {
            // The same position gets the same hint.
            match ask(board)?.map_or(Response::Quit, |line| turn.respond(&line, PATIENT, || 0)) {
                Response::Play(cell) => {
                    self.tally.add_move(start.elapsed().as_secs_f64());
                    return Ok(cell);
                }
                Response::Undo => return Err(Stop::Undo),
                Response::Quit => return Err(Stop::forfeit(Reason::Exit, "resigned")),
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

    fn tally(&self) -> Tally {
        self.tally
    }
}

/// The next line, or `None` at the end of the input. Of a long line, only the start is kept.
fn ask(board: &Board) -> io::Result<Option<String>> {
    write!(io::stderr(), "Your move as {}: ", board.turn())?;
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line)?;
    if length as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).into()))
}
