//! Finds a winning strategy from nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::bitboard::Bitboard;
use super::book::Book;
use super::cell_set::CellSet;
use super::forcing::ForcingSearch;
use super::search::{Answer, Precomputed, Search};
use super::sequence::ForcingSequence;
use super::symmetry::canonical;
use super::table::Goal;
use super::verify::{Refutation, WinningStrategy, verify};
use super::{Budget, Engine, GameValue, Unplayable, bitboard_of};
use crate::board::{Board, Side};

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

type BookMoves = BTreeMap<[CellSet; 2], usize>;
type Report<'a> = &'a dyn Fn(Progress);

/// A strategy that the search has found, and that is still to be verified.
pub struct Proof {
    pub winner: Side,
    /// In its stored form.
    pub book: Vec<u8>,
    pub moves: usize,
}

impl Engine {
    /// Finds the winner's strategy with no help from the embedded book or openings. A drawn position has none.
    pub(crate) fn find_proof(&self, board: &Board, report: Report) -> Result<Option<Proof>, Unplayable> {
        let start = bitboard_of(board)?;
        let expected = self.solve(board, Budget::work(0))?.map(|(value, _)| value);
        Ok(self.run_with(Precomputed::default(), Budget::UNLIMITED, |search| {
            let mover_wins = search.find_winner(&start, expected, report)?;
            let moves = search.gather_moves(&start, mover_wins, report)?;
            let winner = if mover_wins { board.turn() } else { !board.turn() };
            Some(Proof { winner, book: Book::write(&moves), moves: moves.len() })
        }))
    }

    /// Plays a strategy against every defence, and returns the number of games if it won them all.
    pub(crate) fn verify(&self, board: &Board, proof: &Proof) -> Result<u64, Refutation> {
        let cells_of = |side| board.moves().iter().filter(move |&&cell| board.marker(cell) == Some(side));
        let start = [proof.winner, !proof.winner].map(|side| cells_of(side).map(|cell| 1 << cell.index()).sum());
        let book = Book::read(&proof.book).unwrap_or_default();
        verify(start, proof.winner == board.turn(), (0..self.threads.get()).map(|_| strategy(book)))
    }
}

impl Search<'_> {
    /// The winner's move for each canonical position that needs one in the book.
    fn gather_moves(&mut self, start: &Bitboard, mover_wins: bool, report: Report) -> Option<BookMoves> {
        let mut pending = if mover_wins { vec![*start] } else { self.defences(start) };
        let mut moves = BookMoves::new();
        let mut seen = FxHashSet::default();
        while let Some(board) = pending.pop() {
            let (cells, symmetry) = canonical(board.cells());
            let started = self.meter.spent();
            if !seen.insert(cells) || self.with_forcing(|forcing| forcing.thorough(&board, SEQUENCE_STEPS)).is_some() {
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
        Some(moves)
    }

    /// Whether the mover wins or the other side does, unless it is a draw. The `expected` value only saves time.
    fn find_winner(&mut self, board: &Bitboard, expected: Option<GameValue>, report: Report) -> Option<bool> {
        let mut goals = match expected {
            Some(GameValue::Win) => vec![Goal::Win],
            Some(GameValue::Loss) => vec![Goal::AvoidLoss],
            _ => vec![Goal::Win, Goal::AvoidLoss],
        };
        while !goals.is_empty() {
            let goal = goals.remove(0);
            match (goal, self.ask_within(board, goal, REPORT_WORK)) {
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
fn strategy(book: Book) -> impl WinningStrategy {
    let mut forcing = ForcingSearch::new();
    move |cube: [u64; 2]| {
        let [winner, loser] = cube.map(CellSet);
        let board = Bitboard::new(winner, loser);
        let moves_of = |sequence: ForcingSequence| sequence.moves().step_by(2).collect();
        // The order only saves time.
        if let Some(sequence) = forcing.quick(&board) {
            return moves_of(sequence);
        }
        if let Some(cell) = book.get(board.cells()) {
            return vec![cell];
        }
        match forcing.thorough(&board, SEQUENCE_STEPS).or_else(|| forcing.shortest(&board, REPLAY_STEPS)) {
            Some(sequence) => moves_of(sequence),
            None => board.threats().iter().take(1).collect(),
        }
    }
}
