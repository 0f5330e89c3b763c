//! The positions in which programs are tried. Each comes from a legal game, in which nobody has won earlier.
//!
//! Grades depend on these positions, so a game and a seed must always give the same ones. A test pins them.

mod arrange;
mod compound_wins;
mod endings;
mod family;
mod long_games;
mod lookalikes;
mod positions;
mod sampling;
#[cfg(test)]
mod tests;
mod whole_games;

use rand::SeedableRng;

pub use endings::{Ending, NearMiss};
pub use family::Family;
pub use lookalikes::Sibling;
pub use positions::{before_last, every_move, harmless_moves, opening, replay};
use sampling::SuiteRng;
pub use whole_games::Style;

use crate::board::{Board, Game};

/// A game against a program stops after this many moves, since on a large board it could take a thousand.
pub const LONGEST_GAME: usize = 100;

/// The positions for one game and seed.
pub struct Suite {
    pub game: Game,
    seed: u64,
    /// Wins and near misses, shuffled so that any first part is a fair sample. At least one is a win.
    pub endings: Vec<Ending>,
    /// Wins whose last move makes a run that is longer than the line.
    pub long_runs: Vec<Ending>,
    /// Wins whose last move completes two or three lines that cross.
    pub crossings: Vec<Ending>,
    /// Games between casual players, to their end.
    pub whole_games: Vec<Board>,
    /// Positions with several cells to win or block. A fork against the side to move comes first, if one was found.
    pub multi_threat_positions: Vec<Board>,
    /// At least three games that nobody wins: draws with different last cells, or else the longest games found.
    pub long_games: Vec<Board>,
    /// Crowded boards with nothing to win or block.
    pub quiet_positions: Vec<Board>,
    /// Different boards that a careless program would mix up.
    pub siblings: Vec<Sibling>,
    /// Pairs of boards that differ only in who holds two cells.
    pub swaps: Vec<[Board; 2]>,
}

impl Suite {
    pub fn new(game: Game, seed: u64) -> Suite {
        let rng = &mut SuiteRng::seed_from_u64(seed);
        let long_games = long_games::without_a_win(game, rng);
        // The fields draw their random numbers in this order.
        Suite {
            game,
            seed,
            endings: endings::wins_and_near_misses(game, rng),
            quiet_positions: long_games::without_a_threat(game, rng),
            siblings: lookalikes::siblings(game, rng),
            swaps: lookalikes::swaps(&long_games[0]),
            long_runs: compound_wins::long_runs(game, rng),
            crossings: compound_wins::crossings(game, rng),
            whole_games: whole_games::in_each_style(game, rng),
            multi_threat_positions: whole_games::multi_threat_positions(game, rng),
            long_games,
        }
    }

    /// A generator for a random opponent's moves, which are then the same for every program.
    pub fn rng(&self) -> SuiteRng {
        SuiteRng::seed_from_u64(self.seed)
    }

    pub fn empty(&self) -> Board {
        Board::new(self.game)
    }

    /// The endings that win, shortest first.
    pub fn wins(&self) -> Vec<&Ending> {
        let mut wins: Vec<_> = self.endings.iter().filter(|ending| ending.near_miss.is_none()).collect();
        wins.sort_by_key(|ending| ending.before.moves().len());
        wins
    }
}
