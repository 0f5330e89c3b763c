//! The first look at a position: whether it is settled at once, and otherwise which moves need a search.

use super::GameValue;
use super::bitboard::Bitboard;
use super::bounds::{mover_cannot_win, undominated_moves};
use super::cell_set::CellSet;
use super::search::Search;
use super::sequence::ForcingSequence;
use super::symmetry::{distinct_moves, has_few_markers};
use super::table::{Goal, ProofNumbers, TableEntry};

impl Search<'_> {
    pub fn expand(&mut self, board: &Bitboard, goal: Goal) -> TableEntry {
        let disproved = TableEntry::new(ProofNumbers::DISPROVED, CellSet::EMPTY);
        let proved_by = |cell| TableEntry::new(ProofNumbers::PROVED, CellSet::only(cell));
        if goal == Goal::AvoidLoss && board.empty().is_empty() {
            return TableEntry::new(ProofNumbers::PROVED, CellSet::EMPTY);
        }
        if goal == Goal::Win && (board.empty().is_empty() || mover_cannot_win(board)) {
            return disproved;
        }
        if let Some(sequence) = self.quick_sequence(board) {
            return proved_by(sequence.first_move());
        }
        let mut moves = undominated_moves(board);
        if has_few_markers(board) {
            if let Some(cell) = self.precomputed.book.get(board.cells()) {
                return proved_by(cell);
            }
            match self.precomputed.opening(board) {
                Some((value, Some(cell))) if value == GameValue::Win || goal == Goal::AvoidLoss => {
                    return proved_by(cell);
                }
                Some(_) => return disproved,
                None => moves = distinct_moves(board.cells(), moves),
            }
        }
        let moves = self.safe_moves(board, moves);
        if moves.is_empty() { disproved } else { TableEntry::new(ProofNumbers::UNBOUNDED, moves) }
    }

    /// A forcing sequence for the mover, if a quick search finds one. What it misses, the proof search finds.
    pub fn quick_sequence(&mut self, board: &Bitboard) -> Option<ForcingSequence> {
        self.with_forcing(|forcing| forcing.quick(board))
    }

    /// The block, if the waiter threatens; otherwise `moves`, less those found to lose to a forcing sequence.
    ///
    /// The mover must have no line to complete. A sequence that wins against a move also wins against a pass, so its
    /// zone strikes out other moves too.
    pub fn safe_moves(&mut self, board: &Bitboard, mut moves: CellSet) -> CellSet {
        debug_assert!(board.wins().is_empty());
        let threats = board.threats();
        if !threats.is_empty() {
            return if threats.has_several() { CellSet::EMPTY } else { threats };
        }
        let passed = board.passed();
        let Some(threat) = self.quick_sequence(&passed) else { return moves };
        moves &= threat.zone(&passed);
        for cell in moves.iter() {
            if moves.contains(cell)
                && let Some(sequence) = self.quick_sequence(&board.after(cell))
            {
                moves &= sequence.zone(&passed).without(cell);
            }
        }
        moves
    }
}
