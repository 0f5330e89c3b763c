//! One thread's means of searching, and how threads join to answer a question.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::bitboard::Bitboard;
use super::book::Book;
use super::budget::{Limit, WorkMeter};
use super::descent::oriented;
use super::forcing::Forcer;
use super::openings::Openings;
use super::solve::Solution;
use super::table::{Effort, Goal, ProofTable};

/// Most questions take less work than starting threads would.
const WORK_ALONE: u64 = 10_000;

/// Whether the mover meets a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It does, by this move.
    Yes(usize),
    No,
    Unknown,
}

/// What a search takes as proven.
#[derive(Clone, Copy)]
pub struct Givens<'a> {
    pub book: Book<'a>,
    pub openings: Option<&'a Openings>,
}

impl Givens<'_> {
    /// What play relies on. The table of openings is left out, so that a seed's moves stay the same as it grows.
    pub fn book() -> Givens<'static> {
        Givens { book: Book::embedded(), openings: None }
    }

    pub fn book_and(openings: &Openings) -> Givens<'_> {
        Givens { openings: Some(openings), ..Givens::book() }
    }

    pub fn opening(&self, board: &Bitboard) -> Option<Solution> {
        self.openings?.get(board)
    }
}

pub struct Search<'a> {
    pub table: &'a ProofTable,
    pub meter: WorkMeter<'a>,
    pub givens: Givens<'a>,
    forcer: Forcer,
    /// The other threads' searches, idle between questions.
    helpers: Vec<Search<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a ProofTable, givens: Givens<'a>, meter: WorkMeter<'a>, threads: usize) -> Search<'a> {
        let helpers = (1..threads).map(|_| Search::new(table, givens, meter.clone(), 1)).collect();
        Search { table, meter, givens, forcer: Forcer::new(), helpers }
    }

    /// Runs part of a search under a limit of its own.
    pub fn within<T>(&mut self, limit: Limit, part: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.meter.replace_limit(limit);
        let result = part(self);
        self.meter.replace_limit(outer);
        result
    }

    /// Runs a search for forcing sequences, and charges for it.
    pub fn force<T>(&mut self, job: impl FnOnce(&mut Forcer) -> T) -> T {
        let result = job(&mut self.forcer);
        self.meter.charge(self.forcer.take_steps());
        result
    }

    /// Like `ask`, with at most this much work on each thread.
    pub fn ask_briefly(&mut self, board: &Bitboard, goal: Goal, work: u64) -> Answer {
        self.within(self.meter.at_most(work), |search| search.ask(board, goal))
    }

    /// Searches until the question is settled or the meter runs out.
    pub fn ask(&mut self, board: &Bitboard, goal: Goal) -> Answer {
        if self.helpers.is_empty() {
            return self.ask_until(board, goal, &AtomicBool::new(false));
        }
        let done = AtomicBool::new(false);
        match self.within(self.meter.at_most(WORK_ALONE), |search| search.ask_until(board, goal, &done)) {
            Answer::Unknown if !self.meter.is_exhausted() => self.ask_together(board, goal),
            answer => answer,
        }
    }

    /// Every thread searches from the same position. They keep apart by the marks that they leave in the table.
    fn ask_together(&mut self, board: &Bitboard, goal: Goal) -> Answer {
        let done = AtomicBool::new(false);
        let ask = |search: &mut Search| {
            let answer = search.ask_until(board, goal, &done);
            done.store(true, Ordering::Relaxed);
            answer
        };
        let mut helpers = std::mem::take(&mut self.helpers);
        helpers.iter_mut().for_each(|helper| helper.meter = self.meter.clone());
        let answer = thread::scope(|scope| {
            // If the system has no more threads to give, the others do the work.
            let spawn = |helper| thread::Builder::new().spawn_scoped(scope, move || ask(helper)).ok();
            let running: Vec<_> = helpers.iter_mut().filter_map(spawn).collect();
            let own = ask(self);
            let theirs = running.into_iter().map(|thread| thread.join().expect("no search panics"));
            theirs.fold(own, |known, answer| if known == Answer::Unknown { answer } else { known })
        });
        self.helpers = helpers;
        answer
    }

    fn ask_until(&mut self, board: &Bitboard, goal: Goal, done: &AtomicBool) -> Answer {
        let (board, symmetry) = oriented(board);
        let entry = self.descend(&board, goal, Effort::UNBOUNDED, done);
        match entry.effort {
            // On a full cube a loss is avoided with no move. No caller plays the cell that is named there.
            Effort::PROVED => Answer::Yes(entry.moves.iter().next().map_or(0, |cell| symmetry.undo(cell))),
            Effort::DISPROVED => Answer::No,
            _ => Answer::Unknown,
        }
    }
}
