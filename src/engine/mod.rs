//! Perfect play on the cube: a move for any position, and its exact value.
//!
//! ```
//! use qubic::board::{Position, Shape};
//! use qubic::engine::{Budget, Engine, GameValue};
//!
//! let opening = Engine::new().choose(&Position::new(Shape::Cube), 0, Budget::MOVE).unwrap();
//! assert_eq!(opening.value, Some(GameValue::Win));
//! ```

mod bitboard;
mod book;
mod bounds;
mod budget;
mod cell_set;
mod descent;
mod expansion;
mod forcing;
mod geometry;
mod openings;
mod play;
mod prove;
mod ranking;
mod review;
mod search;
mod sequence;
mod solve;
mod survey;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod timeline;
mod traps;
mod value;
mod verify;

use std::num::NonZeroUsize;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

pub use budget::Budget;
pub(crate) use openings::{Knowledge, MOST_MARKERS, Opening, Openings};
pub(crate) use prove::Progress;
pub(crate) use timeline::{Timeline, TurningPoint};
/// Another name for [`GameValue`].
pub use value::GameValue as Value;
pub use value::{Blunder, GameValue, RatedMove, Unplayable};

use crate::board::{Cell, Position, Shape, Side};
use bitboard::Bitboard;
use book::Book;
use budget::WorkMeter;
use forcing::Forcer;
use prove::Proof;
use search::{Givens, Search};
use solve::SHORTEST_STEPS;
use symmetry::Symmetry;
use table::ProofTable;
use verify::{Refutation, verify};

/// The engine's settings. It holds nothing else: each call starts afresh, and frees its memory when it returns.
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
    pub fn choose(&self, position: &Position, seed: u64, budget: Budget) -> Result<RatedMove, Unplayable> {
        let symmetry = Symmetry::selected_by(Xoshiro256PlusPlus::seed_from_u64(seed).next_u64());
        let [mover, waiter] = board_of(position)?.cells().map(|cells| symmetry.apply(cells));
        let (cell, value) =
            self.run_with(Givens::book(), budget, |search| search.choose(&Bitboard::new(mover, waiter)));
        Ok(RatedMove { cell: Cell::from_index(symmetry.undo(cell)), value })
    }

    /// The value for the side to move and a move that achieves it, or `None` if the budget runs out.
    pub fn solve(&self, position: &Position, budget: Budget) -> Result<Option<(GameValue, Cell)>, Unplayable> {
        let board = board_of(position)?;
        Ok(self.run(budget, |search| search.solve(&board)).map(|(value, cell)| (value, Cell::from_index(cell))))
    }

    /// The shortest win for the side to move in which every reply is forced, if there is one.
    ///
    /// It lists both sides' moves in turn, and ends with the one that completes a line. The search takes some
    /// tens of milliseconds at most: in the rare position that needs more, the sequence may not be the shortest.
    pub fn forcing_sequence(&self, position: &Position) -> Result<Option<Vec<Cell>>, Unplayable> {
        let board = board_of(position)?;
        let sequence = Forcer::new().shortest(&board, SHORTEST_STEPS);
        Ok(sequence.map(|sequence| sequence.moves().map(Cell::from_index).collect()))
    }

    /// Every empty cell in order, with the value of playing it.
    pub fn analyze(&self, position: &Position, budget: Budget) -> Result<Vec<RatedMove>, Unplayable> {
        let board = board_of(position)?;
        let rated = self.run(budget, |search| search.rate_moves(&board));
        Ok(rated.into_iter().map(|(cell, value)| RatedMove { cell: Cell::from_index(cell), value }).collect())
    }

    /// The first move of a game, finished or not, that is proven to throw away a win or a draw.
    ///
    /// Only the moves of `side` count, if one is given. A larger budget may find an earlier move.
    pub fn first_blunder(
        &self,
        game: &Position,
        side: Option<Side>,
        budget: Budget,
    ) -> Result<Option<Blunder>, Unplayable> {
        if game.shape() != Shape::Cube {
            return Err(Unplayable::NotTheCube);
        }
        Ok(self.run(budget, |search| search.first_blunder(game.moves(), side)))
    }

    /// What can be proven about each position of a game on the cube.
    pub(crate) fn timeline(&self, game: &Position, budget: Budget) -> Timeline {
        self.run(budget, |search| search.timeline(game))
    }

    /// Finds the winner's strategy with no help from the embedded book or openings. A drawn position has none.
    pub(crate) fn find_proof(
        &self,
        position: &Position,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Option<Proof>, Unplayable> {
        let board = board_of(position)?;
        let expected = self.solve(position, Budget::work(0))?.map(|(value, _)| value);
        Ok(self.run_with(Givens::NOTHING, Budget::UNLIMITED, |search| search.find_proof(&board, expected, report)))
    }

    /// Plays a strategy against every defence, and returns the number of games if it won them all.
    pub(crate) fn verify(&self, position: &Position, proof: &Proof) -> Result<u64, Refutation> {
        let winner = if proof.mover_wins { position.turn() } else { !position.turn() };
        let cells_of = |side| position.moves().iter().filter(move |&&cell| position.marker(cell) == Some(side));
        let start = [winner, !winner].map(|side| cells_of(side).map(|cell| 1 << cell.index()).sum());
        let book = Book::read(&proof.book).unwrap_or(Book::EMPTY);
        verify(start, proof.mover_wins, (0..self.threads.get()).map(|_| prove::strategy(book)))
    }

    /// The table with more of its openings of at most `markers` markers solved. `save` gets it after each step.
    pub(crate) fn survey<E>(
        &self,
        table: &Openings,
        markers: usize,
        budget: Budget,
        save: impl FnMut(&Openings, &Opening) -> Result<(), E>,
    ) -> Result<Openings, E> {
        self.run_with(Givens::book_and(table), budget, |search| search.survey(table.clone(), markers, save))
    }

    fn run<T>(&self, budget: Budget, job: impl FnOnce(&mut Search) -> T) -> T {
        self.run_with(Givens::book_and(Openings::embedded()), budget, job)
    }

    fn run_with<T>(&self, givens: Givens, budget: Budget, job: impl FnOnce(&mut Search) -> T) -> T {
        // The allocator holds on to some of what the table gives back as it grows.
        let table = ProofTable::new(self.memory_mb.saturating_mul(1 << 20) / 3 * 2);
        let threads = if budget.counts_work() { 1 } else { self.threads.get() };
        job(&mut Search::new(&table, givens, WorkMeter::start(budget), threads))
    }
}

fn board_of(position: &Position) -> Result<Bitboard, Unplayable> {
    if position.shape() != Shape::Cube {
        return Err(Unplayable::NotTheCube);
    }
    if position.outcome().is_some() {
        return Err(Unplayable::GameOver);
    }
    Ok(position.moves().iter().fold(Bitboard::default(), |board, cell| board.after(cell.index())))
}
