//! The engine through its public interface and its commands.

mod commands;
mod openings;
mod play;
mod review;
mod values;

use assert_cmd::Command;
use qubic::board::{Board, Game};

fn qubic(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.args(arguments);
    command
}

/// The game that these cell numbers spell.
fn game(moves: &str) -> Board {
    let cells = moves.split_whitespace().map(|number| Game::QUBIC.cell(number.parse().unwrap()).unwrap());
    Board::from_moves(Game::QUBIC, cells).unwrap()
}

/// Games with their values as an independent solver found them, or `unknown`.
fn recorded_values() -> impl Iterator<Item = (Board, &'static str)> {
    let rows = include_str!("positions.tsv").lines().map(|row| row.split_once('\t').unwrap());
    rows.map(|(moves, value)| (game(moves), value))
}
