//! Depth-first proof-number search.
//!
//! Proving a goal takes the least effort of refuting any reply; disproving it takes the sum of proving them all. The
//! search stays below a position for as long as that is the cheapest way to settle the one above.

use std::sync::atomic::{AtomicBool, Ordering};

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::ranking::{Ranking, expected_effort};
use super::search::Search;
use super::symmetry::{Symmetry, canonical};
use super::table::{Effort, Goal, TableEntry, TableKey};

/// The work charged for entering a position, for looking at one of its moves, and for orienting that.
const VISIT_WORK: u64 = 20;
const MOVE_WORK: u64 = 2;
const SYMMETRY_WORK: u64 = 5;
/// How much harder each move is taken to be than the one ranked above it.
const RANK_PENALTY: f32 = 0.35;
/// How far a move's effort may pass the next best's before the search turns to that. The slack saves
/// switching back and forth between two moves that are nearly equal.
const PATIENCE: f32 = 1.4;
/// How much costlier a move seems while another thread is searching it.
const BUSY_PENALTY: f32 = 4.0;
/// Sums stop here, well short of infinity.
const GREATEST_EFFORT: f32 = 1e30;

/// Whether symmetric positions are likely enough to be worth looking for.
pub fn has_few_markers(board: &Bitboard) -> bool {
    board.marker_count() <= 7
}

/// The position as the table holds it, and the symmetry that leads there.
pub fn oriented(board: &Bitboard) -> (Bitboard, Symmetry) {
    if !has_few_markers(board) {
        return (*board, Symmetry::default());
    }
    let ([mover, waiter], symmetry) = canonical(board.cells());
    (Bitboard::new(mover, waiter), symmetry)
}

/// How many moves compete at once. An attack starts with a few, and takes in more the longer they fail to win.
fn width(goal: Goal, work: u64) -> usize {
    match goal {
        Goal::Win => 5 + (work / 1000 + 1).ilog2() as usize,
        Goal::AvoidLoss => usize::MAX,
    }
}

/// A move under consideration, and what is known of the position that it leads to.
struct Branch {
    cell: usize,
    board: Bitboard,
    effort: Effort,
    busy: bool,
}

/// The moves of one position that may still meet its goal.
struct Frontier {
    branches: Vec<Branch>,
    waiting: Ranking,
    expected: Effort,
}

impl Frontier {
    fn effort(&self) -> Effort {
        let proof = self.branches.iter().map(|branch| branch.effort.disproof).fold(f32::INFINITY, f32::min);
        let unseen = self.waiting.len() as f32 * self.expected.proof;
        let disproof = self.branches.iter().fold(unseen, |sum, branch| sum + branch.effort.proof);
        Effort { proof, disproof: disproof.min(GREATEST_EFFORT) }
    }

    /// The place of the branch to search next, and the cost of the runner-up.
    fn cheapest(&self) -> (usize, f32) {
        let (mut best, mut least, mut runner_up) = (0, f32::INFINITY, f32::INFINITY);
        for (place, branch) in self.branches.iter().enumerate() {
            let cost = branch.effort.disproof * if branch.busy { BUSY_PENALTY } else { 1.0 };
            runner_up = runner_up.min(cost.max(least));
            if cost < least {
                (best, least) = (place, cost);
            }
        }
        (best, runner_up)
    }
}

impl Search<'_> {
    /// Searches below a position until it is settled, or one of its efforts reaches `limit`.
    pub fn descend(&mut self, board: &Bitboard, goal: Goal, limit: Effort, done: &AtomicBool) -> TableEntry {
        let key = TableKey::of(board, goal);
        let started = self.meter.spent();
        self.meter.charge(VISIT_WORK);
        let mut entry = self.table.enter(key).unwrap_or_else(|| self.expand(board, goal));
        if !entry.effort.is_settled() {
            self.explore(board, goal, &mut entry, limit, done);
        }
        let work = entry.work.saturating_add((self.meter.spent() - started).try_into().unwrap_or(u32::MAX));
        self.table.put(key, TableEntry { work, busy: false, ..entry });
        entry
    }

    /// Searches the moves of an entry that is not settled, the cheapest first.
    fn explore(&mut self, board: &Bitboard, goal: Goal, entry: &mut TableEntry, limit: Effort, done: &AtomicBool) {
        debug_assert!(!entry.effort.is_settled());
        let waiting = Ranking::new(board, goal, entry.moves);
        let branches = Vec::with_capacity(waiting.len().min(16));
        let mut frontier = Frontier { branches, waiting, expected: expected_effort(board, goal) };
        let started = self.meter.spent();
        // A position seen before is always searched further, so that neither rounding nor other threads can stall us.
        let mut may_return = entry.work == 0;
        loop {
            let work = u64::from(entry.work) + self.meter.spent() - started;
            self.widen(&mut frontier, board, goal, entry, width(goal, work));
            if let Some(branch) = frontier.branches.iter().find(|branch| branch.effort == Effort::DISPROVED) {
                (entry.effort, entry.moves) = (Effort::PROVED, CellSet::only(branch.cell));
                return;
            }
            entry.effort = frontier.effort();
            let at_limit = entry.effort.proof >= limit.proof || entry.effort.disproof >= limit.disproof;
            let stopped = self.meter.is_exhausted() || done.load(Ordering::Relaxed);
            if entry.effort.is_settled() || at_limit && may_return || stopped {
                return;
            }
            let (best, runner_up) = frontier.cheapest();
            let branch = &mut frontier.branches[best];
            let proof = limit.disproof - entry.effort.disproof + branch.effort.proof;
            let share = Effort { proof, disproof: limit.proof.min(PATIENCE * runner_up) };
            (branch.effort, branch.busy) = (self.descend(&branch.board, goal.opposed(), share, done).effort, false);
            if branch.effort == Effort::PROVED {
                entry.moves = entry.moves.without(frontier.branches.remove(best).cell);
            }
            may_return = true;
        }
    }

    /// Takes in waiting moves up to `width`, and strikes those from the entry that are known to fail.
    fn widen(&mut self, frontier: &mut Frontier, board: &Bitboard, goal: Goal, entry: &mut TableEntry, width: usize) {
        while frontier.branches.len() < width
            && let Some(cell) = frontier.waiting.next()
        {
            self.meter.charge(if has_few_markers(board) { MOVE_WORK + SYMMETRY_WORK } else { MOVE_WORK });
            let (board, _) = oriented(&board.after(cell));
            let known = self.table.get(TableKey::of(&board, goal.opposed()));
            let disproof = frontier.expected.disproof * (1.0 + RANK_PENALTY * frontier.branches.len() as f32);
            let effort = known.map_or(Effort { disproof, ..frontier.expected }, |known| known.effort);
            if effort == Effort::PROVED {
                entry.moves = entry.moves.without(cell);
            } else {
                frontier.branches.push(Branch { cell, board, effort, busy: known.is_some_and(|known| known.busy) });
            }
        }
    }
}
