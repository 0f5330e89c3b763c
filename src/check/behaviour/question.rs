//! What a predicate is asked, and the right answer.

use super::{Convention, Driver};
use crate::board::{Board, Cell, Line, Move, Outcome, Side};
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
        let (side, cell) = self.placement(position)?;
        Some((side, position.line_completed_by(side, cell)?))
    }

    /// `None` unless the answer is a win.
    pub fn shape(&self, position: &Board) -> Option<WinShape> {
        let (side, cell) = self.placement(position)?;
        let is_held = |line: &&Line| line.iter().all(|&other| other == cell || position.marker(other) == Some(side));
        let step = |line: &Line| line[1].index() - line[0].index();
        let steps = Vec::from_iter(position.game().lines().through(cell).filter(is_held).map(step));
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

    /// The arguments, for a function that takes each number of a move apart if `spreads`.
    pub fn spelt(&self, position: &Board, spreads: bool) -> Vec<WireValue> {
        let written = match self {
            Question::IsLegal(written) | Question::WouldWin(written, ..) => Some(written.clone()),
            Question::HasWon => position.moves().last().map(|&cell| Move::to(position.game(), cell)),
        };
        let mut arguments = written.map(|written| move_arguments(&written, spreads)).unwrap_or_default();
        if let Question::WouldWin(_, side, convention) = self {
            convention.add_marker(&mut arguments, *side, position.turn());
        }
        arguments
    }

    pub fn arguments(&self, driver: &Driver, position: &Board) -> Vec<WireValue> {
        self.spelt(position, driver.spreads_move(self.function()))
    }
}

/// A move as one argument, or with each of its numbers apart.
pub fn move_arguments(written: &Move, spreads: bool) -> Vec<WireValue> {
    match spreads {
        true => written.numbers().iter().map(|&number| WireValue::Integer(number)).collect(),
        false => vec![written.clone().into()],
    }
}
