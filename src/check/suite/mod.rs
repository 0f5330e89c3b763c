//! The positions in which programs are tried. Each comes from a legal game, in which nobody has won earlier.

mod arrange;
mod endings;
mod family;
mod full_games;
mod lookalikes;

use rand::SeedableRng;
use rand::rngs::StdRng;

pub use endings::{Ending, NearMiss};
pub use family::Family;
pub use lookalikes::Sibling;

use crate::board::{Cell, Position, Side};
use crate::entrant::Game;

/// The positions for one game and seed.
pub struct Suite {
    pub game: Game,
    pub seed: u64,
    /// Wins and near misses, shuffled so that any first part is a fair sample.
    pub endings: Vec<Ending>,
    /// Drawn games, with different last cells.
    pub draws: Vec<Position>,
    /// Crowded boards with nothing to win or block.
    pub lulls: Vec<Position>,
    /// Different boards that a careless program would mix up.
    pub siblings: Vec<Sibling>,
    /// Pairs of boards that differ only in who holds two cells.
    pub swaps: Vec<[Position; 2]>,
}

impl Suite {
    pub fn new(game: Game, seed: u64) -> Suite {
        let mut chance = StdRng::seed_from_u64(seed);
        let draws = full_games::draws(game.shape(), &mut chance);
        let endings = endings::all(game.shape(), &mut chance);
        let lulls = (0..8).map(|_| full_games::lull(game.shape(), &mut chance)).collect();
        Suite {
            lulls,
            game,
            seed,
            endings,
            siblings: lookalikes::siblings(game),
            swaps: lookalikes::swaps(&draws[0]),
            draws,
        }
    }

    pub fn empty(&self) -> Position {
        Position::new(self.game.shape())
    }

    /// The endings that win, shortest first.
    pub fn wins(&self) -> Vec<&Ending> {
        let mut wins = Vec::from_iter(self.endings.iter().filter(|ending| ending.near_miss.is_none()));
        wins.sort_by_key(|ending| ending.before.moves().len());
        wins
    }
}

/// The position after the same calls of MarkMove, if they are legal. In Connect Four, markers may drop to other cells.
pub fn replay(game: Game, moves: impl IntoIterator<Item = Cell>) -> Option<Position> {
    let mut position = Position::new(game.shape());
    for cell in moves {
        position.play(game.cell_of(&position, &game.move_to(cell)).ok()?).ok()?;
    }
    Some(position)
}

/// The position after the first moves of a game.
pub fn opening(game: &Position, length: usize) -> Position {
    let mut position = game.clone();
    while position.moves().len() > length {
        position.undo();
    }
    position
}

/// The position after one more move, which must be legal.
pub fn after(position: &Position, cell: Cell) -> Position {
    let mut next = position.clone();
    next.play(cell).expect("the suite makes only legal moves");
    next
}

pub fn winning_moves(position: &Position, side: Side) -> impl Iterator<Item = Cell> {
    position.legal_moves().filter(move |&cell| position.line_completed_by(side, cell).is_some())
}

fn is_quiet(position: &Position) -> bool {
    winning_moves(position, Side::X).chain(winning_moves(position, Side::O)).next().is_none()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::Outcome;

    #[test]
    fn every_line_is_won_by_both_sides_with_each_cell_that_can_come_last() {
        for (game, ways) in [(Game::Qubic, 76 * 4), (Game::Connect4, 48 * 4 + 21)] {
            for seed in 0..3 {
                let suite = Suite::new(game, seed);
                let way = |it: &&Ending| match it.end().outcome() {
                    Some(Outcome::Win { side, line }) => (side, line, it.last),
                    outcome => panic!("{outcome:?}"),
                };
                assert_eq!(suite.wins().iter().map(way).collect::<HashSet<_>>().len(), 2 * ways, "{game:?} {seed}");
            }
        }
    }

    #[test]
    fn near_misses_of_each_kind_win_nothing_and_draws_are_drawn() {
        for game in [Game::Qubic, Game::Connect4] {
            let suite = Suite::new(game, 0);
            for kind in [NearMiss::Mixed, NearMiss::Bent, NearMiss::Wrapped] {
                let misses = Vec::from_iter(suite.endings.iter().filter(|it| it.near_miss == Some(kind)));
                assert!(misses.len() > 50 && misses.iter().all(|it| it.end().outcome().is_none()), "{game:?} {kind:?}");
            }
            assert!(suite.draws.len() >= 7 && suite.draws.iter().all(|it| it.outcome() == Some(Outcome::Draw)));
        }
    }

    #[test]
    fn no_threat_leads_to_the_last_free_cell() {
        for game in [Game::Qubic, Game::Connect4] {
            let draws = Suite::new(game, 0).draws;
            let quiet = draws.iter().filter(|draw| is_quiet(&opening(draw, draw.moves().len() - 1)));
            assert!(quiet.count() >= 7, "{game:?}");
        }
    }

    #[test]
    fn siblings_differ_and_cover_every_cell() {
        for game in [Game::Qubic, Game::Connect4] {
            let siblings = Suite::new(game, 0).siblings;
            let board = |it: &Sibling| Vec::from_iter(game.shape().cells().map(|cell| it.position.marker(cell)));
            assert_eq!(siblings.iter().map(board).collect::<HashSet<_>>().len(), siblings.len());
            assert_eq!(siblings.iter().map(|it| it.cell).collect::<HashSet<_>>().len(), game.shape().cell_count());
        }
    }
}
