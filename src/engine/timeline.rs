//! What is proven about each position of one game, and where that game turned.

use serde::{Deserialize, Serialize};

use super::GameValue;
use crate::board::{Cell, Outcome, Side};

/// The value of a position lies between these two, for the side to move.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    lower: GameValue,
    upper: GameValue,
    /// A move that achieves `lower`.
    best: Option<Cell>,
}

/// Bounds for each position, by the number of moves before it.
pub struct Timeline {
    moves: Vec<Cell>,
    /// How many of the moves neither side chose.
    opening: usize,
    bounds: Vec<Bounds>,
}

/// Where a side gave up a chance that it is proven to have had. Moves are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct TurningPoint {
    /// It was one of that side's moves from `first` to `last`.
    pub first: usize,
    pub last: usize,
    /// What the side had at least before `first`. It is a loss if no chance was proven: then there may have been none.
    pub before: GameValue,
    /// What it had at most after `last`.
    pub after: GameValue,
    /// The number of a cell that keeps what it had at `first`.
    pub better: Option<usize>,
}

impl Timeline {
    /// A game of which only the outcome is known.
    pub fn new(moves: &[Cell], opening: usize, outcome: Option<Outcome>) -> Timeline {
        let unknown = Bounds { lower: GameValue::Loss, upper: GameValue::Win, best: None };
        let mut timeline = Timeline { moves: moves.into(), opening, bounds: vec![unknown; moves.len() + 1] };
        if let Some(outcome) = outcome {
            let value = if outcome == Outcome::Draw { GameValue::Draw } else { GameValue::Loss };
            timeline.set_value(moves.len(), value, None);
        }
        timeline
    }

    pub fn set_value(&mut self, index: usize, value: GameValue, best: Option<Cell>) {
        self.set_lower_bound(index, value, best);
        self.set_upper_bound(index, value);
    }

    pub fn set_lower_bound(&mut self, index: usize, lower: GameValue, best: Option<Cell>) {
        let Some(bounds) = self.bounds.get_mut(index) else { return };
        if lower > bounds.lower || lower == bounds.lower && bounds.best.is_none() {
            bounds.lower = lower;
            bounds.best = best;
            // A move that was played must never be offered as the better one.
            if best.is_some() && best.as_ref() == self.moves.get(index) {
                self.set_upper_bound(index + 1, !lower);
            }
        }
    }

    /// What the mover cannot have, the other side is sure of: after the next move, and by playing the last.
    pub fn set_upper_bound(&mut self, index: usize, upper: GameValue) {
        self.bounds[index].upper = self.bounds[index].upper.min(upper);
        self.set_lower_bound(index + 1, !upper, None);
        if let Some(before) = index.checked_sub(1) {
            self.set_lower_bound(before, !upper, Some(self.moves[before]));
        }
    }

    /// The least and the most that a position is worth to a side.
    pub fn bounds(&self, index: usize, side: Side) -> [GameValue; 2] {
        let Bounds { lower, upper, .. } = self.bounds[index];
        if side == Side::of_move(index) { [lower, upper] } else { [!upper, !lower] }
    }

    pub fn value(&self, index: usize, side: Side) -> Option<GameValue> {
        let [lower, upper] = self.bounds(index, side);
        (lower == upper).then_some(lower)
    }

    /// Where the game came to the last value that is known. There is none if it is not known to have had another.
    pub fn turning_point(&self) -> Option<TurningPoint> {
        let end = (0..self.bounds.len()).rfind(|&index| self.value(index, Side::X).is_some())?;
        let result = |side| self.bounds(end, side)[0];
        let own_bounds = |index| self.bounds(index, Side::of_move(index));
        let (first, last) = match (self.opening..end)
            .rfind(|&index| own_bounds(index)[0] > result(Side::of_move(index)))
        {
            Some(first) => {
                let side = Side::of_move(first);
                (first, (first..end).find(|&index| self.bounds(index + 1, side)[1] <= result(side))?)
            }
            None => {
                let loser = [Side::X, Side::O].into_iter().find(|&side| result(side) == GameValue::Loss)?;
                let in_doubt = |&index: &usize| Side::of_move(index) == loser && own_bounds(index)[1] > GameValue::Loss;
                ((self.opening..end).find(in_doubt)?, (self.opening..end).rfind(in_doubt)?)
            }
        };
        Some(self.turn_between(first, last))
    }

    /// Each time that a side is proven to have had a win, and next is proven to have none.
    pub fn thrown_wins(&self) -> Vec<TurningPoint> {
        let thrown_from = |first: usize| {
            let bounds = |index| self.bounds(index, Side::of_move(first));
            let is_settled = |[lower, upper]: [GameValue; 2]| lower == GameValue::Win || upper < GameValue::Win;
            let last = (first..self.moves.len()).find(|&index| is_settled(bounds(index + 1)))?;
            (bounds(first)[0] == GameValue::Win && bounds(last + 1)[1] < GameValue::Win)
                .then(|| self.turn_between(first, last))
        };
        (self.opening..self.moves.len()).filter_map(thrown_from).collect()
    }

    /// The turning point and the thrown wins, wherever a better move is known to exist but has not been found.
    pub fn unnamed_chances(&self) -> Vec<TurningPoint> {
        let turns = self.turning_point().into_iter().chain(self.thrown_wins());
        turns.filter(|turn| turn.before > GameValue::Loss && turn.better.is_none()).collect()
    }

    fn turn_between(&self, first: usize, last: usize) -> TurningPoint {
        let Bounds { lower: before, best, .. } = self.bounds[first];
        let better = best.filter(|_| before > GameValue::Loss).map(Cell::number);
        TurningPoint { first, last, before, after: self.bounds(last + 1, Side::of_move(last))[1], better }
    }
}
