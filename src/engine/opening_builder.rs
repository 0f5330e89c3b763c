//! Fills in the table of openings.
//!
//! The openings take turns, each with twice the work of its last turn, so the easy ones are decided first. They share
//! one transposition table: a turn goes on where the last one stopped, and uses what was proven of parents and children.

use std::cmp::Reverse;
use std::io;

use super::bitboard::Bitboard;
use super::book::Book;
use super::openings::{MAX_OPENING_MARKERS, Opening, OpeningStatus, OpeningTable};
use super::search::{Precomputed, Search};
use super::symmetry::oriented;
use super::table::{Goal, TableKey};
use super::value::Solution;
use super::{Budget, Engine};

const FIRST_WORK: u64 = 1 << 18;
/// The work between two guesses at which side wins.
const GUESS_WORK: u64 = 1 << 20;
/// How many times more work goes into the win that looks likelier than into the other side's.
const LIKELIER_GOAL_WEIGHT: u64 = 6;

impl Engine {
    /// The table with more of its openings of at most `markers` markers solved: all, unless the budget runs out.
    ///
    /// `save` gets the table after each turn, and the opening that had the turn.
    pub(crate) fn solve_openings(
        &self,
        known: &OpeningTable,
        markers: usize,
        budget: Budget,
        mut save: impl FnMut(&OpeningTable, &Opening) -> io::Result<()>,
    ) -> io::Result<OpeningTable> {
        let mut table = known.clone();
        let precomputed = Precomputed { book: Book::embedded(), openings: Some(known) };
        self.run_with(precomputed, budget, |search| {
            while let Some((index, last_work)) = next_turn(&table, markers) {
                let work = last_work.saturating_mul(2).max(FIRST_WORK);
                table.classes[index].status = match search.take_turn(&table.classes[index].board(), work) {
                    Some(solution) => OpeningStatus::Solved(solution),
                    None if search.meter.is_exhausted() => break,
                    None => OpeningStatus::Undecided(work),
                };
                save(&table, &table.classes[index])?;
            }
            Ok(table)
        })
    }
}

impl Search<'_> {
    fn take_turn(&mut self, board: &Bitboard, work: u64) -> Option<Solution> {
        let step = work.min(GUESS_WORK);
        for _ in 0..work / step {
            let solution = self.value_within(board, step / LIKELIER_GOAL_WEIGHT);
            if solution.is_some() || self.meter.is_exhausted() {
                return solution;
            }
            self.ask_within(board, self.likelier_to_settle(board), step);
        }
        self.value_within(board, 0)
    }

    /// The question to press: `Win` if the mover's win looks easier to prove than the other side's.
    fn likelier_to_settle(&self, board: &Bitboard) -> Goal {
        let numbers = |goal| self.table.get(TableKey::of(&oriented(board).0, goal)).map(|entry| entry.numbers);
        match (numbers(Goal::Win), numbers(Goal::AvoidLoss)) {
            (Some(win), Some(safety)) if win.proof < safety.disproof => Goal::Win,
            _ => Goal::AvoidLoss,
        }
    }
}

/// The index of the opening that has had least work, and that work. Those with most markers wait for all the others.
fn next_turn(table: &OpeningTable, markers: usize) -> Option<(usize, u64)> {
    let open = table.classes.iter().enumerate().filter_map(|(index, opening)| match opening.status {
        OpeningStatus::Undecided(work) if opening.moves.len() <= markers => Some((opening.moves.len(), work, index)),
        _ => None,
    });
    // In a round, children go before their parents.
    let (_, work, index) =
        open.min_by_key(|&(length, work, _)| (length == MAX_OPENING_MARKERS, work, Reverse(length)))?;
    Some((index, work))
}
