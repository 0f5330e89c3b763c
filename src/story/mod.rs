//! The story of a game: who was winning when, where it turned, and what each side missed.
//!
//! A [`Review`] is what searching found, and is small enough to store. A [`Story`] adds what needs no search, and puts
//! it into words. The same moves and the same work give the same story on every machine.

mod misses;
mod review;
mod wording;

use serde::Serialize;

pub use misses::{Miss, MissKind};
pub use review::{ForcedWin, Review, Winner};

use crate::board::{Board, Game, Move};
use crate::engine::TurningPoint;

/// Moves are counted from 0, and cells by their numbers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Story {
    /// How many moves came from an opening. Nobody is blamed for those.
    pub opening: usize,
    /// Who wins with best play, if that is known: on the empty board, and then after each move.
    pub values: Vec<Option<Winner>>,
    /// The turning point in a sentence, or that the loser never had a chance.
    pub summary: Option<String>,
    pub turning_point: Option<TurningPoint>,
    /// For each side that threw away a win elsewhere, the last time that it did, with a sentence about all the times.
    pub thrown_wins: Vec<Described<TurningPoint>>,
    /// Both sides', in the order of the game.
    pub misses: Vec<Described<Miss>>,
    pub forced_win: Option<Described<ForcedWin>>,
    /// The number of moves before the position that is most worth a look.
    pub key_position: usize,
    /// What opens that position at the prompt. The prelude plays only on the cube, so other games have none.
    pub calls: Vec<String>,
}

/// A fact, with the sentence that tells it.
#[derive(Clone, Debug, Serialize)]
pub struct Described<T> {
    #[serde(flatten)]
    pub fact: T,
    pub text: String,
}

impl Story {
    /// The review must be of this board. The names are X's and O's, and go into the sentences as they are.
    pub fn new(board: &Board, opening: usize, review: Review, names: [&str; 2]) -> Story {
        let narrator = wording::Narrator { board, opening, names };
        let misses = misses::find(board, opening, &review.values);
        let key_position = match (review.turning_point, &review.forced_win) {
            (Some(turn), _) => turn.last,
            (None, Some(win)) => win.index.saturating_sub(1).max(opening),
            (None, None) => board.moves().len() - usize::from(board.outcome().is_some()),
        };
        let mut story = Story {
            opening,
            thrown_wins: (0..2).filter_map(|side| narrator.thrown_wins(&review, side)).collect(),
            summary: narrator.summary(&review),
            turning_point: review.turning_point,
            misses: misses.into_iter().map(|fact| Described { text: narrator.miss(&fact), fact }).collect(),
            forced_win: review.forced_win.map(|fact| Described { text: narrator.forced_win(&fact), fact }),
            values: review.values,
            key_position,
            calls: Vec::new(),
        };
        if board.game() == Game::QUBIC {
            story.calls = story.calls_to(board, "XXXStartGame", "XXXMarkMove");
        }
        story
    }

    /// The calls that bring a program with these two functions to the key position, and on the cube analyze it.
    pub fn calls_to(&self, board: &Board, start_game: &str, mark_move: &str) -> Vec<String> {
        let moves = board.moves()[..self.key_position].iter().map(|&cell| Move::to(board.game(), cell).to_string());
        let moves = moves.collect::<Vec<_>>().join(" ");
        let mut calls = vec![format!("({start_game})"), format!("(for-each {mark_move} '({moves}))")];
        if board.game() == Game::QUBIC {
            calls.push("(analyze)".into());
        }
        calls
    }
}

#[cfg(test)]
mod tests;
