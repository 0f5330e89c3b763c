//! Our own strategies, and advice for people.

pub mod advice;
pub(crate) mod analysis;
mod lookahead;
pub(crate) mod person;
pub(crate) mod tactics;

use rand::Rng;
use rand::seq::IteratorRandom;

use crate::board::{Board, Cell};
use crate::engine::{Budget, Engine};

/// A way to choose moves. The same board and random numbers give the same move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Any legal move.
    Random,
    /// Completes a line if it can, or else blocks one, or else plays at random.
    Blocker,
    /// The move that a hint gives, on any board.
    Strong,
    /// The engine's move.
    Perfect,
}

impl Strategy {
    /// A legal move, or `None` if the game is over. The engine has none outside the cube.
    pub fn choose(self, board: &Board, rng: &mut dyn Rng) -> Option<Cell> {
        match self {
            Strategy::Random => board.legal_moves().choose(rng),
            Strategy::Blocker => {
                let urgent = board.winning_moves(board.turn()).chain(board.winning_moves(!board.turn())).next();
                urgent.or_else(|| Strategy::Random.choose(board, rng))
            }
            Strategy::Strong => advice::hint(board, rng.next_u64(), Budget::MOVE).map(|hint| hint.cell),
            Strategy::Perfect => {
                Engine::new().choose(board, rng.next_u64(), Budget::MOVE).ok().map(|chosen| chosen.cell)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::Strategy::*;
    use super::*;

    fn choice(strategy: Strategy, game: &str, numbers: &[i64]) -> Option<usize> {
        let board = Board::numbered(game, numbers).unwrap();
        strategy.choose(&board, &mut Xoshiro256PlusPlus::seed_from_u64(1)).map(Cell::number)
    }

    #[test]
    fn the_blocker_wins_before_it_blocks() {
        assert_eq!(choice(Blocker, "qubic", &[17, 1, 18, 2, 19, 3]), Some(20));
        assert_eq!(choice(Blocker, "qubic", &[17, 1, 18, 2, 19]), Some(20));
    }

    #[test]
    fn in_connect_four_markers_drop() {
        assert_eq!(choice(Blocker, "connect4", &[1, 2, 8, 9, 15]), Some(22));
        assert!(choice(Random, "connect4", &[]).unwrap() <= 7);
    }

    #[test]
    fn there_is_no_move_after_the_end_or_on_an_unknown_board() {
        let won = [1, 17, 2, 18, 3, 19, 4];
        assert_eq!([choice(Blocker, "qubic", &won), choice(Perfect, "qubic", &won)], [None; 2]);
        assert_eq!([choice(Perfect, "connect4", &[]), choice(Perfect, "4x4x4,gravity", &[])], [None; 2]);
    }
}
