//! The value of a position, from the answers to two questions: can the mover win, and can it avoid losing?

use super::bitboard::Bitboard;
use super::search::{Answer, Search};
use super::table::Goal;
use super::value::{GameValue, Solution};

/// The steps allowed for finding the shortest forcing sequence, whatever the budget: play from the book relies on it.
pub const SHORTEST_SEQUENCE_STEPS: u64 = 400_000;

/// The work that each open question gets in successive rounds. Doubling keeps a hard one from starving an easy one.
pub fn doubling_work() -> impl Iterator<Item = u64> {
    (13..u64::BITS).map(|power| 1 << power)
}

impl Search<'_> {
    /// The mover's value, if the meter allows, and a move that achieves it. The cube must not be full.
    pub fn solve(&mut self, board: &Bitboard) -> Option<(GameValue, usize)> {
        assert!(!board.empty().is_empty(), "there is no move to choose");
        if let Some(cell) = self.known_win(board) {
            return Some((GameValue::Win, cell));
        }
        let (value, cell) = self.solve_by_search(board)?;
        if let Some(cell) = cell {
            return Some((value, cell));
        }
        let moves = self.candidates(board);
        Some((value, self.hardest_defence(board, &moves)))
    }

    /// The solution, if `work` on each goal settles it.
    pub fn value_within(&mut self, board: &Bitboard, work: u64) -> Option<Solution> {
        let win = self.ask_within(board, Goal::Win, work);
        if let Answer::Yes(cell) = win {
            return Some((GameValue::Win, Some(cell)));
        }
        match (win, self.ask_within(board, Goal::AvoidLoss, work)) {
            (_, Answer::No) => Some((GameValue::Loss, None)),
            (Answer::No, Answer::Yes(cell)) => Some((GameValue::Draw, Some(cell))),
            _ => None,
        }
    }

    /// The move of the book or of the shortest forcing sequence.
    pub fn known_win(&mut self, board: &Bitboard) -> Option<usize> {
        // The book holds only positions that have no forcing sequence, and spares the search for one.
        let from_book = self.precomputed.book.get(board.cells());
        from_book.or_else(|| {
            Some(self.with_forcing(|forcing| forcing.shortest(board, SHORTEST_SEQUENCE_STEPS))?.first_move())
        })
    }

    /// Like `value_within`, for as long as the meter allows.
    pub fn solve_by_search(&mut self, board: &Bitboard) -> Option<Solution> {
        for work in doubling_work() {
            let solution = self.value_within(board, work);
            if solution.is_some() || self.meter.is_exhausted() {
                return solution;
            }
        }
        None
    }
}
