//! The choice of a move: the best that can be proven, and among equals the one that is hardest to answer.

use std::cmp::Reverse;

use super::bitboard::Bitboard;
use super::move_order::MoveOrder;
use super::search::{Answer, Search};
use super::solve::doubling_work;
use super::symmetry::oriented;
use super::table::{Goal, TableKey};
use super::value::{GameValue, Solution};

/// The steps allowed for finding a forcing sequence against one move.
const DEFENCE_STEPS: u64 = 5_000;
/// The work spent on the value of a position whose move is forced.
const FORCED_WORK: u64 = 50_000;
/// How many unrefuted moves are tested side by side.
const MOVES_AT_ONCE: usize = 3;

impl Search<'_> {
    /// A move, and its value if that was proven on the way. The cube must not be full.
    pub fn choose(&mut self, board: &Bitboard) -> (usize, Option<GameValue>) {
        assert!(!board.empty().is_empty(), "there is no move to choose");
        if let Some(cell) = self.known_win(board) {
            return (cell, Some(GameValue::Win));
        }
        let forced = !board.threats().is_empty();
        let limit = if forced { self.meter.at_most(FORCED_WORK) } else { self.meter.share(3) };
        match self.within(limit, |search| search.solve_by_search(board)) {
            Some((GameValue::Win, Some(cell))) => (cell, Some(GameValue::Win)),
            solution if forced => (board.threats().first(), solution.map(|(value, _)| value)),
            solution => self.choose_without_a_win(board, solution),
        }
    }

    fn choose_without_a_win(&mut self, board: &Bitboard, solution: Option<Solution>) -> (usize, Option<GameValue>) {
        let candidates = self.candidates(board);
        let (moves, best_count) =
            self.within(self.meter.share(2), |search| search.order_by_trap_score(board, &candidates));
        let unrefuted = match (solution, self.ask_within(board, Goal::AvoidLoss, 0)) {
            (Some((_, Some(safe))), _) | (_, Answer::Yes(safe)) => self.first_proven_safe(board, &moves).or(Some(safe)),
            (None, Answer::Unknown) => self.hardest_to_refute(board, &moves),
            _ => None,
        };
        match unrefuted {
            Some(cell) => (cell, solution.map(|(value, _)| value)),
            None => (self.hardest_defence(board, &moves[..best_count]), Some(GameValue::Loss)),
        }
    }

    /// The moves that are not seen to lose at once, those that attack most first.
    ///
    /// Threats come last: anybody finds the reply, and they use up twos that a later attack would need.
    pub fn candidates(&mut self, board: &Bitboard) -> Vec<usize> {
        let mut moves: Vec<_> = MoveOrder::new(board, Goal::Win, self.safe_moves(board, board.empty())).collect();
        moves
            .retain(|&cell| self.with_forcing(|forcing| forcing.thorough(&board.after(cell), DEFENCE_STEPS)).is_none());
        moves.sort_by_key(|&cell| !board.after(cell).threats().is_empty());
        moves
    }

    /// The first of the moves that is shown not to lose.
    fn first_proven_safe(&mut self, board: &Bitboard, moves: &[usize]) -> Option<usize> {
        moves.iter().copied().find(|&cell| {
            self.within(self.meter.share(2), |search| search.ask(&board.after(cell), Goal::Win)) == Answer::No
        })
    }

    /// The first of the moves that withstand the longest search for a refutation, unless all are refuted.
    fn hardest_to_refute(&mut self, board: &Bitboard, moves: &[usize]) -> Option<usize> {
        let mut unrefuted: Vec<_> = moves.iter().map(|&cell| (cell, 0)).collect();
        for work in doubling_work() {
            let mut index = 0;
            while index < unrefuted.len().min(MOVES_AT_ONCE) && unrefuted.len() > 1 && !self.meter.is_exhausted() {
                let (cell, withstood) = &mut unrefuted[index];
                let started = self.meter.spent();
                match self.ask_within(&board.after(*cell), Goal::Win, work) {
                    Answer::No => return Some(*cell),
                    Answer::Yes(_) => drop(unrefuted.remove(index)),
                    Answer::Unknown => {
                        // Rounding down makes equals of the moves that have come through the same round.
                        *withstood = (self.meter.spent() - started).max(1).ilog2().max(*withstood);
                        index += 1;
                    }
                }
            }
            if unrefuted.len() <= 1 || self.meter.is_exhausted() {
                break;
            }
        }
        first_best(unrefuted, |(_, withstood)| withstood).map(|(cell, _)| cell)
    }

    /// In a lost position, the hardest of `moves` to answer, or with none, the cell that holds out longest.
    pub fn hardest_defence(&mut self, board: &Bitboard, moves: &[usize]) -> usize {
        if !board.threats().is_empty() {
            return board.threats().first();
        }
        if let Some(cell) = first_best(moves.iter().copied(), |cell| self.difficulty(&board.after(cell))) {
            return cell;
        }
        let length_of_win = |cell| {
            let sequence = self.with_forcing(|forcing| forcing.shortest(&board.after(cell), DEFENCE_STEPS));
            sequence.map_or(usize::MAX, |sequence| sequence.moves().len())
        };
        let every_move = MoveOrder::new(board, Goal::Win, board.empty());
        first_best(every_move, length_of_win).expect("an unfinished game has an empty cell")
    }

    /// How hard a won position is to win: the more work its proof took and the fewer moves are safe, the harder.
    fn difficulty(&mut self, board: &Bitboard) -> u64 {
        if !board.threats().is_empty() {
            return 0;
        }
        let work = self.table.get(TableKey::of(&oriented(board).0, Goal::Win)).map_or(1, |entry| entry.work);
        64 * u64::from(work) / u64::from(1 + self.safe_moves(board, board.empty()).len())
    }
}

/// The first of the items with the greatest key.
fn first_best<T: Copy, M: Ord>(items: impl IntoIterator<Item = T>, mut key: impl FnMut(T) -> M) -> Option<T> {
    items.into_iter().min_by_key(|&item| Reverse(key(item)))
}
