//! Finds a winning strategy from nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::GameValue;
use super::bitboard::Bitboard;
use super::book::Book;
use super::cell_set::CellSet;
use super::forcing::Forcer;
use super::search::{Answer, Search};
use super::sequence::ForcingSequence;
use super::symmetry::canonical;
use super::table::Goal;
use super::verify::Strategy;

/// The work between two reports of progress.
const REPORT_WORK: u64 = 1_000_000;
/// The steps allowed for finding a forcing sequence. Trying every sequence can take hours where a side has many twos,
/// so past this a position gets a move in the book like any other.
const SEQUENCE_STEPS: u64 = 1_000_000;
/// Play from the book meets positions in other orientations, where the same sequence may take longer to find.
const REPLAY_STEPS: u64 = 100 * SEQUENCE_STEPS;

/// How far the search for a strategy has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The win is not proven yet.
    Searching { positions: usize },
    /// The win is proven, and its moves are being gathered.
    Gathering { moves: usize },
}

/// A strategy that the search has found, and that is still to be verified.
pub struct Proof {
    /// Whether it is for the side to move, or for the other.
    pub mover_wins: bool,
    /// In its stored form.
    pub book: Vec<u8>,
    pub moves: usize,
}

impl Search<'_> {
    /// The strategy of whichever side wins. The `expected` value only saves searching for the other side's win.
    pub fn find_proof(
        &mut self,
        start: &Bitboard,
        expected: Option<GameValue>,
        report: &mut dyn FnMut(Progress),
    ) -> Option<Proof> {
        let mover_wins = self.find_winner(start, expected, report)?;
        let mut pending = if mover_wins { vec![*start] } else { self.defences(start) };
        let mut moves = BTreeMap::new();
        let mut seen = FxHashSet::default();
        while let Some(board) = pending.pop() {
            let (cells, symmetry) = canonical(board.cells());
            let started = self.meter.spent();
            if !seen.insert(cells) || self.force(|forcer| forcer.thorough(&board, SEQUENCE_STEPS)).is_some() {
                continue;
            }
            let gave_up = self.meter.spent() - started >= SEQUENCE_STEPS;
            let Answer::Yes(cell) = self.ask(&board, Goal::Win) else { return None };
            if board.threats().is_empty() || gave_up {
                moves.insert(cells, symmetry.apply(CellSet::only(cell)).first());
                report(Progress::Gathering { moves: moves.len() });
            }
            pending.extend(self.defences(&board.after(cell)));
        }
        Some(Proof { mover_wins, book: Book::write(&moves), moves: moves.len() })
    }

    /// Whether the mover wins or the other side does, unless it is a draw.
    fn find_winner(
        &mut self,
        board: &Bitboard,
        expected: Option<GameValue>,
        report: &mut dyn FnMut(Progress),
    ) -> Option<bool> {
        let mut goals = match expected {
            Some(GameValue::Win) => vec![Goal::Win],
            Some(GameValue::Loss) => vec![Goal::AvoidLoss],
            _ => vec![Goal::Win, Goal::AvoidLoss],
        };
        while !goals.is_empty() {
            let goal = goals.remove(0);
            match (goal, self.ask_briefly(board, goal, REPORT_WORK)) {
                (Goal::Win, Answer::Yes(_)) => return Some(true),
                (Goal::AvoidLoss, Answer::No) => return Some(false),
                (_, Answer::Unknown) => goals.push(goal),
                _ => {}
            }
            report(Progress::Searching { positions: self.table.len() });
        }
        None
    }

    /// The positions after each of the loser's moves that no forcing sequence is seen to punish.
    fn defences(&mut self, board: &Bitboard) -> Vec<Bitboard> {
        self.safe_moves(board, board.empty()).iter().map(|defence| board.after(defence)).collect()
    }
}

/// Play from a book: the book's move, or else a forcing sequence, or else the block that is due.
pub fn strategy(book: Book) -> impl Strategy {
    let mut forcer = Forcer::new();
    move |cube: [u64; 2]| {
        let [winner, loser] = cube.map(CellSet::from_bits);
        let board = Bitboard::new(winner, loser);
        let moves_of = |sequence: ForcingSequence| sequence.moves().step_by(2).collect();
        // The order only saves time.
        (forcer.quick(&board).map(moves_of))
            .or_else(|| book.get(board.cells()).map(|cell| vec![cell]))
            .or_else(|| forcer.thorough(&board, SEQUENCE_STEPS).map(moves_of))
            .or_else(|| forcer.shortest(&board, REPLAY_STEPS).map(moves_of))
            .unwrap_or_else(|| board.threats().iter().take(1).collect())
    }
}
