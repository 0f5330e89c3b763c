//! A person who types moves.

use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use super::Reason;
use super::record::Tally;
use super::seat::{Seat, Stop};
use crate::board::{Cell, Position};
use crate::entrant::{Game, Value};
use crate::terminal::printable;

const LINE_LIMIT: u64 = 1_000;

pub struct HumanSeat {
    game: Game,
    tally: Tally,
}

impl HumanSeat {
    pub fn new(game: Game) -> HumanSeat {
        HumanSeat { game, tally: Tally::default() }
    }

    /// The next line, or `None` at the end of the input.
    fn ask(&self, position: &Position) -> io::Result<Option<String>> {
        let wanted = if self.game == Game::Qubic { "row column plane" } else { "column" };
        write!(io::stderr(), "Your move as {} ({wanted}, or resign): ", position.turn())?;
        let mut line = Vec::new();
        let length = io::stdin().lock().take(LINE_LIMIT).read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).trim().into()))
    }
}

impl Seat for HumanSeat {
    fn make_move(&mut self, position: &Position) -> Result<Cell, Stop> {
        let start = Instant::now();
        while let Some(line) = self.ask(position)?.filter(|line| !["resign", "quit"].contains(&line.as_str())) {
            match self.game.cell_of(position, &typed_move(&line)) {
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

/// Takes `2 3 1`, `2,3,1` and `'(2 3 1)` alike.
fn typed_move(line: &str) -> Value {
    let words = line.split([' ', '\t', ',', '\'', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    match words.map(|word| word.parse().map(Value::Integer)).collect::<Result<Vec<_>, _>>() {
        Ok(mut numbers) if numbers.len() == 1 => numbers.remove(0),
        Ok(numbers) => Value::List(numbers),
        Err(_) => Value::String(line.into()),
    }
}
