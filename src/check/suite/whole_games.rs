//! Games as casual players play them, and the tense positions that those come to.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::positions::harmless_moves;
use super::sampling::{SuiteRng, whole_game_count};
use crate::board::{Board, Cell, Game};

/// How many positions are kept with the same numbers of wins and threats, and the same side to move.
const POSITIONS_PER_KIND: usize = 2;

/// How a casual player chooses.
#[derive(Clone, Copy)]
pub enum Style {
    Random,
    /// Wins if it can, and else blocks. Its games end in forks.
    Blocking,
    /// Seldom takes a win and never blocks, so the board fills up with threats.
    Stalling,
}

impl Style {
    /// `None` once the game is over.
    pub fn choose(self, board: &Board, rng: &mut SuiteRng) -> Option<Cell> {
        let preferred = match self {
            Style::Blocking => board.winning_moves(board.turn()).chain(board.winning_moves(!board.turn())).next(),
            Style::Stalling if rng.random_ratio(7, 8) => harmless_moves(board).choose(rng),
            Style::Random | Style::Stalling => None,
        };
        preferred.or_else(|| board.legal_moves().choose(rng))
    }
}

pub fn in_each_style(game: Game, rng: &mut SuiteRng) -> Vec<Board> {
    let play = |style: Style| {
        let mut board = Board::new(game);
        while let Some(cell) = style.choose(&board, rng) {
            board.play(cell).expect("the move is legal");
        }
        board
    };
    let styles = [Style::Random, Style::Blocking, Style::Stalling].into_iter().cycle();
    styles.take(whole_game_count(game)).map(play).collect()
}

/// Positions with two threats, two wins, a win and a threat, and more of each. One of every kind comes first.
pub fn multi_threat_positions(game: Game, rng: &mut SuiteRng) -> Vec<Board> {
    let mut kinds: BTreeMap<_, Vec<Board>> = BTreeMap::new();
    for _ in 0..2 * whole_game_count(game) {
        let (mut board, mut seen) = (Board::new(game), Vec::new());
        while let Some(cell) = harmless_moves(&board).choose(rng) {
            board.play(cell).expect("a harmless move is legal");
            let [wins, threats] = [board.turn(), !board.turn()].map(|side| board.winning_moves(side).count());
            let kind = (wins.min(2), threats.min(3), board.moves().len() % 2);
            if wins + threats > 6 {
                break;
            } else if wins + threats > 1 && !seen.contains(&kind) {
                seen.push(kind);
                kinds.entry(kind).or_default().push(board.clone());
            }
        }
    }
    (0..POSITIONS_PER_KIND).flat_map(|nth| kinds.values().filter_map(move |found| found.get(nth))).cloned().collect()
}
