//! What a predicate is asked, and the right answer.

use super::{Convention, Driver};
use crate::board::{Board, Cell, Line, Move, Outcome, Side};
use crate::check::suite::NearMiss;
use crate::entrant::{Function, WireValue};

/// How a move wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WinShape {
    OneLine,
    /// A run that is longer than the line.
    LongRun,
    /// Lines in different directions.
    Crossing,
}

/// What a question to WinP or WillWinP probes. Of several kinds that go wrong, the first gives the example.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    Win(WinShape),
    /// One line, among the markers of a whole game.
    WinInGame,
    NearMiss(NearMiss),
    /// Any other move that does not win.
    NoWin,
}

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
        let (side, cell) = self.placement(position)?;
        Some((side, position.line_completed_by(side, cell)?))
    }

    /// `None` unless the answer is a win.
    pub fn shape(&self, position: &Board) -> Option<WinShape> {
        let (side, cell) = self.placement(position)?;
        let step = |line: &Line| line[1].index() - line[0].index();
        let steps: Vec<_> = position.lines_completed_by(side, cell).map(step).collect();
        let is_long = |step: &usize| steps.iter().filter(|&other| other == step).count() > 1;
        match steps.len() {
            0 => None,
            1 => Some(WinShape::OneLine),
            _ if steps.iter().all(is_long) => Some(WinShape::LongRun),
            _ => Some(WinShape::Crossing),
        }
    }

    /// Whose marker on which cell is asked about, if the question is whether that wins.
    pub fn placement(&self, position: &Board) -> Option<(Side, Cell)> {
        match self {
            Question::IsLegal(_) => None,
            Question::HasWon => Some((!position.turn(), *position.moves().last()?)),
            Question::WouldWin(written, side, _) => Some((*side, position.cell_of(written).ok()?)),
        }
    }

    pub fn arguments(&self, driver: &Driver, position: &Board) -> Vec<WireValue> {
        match self {
            Question::IsLegal(written) => driver.arguments(Function::LegalMoveP, written),
            Question::HasWon => match position.moves().last() {
                Some(&cell) => driver.arguments(Function::WinP, &Move::to(position.game(), cell)),
                None => Vec::new(),
            },
            Question::WouldWin(written, side, convention) => {
                convention.with_marker(driver.arguments(Function::WillWinP, written), *side, position.turn())
            }
        }
    }
}
