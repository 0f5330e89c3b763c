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

/// Calls, what the last should give, and what it gives.
type Mismatch = (Calls, String, String);

impl Snapshot {
    /// Whether it has all the views that the other has.
    pub fn has_views_of(&self, other: &Snapshot) -> bool {
        (self.drawing.is_some() || other.drawing.is_none()) && (self.legal.is_some() || other.legal.is_none())
    }

    /// An example that makes `calls` and then shows how this differs from `proper`.
    pub fn contrast(&self, proper: &Snapshot, driver: &Driver, calls: Calls, position: Board) -> Example {
        let (last, expected, actual) = (self.by_legality(proper, driver).or_else(|| self.by_drawing(proper, driver)))
            .or_else(|| self.by_board(proper))
            .unwrap_or_else(|| (call_to_draw(driver), "a drawing".into(), "none".into()));
        Example { calls: Calls([calls.0, last.0].concat()), expected, actual, position }
    }

    fn by_legality(&self, proper: &Snapshot, driver: &Driver) -> Option<Mismatch> {
        let mut answers = proper.legal.as_ref()?.iter().zip(self.legal.as_ref()?).zip(every_move(driver.game));
        let ((expected, actual), written) = answers.find(|((expected, actual), _)| expected != actual)?;
        let call = driver.call_text(Function::LegalMoveP, &driver.arguments(Function::LegalMoveP, &written));
        Some((
            Calls(vec![call]),
            WireValue::Boolean((*expected)?).to_string(),
            WireValue::Boolean((*actual)?).to_string(),
        ))
    }

    fn by_drawing(&self, proper: &Snapshot, driver: &Driver) -> Option<Mismatch> {
        let (expected, actual) = proper.drawing.as_ref().zip(self.drawing.as_ref()).filter(|(a, b)| a != b)?;
        Some((call_to_draw(driver), expected.trim_end().into(), actual.trim_end().into()))
    }

    fn by_board(&self, proper: &Snapshot) -> Option<Mismatch> {
        let mut values = proper.board.as_ref()?.iter().zip(self.board.as_ref()?.values());
        let ((name, expected), actual) = values.find(|((_, expected), actual)| expected != actual)?;
        Some((Calls(vec![name.clone()]), expected.to_string(), actual.to_string()))
    }
}

fn call_to_draw(driver: &Driver) -> Calls {
    driver.then_seeded(Calls::default(), Function::ShowGame, 0)
}

impl Subject<'_> {
    /// The values of the globals that hold the board.
    pub fn board(&mut self) -> io::Result<Option<State>> {
        if self.facts.board_globals.is_empty() {
            return Ok(None);
        }
        let mut state = self.driver.state()?;
        state.retain(|name, _| self.facts.board_globals.contains(name));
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
        next.map(|cell| self.driver.mark(cell)).transpose()?;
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
            let proper = self.snapshot_of(position, next)?;
            self.driver.replay(position)?;
            if self.driver.call(function, arguments)?.result.is_err() {
                return Ok(true);
            }
            let seen = self.snapshot_after(next)?;
            if seen != proper && self.snapshot_of(position, next)? == proper {
                let mut calls = self.driver.calls_to(position).then(self.driver.call_text(function, arguments));
                calls.0.extend(next.map(|cell| self.driver.mark_text(cell)));
                let example = seen.contrast(&proper, &self.driver, calls, position.clone());
                self.findings.add_error(function, "changes the game, which it must leave as it is", example).cost =
                    cost::SIDE_EFFECT;
                self.facts.unreliable.insert(function);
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
