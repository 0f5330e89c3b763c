//! A few hundred short cases with known answers. They sort out edits of a program far sooner than a whole check could.

use std::collections::HashSet;

use super::{Convention, Driver, Question, off_board};
use crate::board::{Board, Move};
use crate::check::Suite;
use crate::check::example::Calls;
use crate::check::suite::{before_last, every_move, opening};
use crate::entrant::Function::{self, MakeMove, MarkMove, ShowGame, StartGame};
use crate::entrant::WireValue;

const LINES: usize = 80;
const OTHER_ENDINGS: usize = 16;
const LOOKALIKES: usize = 8;

/// Calls that try one function.
pub struct Case {
    pub function: Function,
    pub calls: Calls,
    pub expected: Expected,
}

/// What the last of a case's calls must do. None of them may fail.
pub enum Expected {
    OneOf(Vec<WireValue>),
    /// Give or print something else than the last of these.
    Unlike(Calls),
    /// Give or print something else than it does in the program as it stands.
    Change,
}

impl Expected {
    pub fn legal_move(position: &Board) -> Expected {
        Expected::OneOf(position.legal_moves().map(|cell| WireValue::move_to(position.game(), cell)).collect())
    }
}

/// Those of each function that the program has.
pub fn sample_cases(suite: &Suite, driver: &Driver, convention: &Convention) -> Vec<Case> {
    let (game, long_game, mut cases) = (suite.game, &suite.long_games[0], Vec::new());
    let mut ask = |position: &Board, question: Question| {
        let (function, Some(answer)) = (question.function(), question.answer(position)) else { return };
        let calls = driver.calls_to(position).then(driver.call_text(function, &question.arguments(driver, position)));
        cases.push(Case { function, calls, expected: Expected::OneOf(vec![WireValue::Boolean(answer)]) });
    };
    for written in off_board(game) {
        ask(&suite.empty(), Question::IsLegal(written));
    }
    for position in [opening(long_game, 1), before_last(long_game, long_game.moves().len() / 3)] {
        for written in every_move(game).step_by(game.cells_per_level().div_ceil(24)) {
            ask(&position, Question::IsLegal(written));
        }
    }
    let mut seen = HashSet::new();
    for win in suite.endings.iter().filter(|ending| ending.line().is_some_and(|line| seen.insert(line))).take(LINES) {
        ask(&win.end(), Question::HasWon);
        ask(&win.before, Question::WouldWin(Move::to(game, win.last), win.before.turn(), convention));
    }
    for ending in
        suite.endings.iter().rev().take(OTHER_ENDINGS).chain(suite.crossings.iter().chain(&suite.long_runs).take(2))
    {
        ask(&ending.end(), Question::HasWon);
        for side in [ending.before.turn(), !ending.before.turn()] {
            ask(&ending.before, Question::WouldWin(Move::to(game, ending.last), side, convention));
        }
    }

    let mut add = |function, calls, expected| cases.push(Case { function, calls, expected });
    let truth = || Expected::OneOf(vec![WireValue::Boolean(true)]);
    add(StartGame, driver.calls_to(&suite.empty()), truth());
    for position in [opening(long_game, 1), opening(long_game, 2), long_game.clone()] {
        let last = WireValue::move_to(game, position.moves()[position.moves().len() - 1]);
        add(MarkMove, driver.calls_to(&position), Expected::OneOf(vec![last]));
        add(ShowGame, driver.calls_to_draw(&position), truth());
    }
    let siblings = suite.siblings.windows(2).step_by(suite.siblings.len().div_ceil(LOOKALIKES).max(1));
    let swaps = suite.swaps.iter().take(2).map(|[one, other]| [one, other]);
    for [one, other] in siblings.map(|pair| [&pair[0].position, &pair[1].position]).chain(swaps) {
        add(ShowGame, driver.calls_to_draw(one), Expected::Unlike(driver.calls_to_draw(other)));
    }
    let crowded = suite.long_games.iter().zip([1, 2, 8]).map(|(played, count)| before_last(played, count));
    let wins = suite.wins().into_iter().take(3).map(|win| win.before.clone());
    for (position, seed) in [suite.empty()].into_iter().chain(wins).chain(crowded).zip(1..) {
        add(MakeMove, driver.then_seeded(driver.calls_to(&position), MakeMove, seed), Expected::legal_move(&position));
    }
    cases.retain(|case| driver.can_call(case.function));
    cases
}
