//! Perfect play on the cube: a move for any position, and its exact value. Start at [`Engine`].

mod bitboard;
mod book;
mod bounds;
mod budget;
mod cell_set;
mod dfpn;
mod expansion;
mod forcing;
mod geometry;
mod move_order;
#[cfg(feature = "cli")]
mod opening_builder;
mod openings;
mod play;
#[cfg(feature = "cli")]
mod prove;
mod review;
mod search;
mod sequence;
mod solve;
mod symmetry;
mod table;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod threats;
mod timeline;
mod traps;
mod value;
#[cfg(feature = "cli")]
mod verify;

use std::num::NonZeroUsize;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub use budget::Budget;
#[cfg(feature = "cli")]
pub(crate) use openings::{MAX_OPENING_MARKERS, OpeningStatus, OpeningTable};
#[cfg(feature = "cli")]
pub(crate) use prove::Progress;
pub(crate) use timeline::{Timeline, TurningPoint};
pub use value::{Blunder, GameValue, RatedMove, Unplayable};

use crate::board::{Board, Cell, Game, Side};
use bitboard::Bitboard;
use book::Book;
use budget::WorkMeter;
use forcing::ForcingSearch;
use search::{Precomputed, Search};
use solve::SHORTEST_SEQUENCE_STEPS;
use symmetry::Symmetry;
use table::TranspositionTable;

/// The engine's settings. It holds nothing else: each call starts afresh, and frees its memory when it returns.
///
/// ```
/// use qubic::board::{Board, Game};
/// use qubic::engine::{Budget, Engine, GameValue, Unplayable};
///
/// let engine = Engine::new();
/// let opening = engine.choose(&Board::new(Game::QUBIC), 0, Budget::MOVE)?;
/// assert_eq!(opening.value, Some(GameValue::Win));
/// assert_eq!(engine.solve(&Board::new(Game::CONNECT_FOUR), Budget::MOVE), Err(Unplayable::NotTheCube));
/// # Ok::<(), Unplayable>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    memory_mb: usize,
    threads: NonZeroUsize,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// An engine with one thread and at most 512 MB.
    pub const fn new() -> Engine {
        Engine { memory_mb: 512, threads: NonZeroUsize::MIN }
    }

    /// Bounds the memory for positions, which is taken only as a search needs it.
    pub const fn with_memory_mb(self, memory_mb: usize) -> Engine {
        Engine { memory_mb, ..self }
    }

    /// Searches on several threads. A budget of work still uses one, so that its answer repeats.
    ///
    /// One of them is the caller's, so an engine with one thread starts none.
    pub const fn with_threads(self, threads: NonZeroUsize) -> Engine {
        Engine { threads, ..self }
    }

    /// A move: one that wins if a win is found, and otherwise the one that is hardest to beat.
    ///
    /// The seed selects among symmetric ways to play. A side that follows this from the empty cube always wins,
    /// whatever the budgets and seeds.
    pub fn choose(&self, board: &Board, seed: u64, budget: Budget) -> Result<RatedMove, Unplayable> {
        let symmetry = Symmetry::selected_by(Xoshiro256PlusPlus::seed_from_u64(seed).next_u64());
        let [mover, waiter] = bitboard_of(board)?.cells().map(|cells| symmetry.apply(cells));
        // The table of openings is left out, so that a seed's moves stay the same as it grows.
        let precomputed = Precomputed { book: Book::embedded(), openings: None };
        let (cell, value) = self.run_with(precomputed, budget, |search| search.choose(&Bitboard::new(mover, waiter)));
        Ok(RatedMove { cell: Cell::from_index(symmetry.undo(cell)), value })
    }

    /// The value for the side to move and a move that achieves it, or `None` if the budget runs out.
    pub fn solve(&self, board: &Board, budget: Budget) -> Result<Option<(GameValue, Cell)>, Unplayable> {
        let bitboard = bitboard_of(board)?;
        Ok(self.run(budget, |search| search.solve(&bitboard)).map(|(value, cell)| (value, Cell::from_index(cell))))
    }

    /// The shortest win for the side to move in which every reply is forced, if there is one.
    ///
    /// It lists both sides' moves in turn, and ends with the one that completes a line. The search takes some
    /// tens of milliseconds at most: in the rare position that needs more, the sequence may not be the shortest.
    pub fn forcing_sequence(&self, board: &Board) -> Result<Option<Vec<Cell>>, Unplayable> {
        let bitboard = bitboard_of(board)?;
        let sequence = ForcingSearch::new().shortest(&bitboard, SHORTEST_SEQUENCE_STEPS);
        Ok(sequence.map(|sequence| sequence.moves().map(Cell::from_index).collect()))
    }

    /// Every empty cell in order, with the value of playing it.
    pub fn analyze(&self, board: &Board, budget: Budget) -> Result<Vec<RatedMove>, Unplayable> {
        let bitboard = bitboard_of(board)?;
        let rated = self.run(budget, |search| search.rate_moves(&bitboard));
        Ok(rated.into_iter().map(|(cell, value)| RatedMove { cell: Cell::from_index(cell), value }).collect())
    }

    /// The first move of a game, finished or not, that is proven to throw away a win or a draw.
    ///
    /// Only the moves of `side` count, if one is given. A larger budget may find an earlier move.
    pub fn first_blunder(
        &self,
        board: &Board,
        side: Option<Side>,
        budget: Budget,
    ) -> Result<Option<Blunder>, Unplayable> {
        require_cube(board)?;
        Ok(self.run(budget, |search| search.first_blunder(board, side)))
    }

    /// What can be proven about each position of a game on the cube, after an `opening` of so many moves.
    ///
    /// Naming the better moves has the same budget again, and seldom needs much of it.
    pub(crate) fn timeline(
        &self,
        board: &Board,
        opening: usize,
        budget: Budget<'static>,
    ) -> Result<Timeline, Unplayable> {
        require_cube(board)?;
        Ok(self.run(budget, |search| {
            let mut timeline = search.timeline(board, opening);
            search.meter = WorkMeter::start(budget);
            search.name_better_moves(&mut timeline, board);
            timeline
        }))
    }

    fn run<T>(&self, budget: Budget, job: impl FnOnce(&mut Search) -> T) -> T {
        let precomputed = Precomputed { book: Book::embedded(), openings: Some(openings::OpeningTable::embedded()) };
        self.run_with(precomputed, budget, job)
    }

    fn run_with<T>(&self, precomputed: Precomputed, budget: Budget, job: impl FnOnce(&mut Search) -> T) -> T {
        // The allocator holds on to some of what the table gives back as it grows.
        let table = TranspositionTable::new(self.memory_mb.saturating_mul(1 << 20) / 3 * 2);
        let threads = if budget.counts_work() { 1 } else { self.threads.get() };
        job(&mut Search::new(&table, precomputed, WorkMeter::start(budget), threads))
    }
}

fn require_cube(board: &Board) -> Result<(), Unplayable> {
    if board.game() == Game::QUBIC { Ok(()) } else { Err(Unplayable::NotTheCube) }
}

fn bitboard_of(board: &Board) -> Result<Bitboard, Unplayable> {
    require_cube(board)?;
    if board.outcome().is_some() {
        return Err(Unplayable::GameOver);
    }
    Ok(Bitboard::from_moves(board.moves().iter().map(|cell| cell.index())))
}
