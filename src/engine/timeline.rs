//! What is proven about each position of one game, and where that game turned.

use serde::{Deserialize, Serialize};

use super::GameValue;
use crate::board::{Cell, Outcome, Side};

/// The value of a position lies between these two, for the side to move.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    least: GameValue,
    most: GameValue,
    /// A move that achieves `least`.
    best: Option<Cell>,
}

/// Bounds for each position, by the number of moves before it.
pub struct Timeline {
    moves: Vec<Cell>,
    bounds: Vec<Bounds>,
}

/// Where a side gave up the last chance that it is proven to have had. Moves are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub fn new(moves: &[Cell], outcome: Option<Outcome>) -> Timeline {
        let unknown = Bounds { least: GameValue::Loss, most: GameValue::Win, best: None };
        let mut timeline = Timeline { moves: moves.into(), bounds: vec![unknown; moves.len() + 1] };
        if let Some(outcome) = outcome {
            timeline.learn(moves.len(), outcome.winner().map_or(GameValue::Draw, |_| GameValue::Loss), None);
        }
        timeline
    }

    pub fn learn(&mut self, index: usize, value: GameValue, best: Option<Cell>) {
        self.learn_at_least(index, value, best);
        self.learn_at_most(index, value);
    }

    pub fn learn_at_least(&mut self, index: usize, least: GameValue, best: Option<Cell>) {
        let Some(bounds) = self.bounds.get_mut(index) else { return };
        if least > bounds.least || least == bounds.least && bounds.best.is_none() {
            (bounds.least, bounds.best) = (least, best);
        }
    }

    /// What the mover cannot have, the other side is sure of: after the next move, and by playing the last.
    pub fn learn_at_most(&mut self, index: usize, most: GameValue) {
        self.bounds[index].most = self.bounds[index].most.min(most);
        self.learn_at_least(index + 1, !most, None);
        if let Some(before) = index.checked_sub(1) {
            self.learn_at_least(before, !most, Some(self.moves[before]));
        }
    }

    /// The least and the most that a position is worth to a side.
    pub fn range(&self, index: usize, side: Side) -> [GameValue; 2] {
        let Bounds { least, most, .. } = self.bounds[index];
        if side == Side::of_move(index) { [least, most] } else { [!most, !least] }
    }

    pub fn value(&self, index: usize, side: Side) -> Option<GameValue> {
        let [least, most] = self.range(index, side);
        (least == most).then_some(least)
    }

    /// Where the game came to the last value that is known. There is none if it is not known to have had another.
    pub fn turning_point(&self) -> Option<TurningPoint> {
        let end = (0..self.bounds.len()).rfind(|&index| self.value(index, Side::X).is_some())?;
        let result = |side| self.range(end, side)[0];
        let own_range = |index| self.range(index, Side::of_move(index));
        let (first, last) = match (0..end).rfind(|&index| own_range(index)[0] > result(Side::of_move(index))) {
            Some(first) => {
                let side = Side::of_move(first);
                (first, (first..end).find(|&index| self.range(index + 1, side)[1] <= result(side))?)
            }
            None => {
                let loser = [Side::X, Side::O].into_iter().find(|&side| result(side) == GameValue::Loss)?;
                let in_doubt = |&index: &usize| Side::of_move(index) == loser && own_range(index)[1] > GameValue::Loss;
                ((0..end).find(in_doubt)?, (0..end).rfind(in_doubt)?)
            }
        };
        let Bounds { least: before, best, .. } = self.bounds[first];
        let better = best.filter(|_| before > GameValue::Loss).map(Cell::number);
        Some(TurningPoint { first, last, before, after: self.range(last + 1, Side::of_move(last))[1], better })
    }
}
