//! What a program prints for the class vote on the best greeting and the best-looking board.

use std::io;

use crate::board::{Board, Cell, Game};
use crate::entrant::{Entrant, Session, WireValue};
use crate::terminal::clipped;

/// The most characters of a greeting or a picture.
const LENGTH_LIMIT: usize = 20_000;

/// Openings, by cell number, that were chosen to look good.
const CHOSEN_OPENINGS: [(Game, [i64; 7]); 2] =
    [(Game::QUBIC, [1, 22, 4, 43, 64, 27, 49]), (Game::CONNECT_FOUR, [4, 3, 11, 5, 10, 18, 12])];

#[derive(Clone)]
pub struct Showcase {
    pub greeting: String,
    /// Its picture of one position, the same for all.
    pub board: String,
}

/// CPU time for a call that no game depends on.
pub fn trial_seconds(entrant: &Entrant) -> f64 {
    entrant.launcher().move_seconds().min(5.0)
}

/// A few moves that put both markers on several rows, columns and planes, and win nothing.
pub fn sample_opening(game: Game) -> Vec<Cell> {
    if let Some((_, numbers)) = CHOSEN_OPENINGS.iter().find(|(chosen_for, _)| *chosen_for == game) {
        return numbers.iter().filter_map(|&number| game.cell(number)).collect();
    }
    let mut board = Board::new(game);
    for turn in 0..(game.cell_count() / 2).min(7) {
        let harmless =
            Vec::from_iter(board.legal_moves().filter(|&cell| board.line_completed_by(board.turn(), cell).is_none()));
        // Steps of three sevenths spread the moves over the board.
        harmless.get(harmless.len() * (3 * turn % 7) / 7).and_then(|&cell| board.play(cell).ok());
    }
    board.moves().into()
}

/// Calls the program's functions, which have these names.
pub fn make(
    session: &mut Session,
    game: Game,
    start_game: &str,
    mark_move: &str,
    show_game: Option<&str>,
) -> io::Result<Showcase> {
    session.reset(0)?;
    let mut printed = |function: &str, arguments: &[_]| {
        let reply = session.call_within(trial_seconds(session.entrant()), function, arguments)?;
        let output = clipped(&reply.output, LENGTH_LIMIT);
        io::Result::Ok(reply.result.map(|_| output.clone()).map_err(|fault| {
            format!("{output}\n[{function} failed: {}]", fault.diagnostic.message).trim_start().to_owned()
        }))
    };
    let greeting = printed(start_game, &[])?.unwrap_or_else(|failure| failure);
    for cell in sample_opening(game) {
        if let Err(board) = printed(mark_move, &[WireValue::move_to(game, cell)])? {
            return Ok(Showcase { greeting, board });
        }
    }
    let board = match show_game {
        Some(show_game) => printed(show_game, &[])?.unwrap_or_else(|failure| failure),
        None => "[no ShowGame]".into(),
    };
    Ok(Showcase { greeting, board })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_opening_is_an_unfinished_game_with_both_markers() {
        for name in ["qubic", "connect4", "2x3,line=3", "3x3", "3x2,line=3,gravity", "3x3x3,gravity", "30x30,line=3"] {
            let game = name.parse().unwrap();
            let board = Board::from_moves(game, sample_opening(game)).unwrap();
            assert!(board.moves().len() >= 3 && board.outcome().is_none(), "{name}");
        }
    }
}
