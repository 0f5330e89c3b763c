//! The search for forcing sequences: the mover makes three in a line with every move, until two threes come at once.
//!
//! The defender's blocks may make threes too. The mover must then block in turn, and goes on only if that threatens.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::{ALL_LINES, Lines, THROUGH, covered};
use super::sequence::ForcingSequence;
use super::table::hash;
use super::threats::{ForcingMoves, Threats, bridges, pairs};

/// No sequence has this many threats.
const ANY_LENGTH: u8 = 32;
/// Up to this many threats, trying every sequence is cheap.
const SHORT_LENGTH: u8 = 3;
/// The steps that a quick search may take.
const QUICK_STEPS: u64 = 2000;

/// Its private searches return whether they succeeded, and leave the sequence in `found`.
pub struct ForcingSearch {
    quick_failures: FailureCache,
    full_failures: FailureCache,
    found: ForcingSequence,
    steps: u64,
    step_limit: u64,
}

impl ForcingSearch {
    pub fn new() -> ForcingSearch {
        let quick_failures = FailureCache::up_to(1 << 13);
        let full_failures = FailureCache::up_to(1 << 17);
        ForcingSearch { quick_failures, full_failures, found: ForcingSequence::EMPTY, steps: 0, step_limit: 0 }
    }

    /// The positions visited since the last call.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    /// Some winning sequence for the mover. This finds nearly all, and gives up on the rest early.
    pub fn quick(&mut self, board: &Bitboard) -> Option<ForcingSequence> {
        if !board.wins().is_empty() {
            return Some(ForcingSequence::completing(board.wins().first()));
        }
        self.set_step_limit(QUICK_STEPS);
        self.search_dependent(board, 0).then_some(self.found)
    }

    /// Some winning sequence for the mover, unless there is none or `steps` run out.
    pub fn thorough(&mut self, board: &Bitboard, steps: u64) -> Option<ForcingSequence> {
        if let Some(sequence) = self.quick(board) {
            return Some(sequence);
        }
        self.set_step_limit(steps);
        // Short sequences first, since a search of long ones may use up the steps.
        (self.search_all(board, SHORT_LENGTH) || self.search_all(board, ANY_LENGTH)).then_some(self.found)
    }

    /// The shortest winning sequence for the mover.
    ///
    /// Finding one and shortening it may each take `steps`. If the shortening runs out, the longer one is returned.
    pub fn shortest(&mut self, board: &Bitboard, steps: u64) -> Option<ForcingSequence> {
        let known = self.thorough(board, steps);
        if known.is_none() && !self.is_exhausted() {
            return None;
        }
        self.set_step_limit(steps);
        for threats in 0..known.map_or(ANY_LENGTH, |known| known.threats_before_fork()) {
            if self.search_all(board, threats) {
                return Some(self.found);
            } else if self.is_exhausted() {
                break;
            }
        }
        known
    }

    /// Tries the threats that build on the sequence so far, whose markers lie on the lines `touched`.
    ///
    /// Leaving out the others saves trying every combination of threats that have nothing to do with each other.
    fn search_dependent(&mut self, board: &Bitboard, touched: Lines) -> bool {
        self.steps += 1;
        let playable = match ForcingMoves::of(board) {
            ForcingMoves::Fork(cell) => return self.found_fork(board, cell),
            ForcingMoves::Threats(CellSet::EMPTY) => return false,
            ForcingMoves::Threats(playable) => playable,
        };
        if touched != 0 && self.quick_failures.contains(board, ANY_LENGTH) {
            return false;
        }
        let wanted = if touched != 0 && playable.has_several() { touched & board.open_lines() } else { ALL_LINES };
        for [cell, block] in Threats::new(board, playable, wanted) {
            if self.search_dependent(&board.after(cell).after(block), touched | THROUGH[cell]) {
                self.found.prepend([cell, block]);
                return true;
            } else if self.is_exhausted() {
                return false;
            }
        }
        self.quick_failures.insert(board, ANY_LENGTH);
        false
    }

    /// Tries every sequence of at most `threats` threats and a fork.
    fn search_all(&mut self, board: &Bitboard, threats: u8) -> bool {
        self.steps += 1;
        let mut playable = match ForcingMoves::of(board) {
            ForcingMoves::Fork(cell) => return self.found_fork(board, cell),
            ForcingMoves::Threats(playable) => playable,
        };
        if playable.is_empty() || threats == 0 || self.full_failures.contains(board, threats) {
            return false;
        }
        // With no fork in sight, the last threat has to make a two that crosses another.
        if threats == 1 && board.threats().is_empty() {
            playable &= covered(bridges(board));
        }
        let threats_left = if threats == ANY_LENGTH { ANY_LENGTH } else { threats - 1 };
        let both_ways = pairs(board).flat_map(|[low, high]| [[low, high], [high, low]]);
        for [cell, block] in both_ways.filter(|&[cell, _]| playable.contains(cell)) {
            if self.search_all(&board.after(cell).after(block), threats_left) {
                self.found.prepend([cell, block]);
                return true;
            } else if self.is_exhausted() {
                return false;
            }
        }
        self.full_failures.insert(board, threats);
        false
    }

    fn found_fork(&mut self, board: &Bitboard, fork: usize) -> bool {
        self.found = ForcingSequence::forking(board, fork);
        true
    }

    fn set_step_limit(&mut self, steps: u64) {
        self.step_limit = self.steps.saturating_add(steps);
    }

    fn is_exhausted(&self) -> bool {
        self.steps >= self.step_limit
    }
}

/// Recent positions in which a search failed, each with the number of threats that it was allowed.
///
/// It starts small and starts over when it grows, since most searches are too short to repay clearing a large one.
struct FailureCache {
    /// A power of two in length.
    slots: Vec<([CellSet; 2], u8)>,
    inserted: usize,
    limit: usize,
}

impl FailureCache {
    fn up_to(limit: usize) -> FailureCache {
        FailureCache { slots: vec![Default::default(); 512], inserted: 0, limit }
    }

    fn contains(&self, board: &Bitboard, threats: u8) -> bool {
        let (cells, allowed) = self.slots[self.slot(board)];
        cells == board.cells() && allowed >= threats
    }

    fn insert(&mut self, board: &Bitboard, threats: u8) {
        self.inserted += 1;
        if self.slots.len() < self.limit.min(self.inserted) {
            self.slots = vec![Default::default(); self.limit.min(16 * self.slots.len())];
        }
        let slot = self.slot(board);
        self.slots[slot] = (board.cells(), threats);
    }

    fn slot(&self, board: &Bitboard) -> usize {
        (hash(board.cells()) >> 32) as usize & (self.slots.len() - 1)
    }
}
