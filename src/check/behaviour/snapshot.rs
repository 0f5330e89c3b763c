//! Three views of a program's game, whatever its layout: its state, its drawing, and the moves that it calls legal.

use std::io;

use super::{Attempt, Driver, Subject, cost};
use crate::board::{Board, Cell, Move};
use crate::check::example::{Calls, Example};
use crate::check::suite::every_move;
use crate::entrant::{Function, State, WireValue};

/// Each view is `None` if it can't be had, or was not asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub board: Option<State>,
    pub drawing: Option<String>,
    pub legal: Option<Vec<Option<bool>>>,
}

impl Snapshot {
    /// Whether it has all the views that the other has.
    pub fn has_views_of(&self, other: &Snapshot) -> bool {
        (self.drawing.is_some() || other.drawing.is_none()) && (self.legal.is_some() || other.legal.is_none())
    }

    /// An example that makes `calls` and then shows how this differs from what is `expected`.
    pub fn contrast(&self, expected: &Snapshot, driver: &Driver, calls: Calls, position: &Board) -> Example {
        if let (Some(expected), Some(actual)) = (&expected.legal, &self.legal)
            && let Some(index) = expected.iter().zip(actual).position(|(a, b)| a != b)
            && let (Some(expected), Some(actual)) = (expected[index], actual[index])
        {
            let written = Move::to(driver.game, Cell::from_index(index));
            let call = driver.call_text(Function::LegalMoveP, &driver.arguments(Function::LegalMoveP, &written));
            return Example::new(calls.then(call), WireValue::Boolean(expected), WireValue::Boolean(actual), position);
        }
        let calls_to_draw = driver.then_seeded(calls.clone(), Function::ShowGame, 0);
        if let (Some(expected), Some(actual)) = (&expected.drawing, &self.drawing)
            && expected != actual
        {
            return Example::new(calls_to_draw, expected.trim_end(), actual.trim_end(), position);
        }
        if let (Some(expected), Some(actual)) = (&expected.board, &self.board)
            && let Some(((name, expected), actual)) = expected.iter().zip(actual.values()).find(|((_, a), b)| a != b)
        {
            return Example::new(calls.then(name.clone()), expected, actual, position);
        }
        Example::new(calls_to_draw, "a drawing", "none", position)
    }
}

impl Subject<'_> {
    /// The values of the globals that hold the board.
    pub fn board(&mut self) -> io::Result<Option<State>> {
        if self.board_globals.is_empty() {
            return Ok(None);
        }
        let mut state = self.driver.state()?;
        state.retain(|name, _| self.board_globals.contains(name));
        Ok(Some(state))
    }

    pub fn drawing(&mut self) -> io::Result<Option<String>> {
        if !self.can_rely_on(Function::ShowGame) {
            return Ok(None);
        }
        let reply = self.driver.call_seeded(Function::ShowGame, 0)?;
        Ok(Some(reply.output).filter(|text| reply.result.is_ok() && !text.trim().is_empty()))
    }

    /// What a predicate answers about a move, if it can be relied on and returns.
    pub fn answer_of(&mut self, predicate: Function, written: &Move) -> io::Result<Option<bool>> {
        if !self.can_rely_on(predicate) {
            return Ok(None);
        }
        let reply = self.driver.call(predicate, &self.driver.arguments(predicate, written))?;
        Ok(reply.result.ok().map(|answer| means_yes(&answer)))
    }

    /// What LegalMoveP answers about each move on the board.
    pub fn legality(&mut self) -> io::Result<Option<Vec<Option<bool>>>> {
        let answers = every_move(self.suite.game).map(|written| self.answer_of(Function::LegalMoveP, &written));
        Ok(Some(answers.collect::<io::Result<Vec<_>>>()?).filter(|answers| answers.iter().any(Option::is_some)))
    }

    pub fn full_snapshot(&mut self) -> io::Result<Snapshot> {
        Ok(Snapshot { board: self.board()?, legal: self.legality()?, drawing: self.drawing()? })
    }

    /// Asks LegalMoveP, which takes many calls, only if there is no other view.
    pub fn quick_snapshot(&mut self) -> io::Result<Snapshot> {
        let (board, drawing) = (self.board()?, self.drawing()?);
        let legal = if board.is_none() && drawing.is_none() { self.legality()? } else { None };
        Ok(Snapshot { board, drawing, legal })
    }

    /// A quick snapshot after one more move, whose marker shows whose turn it was.
    pub fn snapshot_after(&mut self, next: Option<Cell>) -> io::Result<Snapshot> {
        if let Some(cell) = next {
            self.driver.mark(cell)?;
        }
        self.quick_snapshot()
    }

    /// Like `snapshot_after`, in a new game that has come to a position.
    ///
    /// Two of these differ if the drawing has a running score, for example. A difference then proves nothing.
    pub fn snapshot_of(&mut self, position: &Board, next: Option<Cell>) -> Attempt<Snapshot> {
        self.driver.replay(position)?;
        Ok(self.snapshot_after(next)?)
    }

    /// Whether a call leaves the game as it is. If it does not, that is reported.
    pub fn check_is_pure(&mut self, position: &Board, function: Function, arguments: &[WireValue]) -> Attempt<bool> {
        let is_unnamed = |&cell: &Cell| !arguments.contains(&Move::to(position.game(), cell).into());
        for next in [None, position.legal_moves().find(is_unnamed)] {
            let expected = self.snapshot_of(position, next)?;
            self.driver.replay(position)?;
            if self.driver.call(function, arguments)?.result.is_err() {
                return Ok(true);
            }
            let seen = self.snapshot_after(next)?;
            if seen != expected && self.snapshot_of(position, next)? == expected {
                let calls = self.driver.calls_to(position).then(self.driver.call_text(function, arguments));
                let example = seen.contrast(&expected, &self.driver, self.driver.then_marks(calls, next), position);
                let complaint = "changes the game, which it must leave as it is";
                self.findings.add_error(function, complaint, example).cost = cost::SIDE_EFFECT;
                self.unreliable.insert(function);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What an answer was meant to be. A `cond` without an `else` gives void for no.
pub fn means_yes(answer: &WireValue) -> bool {
    !matches!(answer, WireValue::Boolean(false) | WireValue::Void | WireValue::Integer(0))
        && *answer != WireValue::List(Vec::new())
}
