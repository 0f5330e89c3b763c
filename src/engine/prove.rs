//! Finds the first player's strategy from nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::bitboard::Bitboard;
use super::book::Book;
use super::cell_set::CellSet;
use super::forcing::Forcer;
use super::search::{Answer, Search};
use super::sequence::ForcingSequence;
use super::symmetry::canonical;
use super::table::Goal;
use super::verify::StrategyForX;

/// The work between two reports of progress.
const REPORT_WORK: u64 = 1_000_000;

/// How far the search for a strategy has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The win is not proven yet.
    Searching { positions: usize },
    /// The win is proven, and its moves are being gathered.
    Gathering { moves: usize },
}

impl Search<'_> {
    /// The stored form of a book that wins from the empty cube, if there is one, and its number of moves.
    pub fn find_book(&mut self, report: &mut dyn FnMut(Progress)) -> Option<(Vec<u8>, usize)> {
        while self.ask_briefly(&Bitboard::default(), Goal::Win, REPORT_WORK) == Answer::Unknown {
            report(Progress::Searching { positions: self.table.len() });
        }
        let mut moves = BTreeMap::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![Bitboard::default()];
        while let Some(board) = pending.pop() {
            let (cells, symmetry) = canonical(board.cells());
            if !seen.insert(cells) || self.force(|forcer| forcer.thorough(&board, u64::MAX)).is_some() {
                continue;
            }
            let Answer::Yes(cell) = self.ask(&board, Goal::Win) else { return None };
            if board.threats().is_empty() {
                moves.insert(cells, symmetry.apply(CellSet::only(cell)).first());
                report(Progress::Gathering { moves: moves.len() });
            }
            let next = board.after(cell);
            pending.extend(self.safe_moves(&next, next.empty()).iter().map(|defence| next.after(defence)));
        }
        Some((Book::write(&moves), moves.len()))
    }
}

/// Play from a book: the book's move, or else a forcing sequence, or else the block that is due.
pub fn strategy(book: Book) -> impl StrategyForX {
    let mut forcer = Forcer::new();
    move |cube: [u64; 2]| {
        let [x, o] = cube.map(CellSet::from_bits);
        let board = Bitboard::new(x, o);
        let moves_of = |sequence: ForcingSequence| sequence.moves().step_by(2).collect();
        // The book holds no position with a forcing sequence, so the order only saves time.
        (forcer.quick(&board).map(moves_of))
            .or_else(|| book.get([x, o]).map(|cell| vec![cell]))
            .or_else(|| forcer.thorough(&board, u64::MAX).map(moves_of))
            .unwrap_or_else(|| board.threats().iter().take(1).collect())
    }
}
