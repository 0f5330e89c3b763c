//! What searching a game finds. Journals store these types, so a new field needs a default.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, Side};
use crate::engine::{Budget, Engine, GameValue, Timeline, TurningPoint};
use crate::players::tactics::TacticalSearch;

/// A unit of the work of `TacticalSearch` takes about as long as this many of the engine's.
const TACTICAL_WORK_RATIO: u64 = 4;

/// How a game ends from some position, if both sides play perfectly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum Winner {
    X,
    O,
    #[serde(rename = "draw")]
    Draw,
}

/// A win in which every reply is forced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ForcedWin {
    /// The number of the game's moves that come before it.
    pub index: usize,
    /// Both sides' moves in turn, up to the one that completes a line.
    pub cells: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub values: Vec<Option<Winner>>,
    pub turning_point: Option<TurningPoint>,
    pub forced_win: Option<ForcedWin>,
    /// Both sides', in the order of the game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thrown_wins: Vec<TurningPoint>,
}

impl Winner {
    pub fn winner(self) -> Option<Side> {
        match self {
            Winner::X => Some(Side::X),
            Winner::O => Some(Side::O),
            Winner::Draw => None,
        }
    }
}

impl Review {
    /// Work for a review that nobody should notice.
    pub const GLANCE: u64 = 20_000;
    /// Work for a review that a person has asked for: a second or two at most.
    pub const THOROUGH: u64 = 12_000_000;

    /// Searches a game, finished or not, from the end of an `opening` of so many moves.
    ///
    /// The work is counted as in [`Budget::work`].
    pub fn of(board: &Board, opening: usize, work: u64) -> Review {
        let positions = board.history();
        let tactics = || TacticalSearch::with_work((work / TACTICAL_WORK_RATIO) as usize);
        let timeline = match Engine::new().with_memory_mb(128).timeline(board, opening, Budget::work(work)) {
            Ok(timeline) => timeline,
            Err(_) => tactical_timeline(&positions, opening, tactics),
        };
        let prospect = |index| match timeline.value(index, Side::X)? {
            GameValue::Win => Some(Winner::X),
            GameValue::Draw => Some(Winner::Draw),
            GameValue::Loss => Some(Winner::O),
        };
        let values: Vec<_> = (0..positions.len()).map(prospect).collect();
        let mut tactics = tactics();
        let mut forced_win_at = |index: usize| {
            let cells = tactics.best_forcing_sequence(&positions[index])?;
            Some(ForcedWin { index, cells: cells.into_iter().map(Cell::number).collect() })
        };
        let mut turning_point = timeline.turning_point();
        let mut thrown_wins = timeline.thrown_wins();
        let mut missed = None;
        // Of the moves that win, the start of the shortest forced win is the easiest to understand.
        if let Some(turn) = &mut turning_point
            && turn.before == GameValue::Win
            && let Some(win) = forced_win_at(turn.first)
        {
            turn.better = Some(win.cells[0]);
            missed = Some(win);
            if let Some(thrown) = thrown_wins.iter_mut().find(|thrown| thrown.first == turn.first) {
                thrown.better = turn.better;
            }
        }
        let winner = values.last().and_then(|&value| value?.winner());
        let after_turn = turning_point.map_or(opening, |turn| turn.last + 1)..positions.len();
        let forced_win = after_turn.filter(|&index| Some(Side::of_move(index)) == winner).find_map(forced_win_at);
        Review { values, turning_point, forced_win: forced_win.or(missed), thrown_wins }
    }

    /// Whether this could be a review of the board. One that was read from a file might not be.
    pub fn fits(&self, board: &Board, opening: usize) -> bool {
        let moves = board.moves();
        let cell = |&number: &usize| board.game().cell(number as i64);
        let turn_fits = |turn: TurningPoint| {
            turn.first >= opening
                && (turn.first..moves.len()).contains(&turn.last)
                && turn.better.is_none_or(|number| cell(&number).is_some())
        };
        let win_fits = |win: &ForcedWin| {
            let cells: Vec<Cell> = win.cells.iter().map(cell).collect::<Option<_>>()?;
            let end = Board::from_moves(board.game(), [moves.get(..win.index)?, &cells].concat()).ok()?;
            end.outcome().filter(|_| !cells.is_empty())
        };
        self.values.len() == moves.len() + 1
            && self.turning_point.is_none_or(turn_fits)
            && self.thrown_wins.iter().copied().all(turn_fits)
            && self.forced_win.as_ref().is_none_or(|win| win_fits(win).is_some())
    }
}

/// What short searches prove, from the end of the game backwards. They suit any board.
fn tactical_timeline(positions: &[Board], opening: usize, new_search: impl Fn() -> TacticalSearch) -> Timeline {
    let mut tactics = new_search();
    let end = &positions[positions.len() - 1];
    let mut timeline = Timeline::new(end.moves(), opening, end.outcome());
    for (index, board) in
        positions.iter().enumerate().skip(opening).rev().filter(|(_, board)| board.outcome().is_none())
    {
        let played = if index < end.moves().len() { timeline.value(index + 1, board.turn()) } else { None };
        if played == Some(GameValue::Win) {
            continue;
        }
        if let Some((value, cell)) = tactics.solution(board, played == Some(GameValue::Loss)) {
            timeline.set_value(index, value, Some(cell));
        }
    }
    let mut tactics = new_search();
    for turn in timeline.unnamed_chances() {
        if let Some((value, cell)) = tactics.solution(&positions[turn.first], true) {
            timeline.set_lower_bound(turn.first, value, Some(cell));
        }
    }
    timeline
}
