//! The state of one thread's search, and how threads join to answer a question.
//!
//! The algorithms are further methods of [`Search`], in the files beside this one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::bitboard::Bitboard;
use super::book::Book;
use super::budget::{Limit, WorkMeter};
use super::forcing::ForcingSearch;
use super::openings::OpeningTable;
use super::symmetry::oriented;
use super::table::{Goal, ProofNumbers, TranspositionTable};
use super::value::Solution;

/// Most questions take less work than starting threads would.
const SINGLE_THREAD_WORK: u64 = 10_000;

/// Whether the mover meets a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It does, by this move.
    Yes(usize),
    No,
    Unknown,
}

/// What a search takes as proven. By default that is nothing.
#[derive(Clone, Copy, Default)]
pub struct Precomputed<'a> {
    pub book: Book<'a>,
    pub openings: Option<&'a OpeningTable>,
}

impl Precomputed<'_> {
    pub fn opening(&self, board: &Bitboard) -> Option<Solution> {
        self.openings?.get(board)
    }
}

pub struct Search<'a> {
    pub table: &'a TranspositionTable,
    pub meter: WorkMeter<'a>,
    pub precomputed: Precomputed<'a>,
    forcing: ForcingSearch,
    /// The other threads' searches, idle between questions.
    helpers: Vec<Search<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(
        table: &'a TranspositionTable,
        precomputed: Precomputed<'a>,
        meter: WorkMeter<'a>,
        threads: usize,
    ) -> Search<'a> {
        let helpers = (1..threads).map(|_| Search::new(table, precomputed, meter.clone(), 1)).collect();
        Search { table, meter, precomputed, forcing: ForcingSearch::new(), helpers }
    }

    /// Runs part of a search under a limit of its own.
    pub fn within<T>(&mut self, limit: Limit, part: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.meter.replace_limit(limit);
        let result = part(self);
        self.meter.replace_limit(outer);
        result
    }

    /// Runs a search for forcing sequences, and charges for it.
    pub fn with_forcing<T>(&mut self, job: impl FnOnce(&mut ForcingSearch) -> T) -> T {
        let result = job(&mut self.forcing);
        self.meter.charge(self.forcing.take_steps());
        result
    }

    /// Like `ask`, with at most this much work on each thread.
    pub fn ask_within(&mut self, board: &Bitboard, goal: Goal, work: u64) -> Answer {
        self.within(self.meter.at_most(work), |search| search.ask(board, goal))
    }

    /// Searches until the question is settled or the meter runs out.
    pub fn ask(&mut self, board: &Bitboard, goal: Goal) -> Answer {
        let done = AtomicBool::new(false);
        if self.helpers.is_empty() {
            return self.ask_until(board, goal, &done);
        }
        match self.within(self.meter.at_most(SINGLE_THREAD_WORK), |search| search.ask_until(board, goal, &done)) {
            Answer::Unknown if !self.meter.is_exhausted() => self.ask_in_parallel(board, goal),
            answer => answer,
        }
    }

    /// Every thread searches from the same position. They keep apart by the marks that they leave in the table.
    fn ask_in_parallel(&mut self, board: &Bitboard, goal: Goal) -> Answer {
        let done = AtomicBool::new(false);
        let ask = |search: &mut Search| {
            let answer = search.ask_until(board, goal, &done);
            done.store(true, Ordering::Relaxed);
            answer
        };
        let mut helpers = std::mem::take(&mut self.helpers);
        for helper in &mut helpers {
            helper.meter = self.meter.clone();
        }
        let answer = thread::scope(|scope| {
            // If the system has no more threads to give, the others do the work.
            let spawn = |helper| thread::Builder::new().spawn_scoped(scope, move || ask(helper)).ok();
            let running: Vec<_> = helpers.iter_mut().filter_map(spawn).collect();
            let mut answers = vec![ask(self)];
            answers.extend(running.into_iter().map(|thread| thread.join().expect("no search panics")));
            answers.into_iter().find(|&answer| answer != Answer::Unknown).unwrap_or(Answer::Unknown)
        });
        self.helpers = helpers;
        answer
    }

    fn ask_until(&mut self, board: &Bitboard, goal: Goal, done: &AtomicBool) -> Answer {
        let (board, symmetry) = oriented(board);
        let entry = self.dfpn(&board, goal, ProofNumbers::UNBOUNDED, done);
        match entry.numbers {
            // On a full cube a loss is avoided with no move. No caller plays the cell that is named there.
            ProofNumbers::PROVED => Answer::Yes(entry.moves.iter().next().map_or(0, |cell| symmetry.undo(cell))),
            ProofNumbers::DISPROVED => Answer::No,
            _ => Answer::Unknown,
        }
    }
}
