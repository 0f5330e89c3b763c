//! The random moves that a pair of games starts from.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::board::{Board, Cell, Game};
use crate::players::tactics::lines_lacking;

/// A board gets this many tries at an opening, divided by its number of cells, since a large one takes longer.
const TRIAL_CELLS: usize = 4_000;

/// The most moves, up to `length`, that an opening is found to have. It depends on no seed.
pub fn longest_opening(game: Game, length: usize) -> usize {
    let mut longest = 0;
    for seed in 0..TRIAL_CELLS / game.cell_count() {
        longest = longest.max(walk(game, length, Xoshiro256PlusPlus::seed_from_u64(seed as u64), 0).moves().len());
        if longest == length {
            break;
        }
    }
    longest
}

/// The opening of the pair of games with this index. Its `length` must be one that [`longest_opening`] reaches.
pub fn opening(game: Game, length: usize, seed: u64, pair: usize) -> Board {
    let mut tries = Xoshiro256PlusPlus::seed_from_u64(seed);
    loop {
        let board = walk(game, length, Xoshiro256PlusPlus::from_rng(&mut tries), pair);
        if board.moves().len() == length {
            return board;
        }
    }
}

/// Random moves that make no threat and leave a move to play. It stops early if there are none.
///
/// `pair` is read as a number with a digit for each move, so that pairs differ for as long as the board allows.
fn walk(game: Game, length: usize, mut rng: Xoshiro256PlusPlus, mut pair: usize) -> Board {
    let mut board = Board::new(game);
    for _ in 0..length.min(game.cell_count() - 1) {
        let mut cells: Vec<Cell> = board.legal_moves().collect();
        let choices = cells.len();
        cells.shuffle(&mut rng);
        cells.rotate_left(pair % choices);
        pair /= choices;
        // Where markers drop, this also keeps out a threat that cannot be played yet.
        let is_quiet = |&cell: &Cell| lines_lacking(&board, board.turn(), cell, 2).next().is_none();
        let Some(cell) = cells.into_iter().find(is_quiet) else { break };
        board = board.after(cell);
        // Openings that have parted must not go on alike.
        rng = Xoshiro256PlusPlus::seed_from_u64(rng.next_u64() ^ cell.number() as u64);
    }
    board
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_line_of_an_opening_lacks_just_one_marker() {
        for name in ["qubic", "connect4", "3x3", "2x3,line=3", "3x3x3,gravity", "3x3,gravity", "9x9,line=3"] {
            let game: Game = name.parse().unwrap();
            let longest = longest_opening(game, usize::MAX);
            assert!((4..game.cell_count()).contains(&longest), "{name}: {longest}");
            for (pair, length) in (0..=longest).enumerate() {
                let board = opening(game, length, 7, pair);
                assert_eq!((board.moves().len(), board.outcome()), (length, None));
                for line in game.lines().all() {
                    let markers: Vec<_> = line.iter().filter_map(|&cell| board.marker(cell)).collect();
                    assert!(markers.len() + 1 < line.len() || markers.iter().any(|&side| side != markers[0]), "{name}");
                }
            }
        }
    }

    #[test]
    fn no_opening_comes_twice_before_all_have_come() {
        for (name, length, all) in [("connect4", 1, 7), ("connect4", 2, 49), ("3x3", 2, 72)] {
            let moves = |pair| opening(name.parse().unwrap(), length, 3, pair).moves().to_vec();
            assert_eq!((0..all).map(moves).collect::<HashSet<_>>().len(), all, "{name}");
        }
    }
}
