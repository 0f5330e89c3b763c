//! The first look at a position: whether it is settled at once, and otherwise which moves need a search.

use super::GameValue;
use super::bitboard::Bitboard;
use super::bounds::{mover_cannot_win, undominated_moves};
use super::cell_set::CellSet;
use super::descent::has_few_markers;
use super::search::Search;
use super::sequence::ForcingSequence;
use super::symmetry::distinct_moves;
use super::table::{Effort, Goal, TableEntry};

impl Search<'_> {
    pub fn expand(&mut self, board: &Bitboard, goal: Goal) -> TableEntry {
        if board.empty().is_empty() {
            return TableEntry::new(if goal == Goal::Win { Effort::DISPROVED } else { Effort::PROVED }, CellSet::EMPTY);
        }
        if goal == Goal::Win && mover_cannot_win(board) {
            return TableEntry::new(Effort::DISPROVED, CellSet::EMPTY);
        }
        if let Some(sequence) = self.sequence(board) {
            return TableEntry::new(Effort::PROVED, CellSet::only(sequence.first_move()));
        }
        let mut moves = undominated_moves(board);
        if has_few_markers(board) {
            if let Some(cell) = self.givens.book.get(board.cells()) {
                return TableEntry::new(Effort::PROVED, CellSet::only(cell));
            }
            match (self.givens.opening(board), goal) {
                (Some((GameValue::Win, Some(cell))), _) | (Some((_, Some(cell))), Goal::AvoidLoss) => {
                    return TableEntry::new(Effort::PROVED, CellSet::only(cell));
                }
                (Some(_), _) => return TableEntry::new(Effort::DISPROVED, CellSet::EMPTY),
                (None, _) => {}
            }
            moves = distinct_moves(board.cells(), moves);
        }
        let moves = self.safe_moves(board, moves);
        TableEntry::new(if moves.is_empty() { Effort::DISPROVED } else { Effort::UNBOUNDED }, moves)
    }

    /// A forcing sequence for the mover, if a quick search finds one. What it misses, the proof search finds.
    fn sequence(&mut self, board: &Bitboard) -> Option<ForcingSequence> {
        self.force(|forcer| forcer.quick(board))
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
        let Some(threat) = self.sequence(&passed) else { return moves };
        moves &= threat.zone(&passed);
        for cell in moves.iter() {
            if moves.contains(cell)
                && let Some(sequence) = self.sequence(&board.after(cell))
            {
                moves &= sequence.zone(&passed).without(cell);
            }
        }
        moves
    }
}
