//! The engine through its public interface and its commands.

mod commands;
mod openings;
mod play;
mod review;
mod values;

use assert_cmd::Command;
use qubic::board::{Position, Shape};

fn qubic(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.args(arguments);
    command
}

/// The game that these cell numbers spell.
fn game(moves: &str) -> Position {
    let cells = moves.split_whitespace().map(|number| Shape::Cube.cell(number.parse().unwrap()).unwrap());
    Position::from_moves(Shape::Cube, cells).unwrap()
}

/// Games with their values as an independent solver found them, or `unknown`.
fn recorded_values() -> impl Iterator<Item = (Position, &'static str)> {
    let rows = include_str!("positions.tsv").lines().map(|row| row.split_once('\t').unwrap());
    rows.map(|(moves, value)| (game(moves), value))
}
