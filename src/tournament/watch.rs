//! Shows a game as it goes.

use std::io::{self, Write};

use super::Record;
use super::referee::Seats;
use crate::board::{Coordinates, Position};
use crate::entrant::Game;
use crate::terminal::{colours_only, printable};

pub struct Watch<'a> {
    out: &'a mut dyn Write,
    names: [String; 2],
}

impl<'a> Watch<'a> {
    pub fn new(out: &'a mut dyn Write) -> Watch<'a> {
        Watch { out, names: Default::default() }
    }

    pub fn between(self, names: [&str; 2]) -> Watch<'a> {
        Watch { names: names.map(printable), ..self }
    }

    pub fn begins(&mut self, number: usize) -> io::Result<()> {
        writeln!(self.out, "Game {number}: {} starts against {}", self.names[0], self.names[1])
    }

    /// Passes on what the two sides have printed.
    pub fn relay(&mut self, seats: &mut Seats) -> io::Result<()> {
        for seat in seats {
            let output = colours_only(&seat.take_output());
            if !output.is_empty() {
                writeln!(self.out, "{}", output.trim_end_matches('\n'))?;
            }
        }
        self.out.flush()
    }

    /// Shows the last move as the mover draws it, or failing that as the other side or we do.
    pub fn moved(&mut self, game: Game, position: &Position, mover: usize, seats: &mut Seats) -> io::Result<()> {
        if let Some(&cell) = position.moves().last() {
            writeln!(self.out, "\n{}. {} plays {}", position.moves().len(), self.names[mover], game.move_to(cell))?;
        }
        self.relay(seats)?;
        let shown = seats[mover].show()? || seats[1 - mover].show()?;
        self.relay(seats)?;
        if !shown {
            self.out.write_all(drawing(position).as_bytes())?;
        }
        self.out.flush()
    }

    pub fn ended(&mut self, record: &Record, seats: &mut Seats) -> io::Result<()> {
        self.relay(seats)?;
        writeln!(self.out, "\n{}\n", record.verdict(self.names.each_ref().map(String::as_str)))
    }
}

/// The planes side by side, with row 1 at the bottom.
fn drawing(position: &Position) -> String {
    let shape = position.shape();
    let across = |label: &str, text: &dyn Fn(i64, i64) -> String| {
        let plane = |plane| (1..=shape.columns() as i64).map(|column| text(column, plane) + " ").collect::<String>();
        let planes: Vec<String> = (1..=shape.planes() as i64).map(plane).collect();
        format!("{label:>6}  {}\n", planes.join("  ").trim_end())
    };
    let marker = |at| shape.cell_at(at).and_then(|cell| position.marker(cell)).map_or(".".into(), |it| it.to_string());
    let row = |row| across(&format!("row {row}"), &|column, plane| marker(Coordinates { row, column, plane }));
    let titles: String = (1..=shape.planes()).map(|plane| format!("   plane {plane}")).collect();
    let heading = if shape.planes() > 1 { format!("     {titles}\n") } else { String::new() };
    let rows: String = (1..=shape.rows() as i64).rev().map(row).collect();
    heading + &rows + &across("column", &|column, _| column.to_string())
}
