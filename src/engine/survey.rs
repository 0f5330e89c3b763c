//! Fills in the table of openings.
//!
//! The openings take turns, each with twice the work of its last turn, so the easy ones are decided first. They share
//! one proof table: a turn goes on where the last one stopped, and uses what was proven of parents and children.

use super::bitboard::Bitboard;
use super::descent::oriented;
use super::openings::{Knowledge, MOST_MARKERS, Opening, Openings};
use super::search::{Givens, Search};
use super::solve::Solution;
use super::table::{Goal, TableKey};
use super::{Budget, Engine};

const FIRST_WORK: u64 = 1 << 18;
/// The work between two guesses at which side wins.
const GUESS_WORK: u64 = 1 << 20;
/// How many times more work goes into the win that looks likelier than into the other side's.
const FAVOUR: u64 = 6;

impl Engine {
    /// The table with more of its openings of at most `markers` markers solved: all, unless the budget runs out.
    ///
    /// `save` gets the table after each turn, and the opening that had the turn.
    pub(crate) fn survey<E>(
        &self,
        known: &Openings,
        markers: usize,
        budget: Budget,
        mut save: impl FnMut(&Openings, &Opening) -> Result<(), E>,
    ) -> Result<Openings, E> {
        let mut table = known.clone();
        self.run_with(Givens::book_and(known), budget, |search| {
            while let Some((place, withstood)) = next_turn(&table, markers) {
                let work = withstood.saturating_mul(2).max(FIRST_WORK);
                table.classes[place].knowledge = match search.take_turn(&table.classes[place].board(), work) {
                    Some(solution) => Knowledge::Solved(solution),
                    None if search.meter.is_exhausted() => break,
                    None => Knowledge::Withstood(work),
                };
                save(&table, &table.classes[place])?;
            }
            Ok(table)
        })
    }
}

impl Search<'_> {
    fn take_turn(&mut self, board: &Bitboard, work: u64) -> Option<Solution> {
        let slice = work.min(GUESS_WORK);
        for _ in 0..work / slice {
            let solution = self.value_within(board, slice / FAVOUR);
            if solution.is_some() || self.meter.is_exhausted() {
                return solution;
            }
            self.ask_briefly(board, self.likelier_to_settle(board), slice);
        }
        self.value_within(board, 0)
    }

    /// The question to press: `Win` if the mover's win looks easier to prove than the other side's.
    fn likelier_to_settle(&self, board: &Bitboard) -> Goal {
        let effort = |goal| self.table.get(TableKey::of(&oriented(board).0, goal)).map(|entry| entry.effort);
        match (effort(Goal::Win), effort(Goal::AvoidLoss)) {
            (Some(win), Some(safety)) if win.proof < safety.disproof => Goal::Win,
            _ => Goal::AvoidLoss,
        }
    }
}

/// The place of the opening that has had least work, and that work. Those with most markers wait for all the others.
fn next_turn(table: &Openings, markers: usize) -> Option<(usize, u64)> {
    let open = table.classes.iter().enumerate().filter_map(|(place, opening)| match opening.knowledge {
        Knowledge::Withstood(work) if opening.moves.len() <= markers => Some((opening.moves.len(), work, place)),
        _ => None,
    });
    // In a round, children go before their parents.
    let first = open.min_by_key(|&(length, work, _)| (length == MOST_MARKERS, work, MOST_MARKERS - length));
    first.map(|(_, work, place)| (place, work))
}
