//! Three witnesses to a program's idea of the game: its state, its drawing, and the moves that it calls legal.

use std::io;

use super::{Attempt, Subject};
use crate::board::{Cell, Position, Shape};
use crate::check::Function;
use crate::check::example::{Calls, Example};
use crate::entrant::{State, Value};

/// What each witness says, if it can.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look {
    pub board: Option<State>,
    pub drawing: Option<String>,
    pub legal: Option<Vec<Option<bool>>>,
}

impl Look {
    /// Calls that show how this differs from `proper`.
    pub fn contrast(&self, proper: &Look, subject: &Subject, calls: Calls, position: Position) -> Example {
        let (call, expected, actual) = (self.by_legality(proper, subject).or_else(|| self.by_drawing(proper, subject)))
            .or_else(|| self.by_board(proper))
            .unwrap_or_else(|| (subject.call_text(Function::ShowGame, &[]), "a drawing".into(), "none".into()));
        Example { calls: calls.then(call), expected, actual, position }
    }

    fn by_legality(&self, proper: &Look, subject: &Subject) -> Option<(String, String, String)> {
        let mut answers = proper.legal.as_ref()?.iter().zip(self.legal.as_ref()?).zip(every_move(subject));
        let ((expected, actual), given) = answers.find(|((expected, actual), _)| expected != actual)?;
        let call = subject.call_text(Function::LegalMoveP, &subject.arguments(Function::LegalMoveP, given));
        Some((call, Value::Boolean((*expected)?).to_string(), Value::Boolean((*actual)?).to_string()))
    }

    fn by_drawing(&self, proper: &Look, subject: &Subject) -> Option<(String, String, String)> {
        let (expected, actual) = proper.drawing.as_ref().zip(self.drawing.as_ref()).filter(|(a, b)| a != b)?;
        Some((subject.call_text(Function::ShowGame, &[]), expected.trim_end().into(), actual.trim_end().into()))
    }

    fn by_board(&self, proper: &Look) -> Option<(String, String, String)> {
        let mut values = proper.board.as_ref()?.iter().zip(self.board.as_ref()?.values());
        let ((name, expected), actual) = values.find(|((_, expected), actual)| expected != actual)?;
        Some((name.clone(), expected.to_string(), actual.to_string()))
    }
}

impl Subject<'_> {
    pub fn board(&mut self) -> io::Result<Option<State>> {
        if self.board_globals.is_empty() {
            return Ok(None);
        }
        let mut state = self.state()?;
        state.retain(|name, _| self.board_globals.contains(name));
        Ok(Some(state))
    }

    fn is_witness(&self, function: Function) -> bool {
        self.can_call(function) && !self.unreliable.contains(&function)
    }

    pub fn drawing(&mut self) -> io::Result<Option<String>> {
        if !self.is_witness(Function::ShowGame) {
            return Ok(None);
        }
        self.forget();
        self.reseed_for(Function::ShowGame, 0)?;
        let reply = self.call(Function::ShowGame, &[])?;
        Ok(Some(reply.output).filter(|text| reply.result.is_ok() && !text.trim().is_empty()))
    }

    /// What a predicate makes of a move, if it can say.
    pub fn testimony(&mut self, function: Function, given: Value) -> io::Result<Option<bool>> {
        if !self.is_witness(function) {
            return Ok(None);
        }
        self.forget();
        Ok(self.call(function, &self.arguments(function, given))?.result.ok().map(|answer| means_yes(&answer)))
    }

    /// What LegalMoveP makes of each move on the board.
    pub fn legality(&mut self) -> io::Result<Option<Vec<Option<bool>>>> {
        let answers = every_move(self).into_iter().map(|given| self.testimony(Function::LegalMoveP, given));
        Ok(Some(answers.collect::<io::Result<Vec<_>>>()?).filter(|answers| answers.iter().any(Option::is_some)))
    }

    /// Asks every witness.
    pub fn look(&mut self) -> io::Result<Look> {
        Ok(Look { board: self.board()?, legal: self.legality()?, drawing: self.drawing()? })
    }

    /// Asks LegalMoveP, which takes many calls, only if the others have nothing to say.
    pub fn glance(&mut self) -> io::Result<Look> {
        let look = Look { board: self.board()?, drawing: self.drawing()?, legal: None };
        if look == Look::default() { Ok(Look { legal: self.legality()?, ..look }) } else { Ok(look) }
    }

    /// A glance after one more move, which brings out whose turn it was.
    pub fn glance_after(&mut self, next: Option<Cell>) -> io::Result<Look> {
        self.forget();
        next.map(|cell| self.mark(cell)).transpose()?;
        self.glance()
    }

    /// Whether a second game gives the same glance. One with a running score in it does not, and proves nothing.
    pub fn always_looks(&mut self, position: &Position, next: Option<Cell>, first: &Look) -> Attempt<bool> {
        self.reach(position)?;
        Ok(self.glance_after(next)? == *first)
    }

    /// Reports a call that changes the game, and tells whether it does.
    pub fn check_is_pure(&mut self, position: &Position, function: Function, arguments: &[Value]) -> Attempt<bool> {
        let is_unnamed = |&cell: &Cell| !arguments.contains(&self.suite.game.move_to(cell));
        for next in [None, position.legal_moves().find(is_unnamed)] {
            self.forget();
            self.reach(position)?;
            let proper = self.glance_after(next)?;
            self.reach(position)?;
            if self.call(function, arguments)?.result.is_err() {
                return Ok(true);
            }
            let look = self.glance_after(next)?;
            if look != proper && self.always_looks(position, next, &proper)? {
                let mut calls = self.calls_to(position).then(self.call_text(function, arguments));
                calls.0.extend(next.map(|cell| self.mark_text(cell)));
                let example = look.contrast(&proper, self, calls, position.clone());
                self.accuse(function, "changes the game, which it must leave as it is", example);
                self.unreliable.insert(function);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What an answer was meant to be. A `cond` without an `else` gives void for no.
pub fn means_yes(answer: &Value) -> bool {
    !matches!(answer, Value::Boolean(false) | Value::Void | Value::Integer(0)) && *answer != Value::List(Vec::new())
}

/// Each move that is on the board, once.
pub fn every_move(subject: &Subject) -> Vec<Value> {
    let (game, shape) = (subject.suite.game, subject.suite.game.shape());
    let count = if shape == Shape::Cube { shape.cell_count() } else { shape.columns() };
    shape.cells().take(count).map(|cell| game.move_to(cell)).collect()
}
