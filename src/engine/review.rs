//! Questions about many positions at once: every move of a position, or every position of a game.
//!
//! They share a budget in rounds of doubling effort, so that a hard one cannot starve the easy ones.

use std::ops::Range;

use super::bitboard::Bitboard;
use super::search::{Answer, Search};
use super::solve::slices;
use super::table::Goal;
use super::timeline::Timeline;
use super::{Blunder, GameValue};
use crate::board::{Cell, Position, Side};

impl Search<'_> {
    /// Each empty cell, with its value for the mover if that is proven in time.
    pub fn rate_moves(&mut self, board: &Bitboard) -> Vec<(usize, Option<GameValue>)> {
        if let Some((GameValue::Loss, _)) = self.givens.opening(board) {
            return board.empty().iter().map(|cell| (cell, Some(GameValue::Loss))).collect();
        }
        let at_once = |cell| (board.wins().contains(cell)).then_some(GameValue::Win);
        let mut rated: Vec<_> = board.empty().iter().map(|cell| (cell, at_once(cell))).collect();
        for slice in slices() {
            for (cell, value) in rated.iter_mut().filter(|(_, value)| value.is_none()) {
                *value = self.value_within(&board.after(*cell), slice).map(|(value, _)| !value);
            }
            if self.meter.is_exhausted() || rated.iter().all(|(_, value)| value.is_some()) {
                break;
            }
        }
        rated
    }

    /// Bounds on the value of every position of a game. Most of the meter goes to finding the turning point.
    pub fn timeline(&mut self, game: &Position) -> Timeline {
        let mut timeline = Timeline::new(game.moves(), game.outcome());
        let mut boards = vec![Bitboard::default()];
        game.moves().iter().for_each(|cell| boards.push(boards[boards.len() - 1].after(cell.index())));
        boards.truncate(boards.len() - usize::from(game.outcome().is_some()));
        self.within(self.meter.share(3), |search| search.narrow(&mut timeline, &boards, |_| 0..boards.len()));
        self.narrow(&mut timeline, &boards, |timeline| match timeline.turning_point() {
            Some(turn) if turn.before == GameValue::Loss => turn.first..turn.last + 1,
            Some(turn) => turn.first + 1..turn.last + 1,
            None => 0..boards.len(),
        });
        // A win that is known only because the move before it lost comes without its move.
        let unnamed = timeline.turning_point().filter(|turn| turn.before == GameValue::Win && turn.better.is_none());
        if let Some(turn) = unnamed
            && let Answer::Yes(cell) = self.ask(&boards[turn.first], Goal::Win)
        {
            timeline.learn_at_least(turn.first, GameValue::Win, Some(Cell::from_index(cell)));
        }
        timeline
    }

    /// Searches in rounds, each over the positions that are `wanted` then, until their values are known.
    fn narrow(&mut self, timeline: &mut Timeline, boards: &[Bitboard], wanted: impl Fn(&Timeline) -> Range<usize>) {
        for slice in [0].into_iter().chain(slices()) {
            // Later positions are easier, and what they teach helps with the earlier ones.
            for index in wanted(timeline).rev() {
                for (goal, met, missed) in
                    [(Goal::Win, GameValue::Win, GameValue::Draw), (Goal::AvoidLoss, GameValue::Draw, GameValue::Loss)]
                {
                    let [least, most] = timeline.range(index, Side::of_move(index));
                    if least < met && most > missed {
                        match self.ask_briefly(&boards[index], goal, slice) {
                            Answer::Yes(cell) => timeline.learn_at_least(index, met, Some(Cell::from_index(cell))),
                            Answer::No => timeline.learn_at_most(index, missed),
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

    /// The earliest move that is shown to give up a goal, of the given side or of either.
    pub fn first_blunder(&mut self, moves: &[Cell], side: Option<Side>) -> Option<Blunder> {
        let mut open = Vec::new();
        let mut board = Bitboard::default();
        for (index, cell) in moves.iter().enumerate() {
            if !board.wins().contains(cell.index()) && side.is_none_or(|side| side == Side::of_move(index)) {
                open.extend([Goal::Win, Goal::AvoidLoss].map(|goal| (index, board, goal)));
            }
            board = board.after(cell.index());
        }
        let mut earliest = None;
        for slice in slices() {
            // Later positions are easier, and what they teach helps with the earlier ones.
            for place in (0..open.len()).rev() {
                let (index, board, goal) = open[place];
                match self.gives_up(&board, moves[index].index(), goal, slice) {
                    Answer::Unknown => continue,
                    Answer::No => {}
                    Answer::Yes(better) => earliest = Some(blunder(earliest, index, moves[index], better, goal)),
                }
                open.remove(place);
            }
            open.retain(|&(index, ..)| earliest.is_none_or(|blunder| index <= blunder.index));
            if open.is_empty() || self.meter.is_exhausted() {
                break;
            }
        }
        earliest
    }

    /// Whether the mover could meet a goal, and by which move, and fails to by playing `cell`.
    fn gives_up(&mut self, board: &Bitboard, cell: usize, goal: Goal, work: u64) -> Answer {
        let before = self.ask_briefly(board, goal, work);
        if before == Answer::No {
            return Answer::No;
        }
        match self.ask_briefly(&board.after(cell), goal.opposed(), work) {
            Answer::Yes(_) => before,
            other => other,
        }
    }
}

/// The blunder of giving up `goal`, joined to what is known of the same move.
fn blunder(known: Option<Blunder>, index: usize, played: Cell, better: usize, goal: Goal) -> Blunder {
    let (before, after) =
        if goal == Goal::Win { (GameValue::Win, GameValue::Draw) } else { (GameValue::Draw, GameValue::Loss) };
    let found = Blunder { index, side: Side::of_move(index), played, better: Cell::from_index(better), before, after };
    match known.filter(|known| known.index == index) {
        Some(known) if goal == Goal::Win => Blunder { after: known.after, ..found },
        Some(known) => Blunder { after, ..known },
        None => found,
    }
}
