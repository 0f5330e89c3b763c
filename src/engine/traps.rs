//! Which moves a fallible opponent is likely to answer wrongly. This only orders moves that proof cannot tell apart.
//!
//! The opponent is imagined to play as most people and programs do: it blocks, makes a fork, stops a fork, or else
//! takes a cell on many promising lines. It does not see forcing sequences coming.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::{THROUGH, covered_and_crossed};
use super::move_order::MoveOrder;
use super::search::Search;
use super::table::Goal;

/// The work charged for a position, beside its forcing sequences.
const POSITION_WORK: u64 = 20;
/// How many of our own free moves are looked ahead at most, and how many moves and replies are tried at each.
const DEPTH: u32 = 6;
const MOVES: usize = 6;
const REPLIES: usize = 4;

/// How a game is expected to go, from `LOST` to `WON`.
type Score = f32;
const LOST: Score = -1.0;
const OPEN: Score = 0.0;
const WON: Score = 1.0;

impl Search<'_> {
    /// The moves from best score to worst, equals in their given order, and how many share the best.
    pub fn order_by_trap_score(&mut self, board: &Bitboard, moves: &[usize]) -> (Vec<usize>, usize) {
        let mut rated: Vec<_> = moves.iter().map(|&cell| (cell, OPEN)).collect();
        'deepening: for depth in 0..DEPTH {
            for (cell, known) in &mut rated {
                let score = self.move_score(board, *cell, depth);
                if self.meter.is_exhausted() {
                    break 'deepening;
                }
                *known = score;
            }
            if rated.iter().any(|&(_, score)| score == WON) {
                break;
            }
        }
        rated.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let equals = rated.iter().take_while(|(_, score)| *score == rated[0].1).count();
        (rated.into_iter().map(|(cell, _)| cell).collect(), equals)
    }

    /// The mean over the likely replies, with `depth` more free moves of our own to follow.
    fn move_score(&mut self, board: &Bitboard, cell: usize, depth: u32) -> Score {
        let next = board.after(cell);
        let replies = likely_replies(&next).iter().take(REPLIES);
        let count = replies.clone().count().max(1);
        replies.map(|reply| self.score(&next.after(reply), depth)).sum::<f32>() / count as f32
    }

    fn score(&mut self, board: &Bitboard, depth: u32) -> Score {
        self.meter.charge(POSITION_WORK);
        if self.quick_sequence(board).is_some() {
            return WON;
        }
        let forced = !board.threats().is_empty();
        if board.empty().is_empty() || depth == 0 && !forced || self.meter.is_exhausted() {
            return OPEN;
        }
        let mut best = LOST;
        for cell in MoveOrder::new(board, Goal::Win, self.safe_moves(board, board.empty())).take(MOVES) {
            best = best.max(self.move_score(board, cell, depth - u32::from(!forced)));
            if best == WON {
                break;
            }
        }
        best
    }
}

/// What the imagined opponent might play. It must have no line to complete.
fn likely_replies(board: &Bitboard) -> CellSet {
    debug_assert!(board.wins().is_empty());
    let forks = |side: &Bitboard| covered_and_crossed(side.open_twos()).1 & board.empty();
    let urgent = [board.threats(), forks(board), forks(&board.passed())].into_iter().find(|cells| !cells.is_empty());
    urgent.unwrap_or_else(|| {
        let untouched = board.open_lines() & !board.mover.ones;
        let weighted = [(4, board.open_ones()), (3, board.passed().open_ones()), (2, untouched)];
        let worth = |cell: usize| {
            weighted.iter().map(|(weight, lines)| weight * (lines & THROUGH[cell]).count_ones()).sum::<u32>()
        };
        let best = board.empty().iter().map(worth).max().unwrap_or(0);
        board.empty().iter().filter(|&cell| worth(cell) == best).collect()
    })
}
