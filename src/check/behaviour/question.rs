//! What a predicate is asked, and the right answer.

use super::{Markers, Subject};
use crate::board::{Line, Outcome, Position, Side};
use crate::check::Function;
use crate::entrant::{Game, Value};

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
    IsLegal(Value),
    /// About the move just made, which is all that WinP has to know about.
    HasWon,
    WouldWin(Value, Side, &'c Convention),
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
    pub fn answer(&self, game: Game, position: &Position) -> Option<bool> {
        let is_won = position.outcome().and_then(Outcome::winner).is_some();
        let is_fair = match self {
            Question::IsLegal(given) => return (!is_won).then(|| game.cell_of(position, given).is_ok()),
            Question::HasWon => !position.moves().is_empty(),
            Question::WouldWin(given, side, convention) => {
                game.cell_of(position, given).is_ok()
                    && (**convention != Convention::MoveAlone || *side == position.turn())
            }
        };
        is_fair.then(|| self.win(game, position).is_some())
    }

    /// The winner and the line, if the answer is a win.
    pub fn win(&self, game: Game, position: &Position) -> Option<(Side, &'static Line)> {
        match (self, position.outcome()) {
            (Question::HasWon, Some(Outcome::Win { side, line })) => Some((side, line)),
            (Question::WouldWin(given, side, _), _) => {
                Some((*side, position.line_completed_by(*side, game.cell_of(position, given).ok()?)?))
            }
            _ => None,
        }
    }

    pub fn arguments(&self, subject: &Subject, position: &Position) -> Vec<Value> {
        let given = match self {
            Question::IsLegal(given) | Question::WouldWin(given, ..) => Some(given.clone()),
            Question::HasWon => position.moves().last().map(|&cell| subject.suite.game.move_to(cell)),
        };
        let mut arguments = given.map(|given| subject.arguments(self.function(), given)).unwrap_or_default();
        match self {
            Question::WouldWin(_, side, Convention::MarkerLast(markers)) => arguments.push(markers.of(*side)),
            Question::WouldWin(_, side, Convention::MarkerFirst(markers)) => arguments.insert(0, markers.of(*side)),
            _ => {}
        }
        arguments
    }
}
