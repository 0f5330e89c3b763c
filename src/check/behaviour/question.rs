//! What a predicate is asked, and the right answer.

use super::{Driver, Markers};
use crate::board::{Board, Line, Move, Outcome, Side};
use crate::entrant::{Function, WireValue};

/// How WillWinP takes its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Convention {
    /// It answers for the side to move.
    MoveAlone,
    MarkerLast(Markers),
    MarkerFirst(Markers),
}

#[derive(Clone, Debug)]
pub enum Question<'c> {
    IsLegal(Move),
    /// About the move just made, which is all that WinP has to know about.
    HasWon,
    WouldWin(Move, Side, &'c Convention),
}

impl Question<'_> {
    pub fn function(&self) -> Function {
        match self {
            Question::IsLegal(_) => Function::LegalMoveP,
            Question::HasWon => Function::WinP,
            Question::WouldWin(..) => Function::WillWinP,
        }
    }

    /// `None` if the assignment leaves the answer open.
    pub fn answer(&self, position: &Board) -> Option<bool> {
        let is_won = position.outcome().and_then(Outcome::winner).is_some();
        let is_fair = match self {
            Question::IsLegal(written) => return (!is_won).then(|| position.cell_of(written).is_ok()),
            Question::HasWon => !position.moves().is_empty(),
            Question::WouldWin(written, side, convention) => {
                let is_legal = !is_won && position.cell_of(written).is_ok();
                is_legal && (**convention != Convention::MoveAlone || *side == position.turn())
            }
        };
        is_fair.then(|| self.win(position).is_some())
    }

    /// The winner and the line, if the answer is a win.
    pub fn win(&self, position: &Board) -> Option<(Side, &'static Line)> {
        match (self, position.outcome()) {
            (Question::HasWon, Some(Outcome::Win { side, line })) => Some((side, line)),
            (Question::WouldWin(written, side, _), None) => {
                Some((*side, position.line_completed_by(*side, position.cell_of(written).ok()?)?))
            }
            _ => None,
        }
    }

    pub fn arguments(&self, driver: &Driver, position: &Board) -> Vec<WireValue> {
        let written = match self {
            Question::IsLegal(written) | Question::WouldWin(written, ..) => Some(written.clone()),
            Question::HasWon => position.moves().last().map(|&cell| Move::to(position.game(), cell)),
        };
        let mut arguments = written.map(|written| driver.arguments(self.function(), &written)).unwrap_or_default();
        match self {
            Question::WouldWin(_, side, Convention::MarkerLast(markers)) => arguments.push(markers.of(*side)),
            Question::WouldWin(_, side, Convention::MarkerFirst(markers)) => arguments.insert(0, markers.of(*side)),
            _ => {}
        }
        arguments
    }
}
