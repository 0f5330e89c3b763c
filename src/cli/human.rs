//! A person who types moves in a match.

use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use crate::board::{Board, Cell, Move};
use crate::entrant::WireValue;
use crate::terminal::printable;
use crate::tournament::{Reason, Seat, Stop, Tally};

const LINE_LIMIT: u64 = 1_000;

#[derive(Default)]
struct HumanSeat {
    tally: Tally,
}

pub fn seat() -> Box<dyn Seat> {
    Box::new(HumanSeat::default())
}

impl Seat for HumanSeat {
    fn make_move(&mut self, board: &Board) -> Result<Cell, Stop> {
        let start = Instant::now();
        while let Some(line) = ask(board)?.filter(|line| !["resign", "quit"].contains(&line.as_str())) {
            match Move::typed(&line).map_or(WireValue::String(line), WireValue::from).cell_on(board) {
                Ok(cell) => {
                    self.tally.add_move(start.elapsed().as_secs_f64());
                    return Ok(cell);
                }
                Err(refusal) => writeln!(io::stderr(), "{}.", printable(&refusal))?,
            }
        }
        Err(Stop::forfeit(Reason::Exit, "resigned"))
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}

/// The next line, or `None` at the end of the input.
fn ask(board: &Board) -> io::Result<Option<String>> {
    let wanted = board.game().notation().parts().join(" ");
    write!(io::stderr(), "Your move as {} ({wanted}, or resign): ", board.turn())?;
    let mut line = Vec::new();
    let length = io::stdin().lock().take(LINE_LIMIT).read_until(b'\n', &mut line)?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).trim().into()))
}
