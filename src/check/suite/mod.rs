//! The positions in which programs are tried. Each comes from a legal game, in which nobody has won earlier.
//!
//! Grades depend on these positions, so a game and a seed must always give the same ones. A test pins them.

mod arrange;
mod compound_wins;
mod endings;
mod family;
mod long_games;
mod lookalikes;
mod sampling;
#[cfg(test)]
mod tests;
mod whole_games;

use rand::SeedableRng;

pub use endings::{Ending, NearMiss};
pub use family::Family;
pub use lookalikes::Sibling;
use sampling::SuiteRng;
pub use whole_games::Style;

use crate::board::{Board, Cell, Game, Move};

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
    pub crises: Vec<Board>,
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
        let endings = endings::wins_and_near_misses(game, rng);
        let quiet_positions = long_games::without_a_threat(game, rng);
        let (siblings, swaps) = (lookalikes::siblings(game, rng), lookalikes::swaps(&long_games[0]));
        let (long_runs, crossings) = (compound_wins::long_runs(game, rng), compound_wins::crossings(game, rng));
        let (whole_games, crises) = (whole_games::in_each_style(game, rng), whole_games::crises(game, rng));
        Suite {
            game,
            seed,
            endings,
            long_runs,
            crossings,
            whole_games,
            crises,
            long_games,
            quiet_positions,
            siblings,
            swaps,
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
        let mut wins = Vec::from_iter(self.endings.iter().filter(|ending| ending.near_miss.is_none()));
        wins.sort_by_key(|ending| ending.before.moves().len());
        wins
    }
}

/// Each move that is on the board, once.
pub fn every_move(game: Game) -> impl Iterator<Item = Move> + Clone {
    game.cells().take(game.cells_a_level()).map(move |cell| Move::to(game, cell))
}

/// The position after the same calls of MarkMove, if they are legal. Under gravity, markers may drop to other cells.
pub fn replay(game: Game, moves: impl IntoIterator<Item = Cell>) -> Option<Board> {
    let mut board = Board::new(game);
    for cell in moves {
        board.play(board.cell_of(&Move::to(game, cell)).ok()?).ok()?;
    }
    Some(board)
}

/// The position after the first moves of a game, or after all if it has no more.
pub fn opening(played: &Board, length: usize) -> Board {
    let mut board = played.clone();
    while board.moves().len() > length {
        board.undo();
    }
    board
}

/// The position before the last moves of a game, or before all if it has no more.
pub fn before_last(played: &Board, count: usize) -> Board {
    opening(played, played.moves().len().saturating_sub(count))
}

/// The legal moves that do not win.
pub fn harmless_moves(board: &Board) -> impl Iterator<Item = Cell> {
    board.legal_moves().filter(|&cell| board.line_completed_by(board.turn(), cell).is_none())
}
