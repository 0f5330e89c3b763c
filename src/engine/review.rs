//! Questions about many positions at once: every move of a position, or every position of a game.
//!
//! They share a budget in rounds of doubling effort, so that a hard one cannot starve the easy ones.

use std::iter;
use std::ops::Range;

use super::bitboard::Bitboard;
use super::search::{Answer, Search};
use super::solve::doubling_work;
use super::table::Goal;
use super::timeline::Timeline;
use super::{Blunder, GameValue};
use crate::board::{Board, Cell, Side};

/// Each goal, with the least value that meets it and the greatest that does not.
const GOALS: [(Goal, GameValue, GameValue); 2] =
    [(Goal::Win, GameValue::Win, GameValue::Draw), (Goal::AvoidLoss, GameValue::Draw, GameValue::Loss)];

impl Search<'_> {
    /// Each empty cell, with its value for the mover if that is proven in time.
    pub fn rate_moves(&mut self, board: &Bitboard) -> Vec<(usize, Option<GameValue>)> {
        if let Some((GameValue::Loss, _)) = self.precomputed.opening(board) {
            return board.empty().iter().map(|cell| (cell, Some(GameValue::Loss))).collect();
        }
        let at_once = |cell| board.wins().contains(cell).then_some(GameValue::Win);
        let mut rated: Vec<_> = board.empty().iter().map(|cell| (cell, at_once(cell))).collect();
        for work in doubling_work() {
            for (cell, value) in rated.iter_mut().filter(|(_, value)| value.is_none()) {
                *value = self.value_within(&board.after(*cell), work).map(|(value, _)| !value);
            }
            if self.meter.is_exhausted() || rated.iter().all(|(_, value)| value.is_some()) {
                break;
            }
        }
        rated
    }

    /// Bounds on the value of every position of a game. Most of the budget goes to finding the turning point.
    pub fn timeline(&mut self, game: &Board, opening: usize) -> Timeline {
        let mut timeline = Timeline::new(game.moves(), opening, game.outcome());
        let boards = unfinished_positions(game);
        self.within(self.meter.share(3), |search| search.narrow(&mut timeline, &boards, |_| opening..boards.len()));
        self.narrow(&mut timeline, &boards, |timeline| match timeline.turning_point() {
            Some(turn) if turn.before == GameValue::Loss => turn.first..turn.last + 1,
            Some(turn) => turn.first + 1..turn.last + 1,
            None => opening..boards.len(),
        });
        timeline
    }

    /// Finds the move for each chance that is known only because the move before it allowed one.
    pub fn name_better_moves(&mut self, timeline: &mut Timeline, game: &Board) {
        let boards = unfinished_positions(game);
        for work in doubling_work() {
            for turn in timeline.unnamed_chances() {
                if let Answer::Yes(cell) = self.ask_within(&boards[turn.first], goal_for(turn.before), work) {
                    timeline.set_lower_bound(turn.first, turn.before, Some(Cell::from_index(cell)));
                }
            }
            if self.meter.is_exhausted() || timeline.unnamed_chances().is_empty() {
                break;
            }
        }
    }

    /// Searches in rounds, each over the positions that are `wanted` then, until their values are known.
    fn narrow(&mut self, timeline: &mut Timeline, boards: &[Bitboard], wanted: impl Fn(&Timeline) -> Range<usize>) {
        for work in iter::once(0).chain(doubling_work()) {
            // Later positions are easier, and what they teach helps with the earlier ones.
            for index in wanted(timeline).rev() {
                for (goal, met, missed) in GOALS {
                    let [lower, upper] = timeline.bounds(index, Side::of_move(index));
                    if lower < met && upper > missed {
                        match self.ask_within(&boards[index], goal, work) {
                            Answer::Yes(cell) => timeline.set_lower_bound(index, met, Some(Cell::from_index(cell))),
                            Answer::No => timeline.set_upper_bound(index, missed),
                            Answer::Unknown => {}
                        }
                    }
                }
            }
            if self.meter.is_exhausted() || wanted(timeline).all(|index| timeline.value(index, Side::X).is_some()) {
                break;
            }
        }
    }

    /// The earliest move, of the given side or of either, that the timeline shows to lower its side's value.
    pub fn first_blunder(&mut self, game: &Board, side: Option<Side>) -> Option<Blunder> {
        let timeline = self.timeline(game, 0);
        for (index, (board, &played)) in unfinished_positions(game).iter().zip(game.moves()).enumerate() {
            let mover = Side::of_move(index);
            let [before, _] = timeline.bounds(index, mover);
            let [_, after] = timeline.bounds(index + 1, mover);
            if after < before
                && side.is_none_or(|side| side == mover)
                && let Answer::Yes(better) = self.ask(board, goal_for(before))
            {
                return Some(Blunder { index, side: mover, played, better: Cell::from_index(better), before, after });
            }
        }
        None
    }
}

/// What a move must do to keep a win or a draw.
fn goal_for(value: GameValue) -> Goal {
    if value == GameValue::Win { Goal::Win } else { Goal::AvoidLoss }
}

/// The position before each move of a game, and the last one too if the game goes on.
fn unfinished_positions(game: &Board) -> Vec<Bitboard> {
    let count = game.moves().len() + usize::from(game.outcome().is_none());
    (0..count).map(|length| Bitboard::from_moves(game.moves()[..length].iter().map(|cell| cell.index()))).collect()
}
