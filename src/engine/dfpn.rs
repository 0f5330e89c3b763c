//! Depth-first proof-number search (df-pn).
//!
//! A position's proof number is the least disproof number of its children, and its disproof number is the sum of their
//! proof numbers. The search stays below a position until one of its numbers reaches a threshold.

use std::sync::atomic::{AtomicBool, Ordering};

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::move_order::{MoveOrder, initial_numbers};
use super::search::Search;
use super::symmetry::{has_few_markers, oriented};
use super::table::{Goal, ProofNumbers, TableEntry, TableKey};

/// The work charged for entering a position, for looking at one of its moves, and for orienting that.
const VISIT_WORK: u64 = 20;
const MOVE_WORK: u64 = 2;
const SYMMETRY_WORK: u64 = 5;
/// How much harder each move is taken to be than the one ranked above it.
const RANK_PENALTY: f32 = 0.35;
/// How far a child's number may pass the next best's before the search turns to that (the 1 + ε trick). The slack
/// saves switching back and forth between two moves that are nearly equal.
const THRESHOLD_FACTOR: f32 = 1.4;
/// How much costlier a move seems while another thread is searching it.
const BUSY_PENALTY: f32 = 4.0;
/// Sums stop here, well short of infinity.
const MAX_PROOF_NUMBER: f32 = 1e30;

/// How many moves compete at once. An attack starts with a few, and takes in more the longer they fail to win.
fn width(goal: Goal, work: u64) -> usize {
    match goal {
        Goal::Win => 5 + (work / 1000 + 1).ilog2() as usize,
        Goal::AvoidLoss => usize::MAX,
    }
}

/// A move under consideration, and what is known of the position that it leads to.
struct Child {
    cell: usize,
    board: Bitboard,
    numbers: ProofNumbers,
    busy: bool,
}

/// The moves of one position that may still meet its goal.
struct Children {
    active: Vec<Child>,
    waiting: MoveOrder,
    initial: ProofNumbers,
}

impl Children {
    fn numbers(&self) -> ProofNumbers {
        let mut proof = f32::INFINITY;
        let mut disproof = self.waiting.remaining() as f32 * self.initial.proof;
        for child in &self.active {
            proof = proof.min(child.numbers.disproof);
            disproof += child.numbers.proof;
        }
        ProofNumbers { proof, disproof: disproof.min(MAX_PROOF_NUMBER) }
    }

    /// The index of the child to search next, and the cost of the runner-up.
    fn cheapest(&self) -> (usize, f32) {
        let (mut best, mut least, mut runner_up) = (0, f32::INFINITY, f32::INFINITY);
        for (index, child) in self.active.iter().enumerate() {
            let cost = child.numbers.disproof * if child.busy { BUSY_PENALTY } else { 1.0 };
            runner_up = runner_up.min(cost.max(least));
            if cost < least {
                best = index;
                least = cost;
            }
        }
        (best, runner_up)
    }
}

impl Search<'_> {
    /// Searches below a position until it is settled, or one of its numbers reaches `limit`.
    pub fn dfpn(&mut self, board: &Bitboard, goal: Goal, limit: ProofNumbers, done: &AtomicBool) -> TableEntry {
        let key = TableKey::of(board, goal);
        let started = self.meter.spent();
        self.meter.charge(VISIT_WORK);
        let mut entry = self.table.enter(key).unwrap_or_else(|| self.expand(board, goal));
        if !entry.numbers.is_settled() {
            self.search_children(board, goal, &mut entry, limit, done);
        }
        let work = entry.work.saturating_add((self.meter.spent() - started).try_into().unwrap_or(u32::MAX));
        self.table.put(key, TableEntry { work, busy: false, ..entry });
        entry
    }

    /// Searches the moves of an entry that is not settled, the cheapest first.
    fn search_children(
        &mut self,
        board: &Bitboard,
        goal: Goal,
        entry: &mut TableEntry,
        limit: ProofNumbers,
        done: &AtomicBool,
    ) {
        debug_assert!(!entry.numbers.is_settled());
        let waiting = MoveOrder::new(board, goal, entry.moves);
        let active = Vec::with_capacity(waiting.remaining().min(16));
        let mut children = Children { active, waiting, initial: initial_numbers(board, goal) };
        let started = self.meter.spent();
        // A position seen before is always searched further, so that neither rounding nor other threads can stall us.
        let mut may_return = entry.work == 0;
        loop {
            let work = u64::from(entry.work) + self.meter.spent() - started;
            self.widen(&mut children, board, goal, entry, width(goal, work));
            if let Some(child) = children.active.iter().find(|child| child.numbers == ProofNumbers::DISPROVED) {
                entry.numbers = ProofNumbers::PROVED;
                entry.moves = CellSet::only(child.cell);
                return;
            }
            entry.numbers = children.numbers();
            let at_limit = entry.numbers.proof >= limit.proof || entry.numbers.disproof >= limit.disproof;
            let stopped = self.meter.is_exhausted() || done.load(Ordering::Relaxed);
            if entry.numbers.is_settled() || at_limit && may_return || stopped {
                return;
            }
            let (best, runner_up) = children.cheapest();
            let child = &mut children.active[best];
            let proof = limit.disproof - entry.numbers.disproof + child.numbers.proof;
            let thresholds = ProofNumbers { proof, disproof: limit.proof.min(THRESHOLD_FACTOR * runner_up) };
            child.numbers = self.dfpn(&child.board, goal.opposed(), thresholds, done).numbers;
            child.busy = false;
            if child.numbers == ProofNumbers::PROVED {
                entry.moves = entry.moves.without(children.active.remove(best).cell);
            }
            may_return = true;
        }
    }

    /// Takes in waiting moves up to `width`, and strikes those from the entry that are known to fail.
    fn widen(&mut self, children: &mut Children, board: &Bitboard, goal: Goal, entry: &mut TableEntry, width: usize) {
        while children.active.len() < width
            && let Some(cell) = children.waiting.next()
        {
            self.meter.charge(if has_few_markers(board) { MOVE_WORK + SYMMETRY_WORK } else { MOVE_WORK });
            let (board, _) = oriented(&board.after(cell));
            let known = self.table.get(TableKey::of(&board, goal.opposed()));
            let disproof = children.initial.disproof * (1.0 + RANK_PENALTY * children.active.len() as f32);
            let numbers = match known {
                Some(entry) => entry.numbers,
                None => ProofNumbers { disproof, ..children.initial },
            };
            if numbers == ProofNumbers::PROVED {
                entry.moves = entry.moves.without(cell);
            } else {
                children.active.push(Child { cell, board, numbers, busy: known.is_some_and(|known| known.busy) });
            }
        }
    }
}
