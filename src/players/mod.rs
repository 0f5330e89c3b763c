//! Our own strategies, behind one trait.

use rand::Rng;
use rand::seq::IteratorRandom;

use crate::board::{Cell, Position, Side};
use crate::engine::{Budget, Engine};

/// A way to choose moves. The same position and random numbers give the same move.
pub trait Player {
    /// A legal move, or `None` if the game is over or is on a board that this player does not know.
    fn choose(&self, position: &Position, rng: &mut dyn Rng) -> Option<Cell>;
}

/// Plays any legal move, on any board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl Player for Random {
    fn choose(&self, position: &Position, rng: &mut dyn Rng) -> Option<Cell> {
        position.legal_moves().choose(rng)
    }
}

/// Completes a line if it can, or else blocks one, or else plays at random, on any board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blocker;

impl Player for Blocker {
    fn choose(&self, position: &Position, rng: &mut dyn Rng) -> Option<Cell> {
        let completing =
            |side: Side| position.legal_moves().find(|&cell| position.line_completed_by(side, cell).is_some());
        completing(position.turn()).or_else(|| completing(!position.turn())).or_else(|| Random.choose(position, rng))
    }
}

/// Plays the engine's move, on the cube.
#[derive(Clone, Copy, Debug, Default)]
pub struct Perfect;

impl Player for Perfect {
    fn choose(&self, position: &Position, rng: &mut dyn Rng) -> Option<Cell> {
        Engine::new().choose(position, rng.next_u64(), Budget::MOVE).ok().map(|chosen| chosen.cell)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::board::Shape;

    fn choice(player: impl Player, shape: Shape, numbers: &[i64]) -> Option<usize> {
        let position = Position::from_moves(shape, numbers.iter().map(|&number| shape.cell(number).unwrap())).unwrap();
        player.choose(&position, &mut Xoshiro256PlusPlus::seed_from_u64(1)).map(Cell::number)
    }

    #[test]
    fn the_blocker_wins_before_it_blocks() {
        assert_eq!(choice(Blocker, Shape::Cube, &[17, 1, 18, 2, 19, 3]), Some(20));
        assert_eq!(choice(Blocker, Shape::Cube, &[17, 1, 18, 2, 19]), Some(20));
    }

    #[test]
    fn in_connect_four_markers_drop() {
        assert_eq!(choice(Blocker, Shape::ConnectFour, &[1, 2, 8, 9, 15]), Some(22));
        assert!(choice(Random, Shape::ConnectFour, &[]).unwrap() <= 7);
    }

    #[test]
    fn there_is_no_move_after_the_end_or_on_an_unknown_board() {
        let won = [1, 17, 2, 18, 3, 19, 4];
        assert_eq!([choice(Blocker, Shape::Cube, &won), choice(Perfect, Shape::Cube, &won)], [None; 2]);
        assert_eq!(choice(Perfect, Shape::ConnectFour, &[]), None);
    }
}
