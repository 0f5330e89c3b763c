//! What can be wrong with one of MakeMove's moves: finding it, and putting it in words.

use crate::board::{Board, Cell, Move};
use crate::check::Severity;
use crate::check::behaviour::snapshot::Snapshot;
use crate::check::behaviour::{Attempt, Driver, Question, Subject, cost};
use crate::check::example::{Calls, Example};
use crate::entrant::Function::MakeMove;
use crate::entrant::{Fault, RefusedMove, WireValue};

/// What an example expects where any will do.
pub const LEGAL_MOVE: &str = "a legal move";
const UNMARKED: &str = "does not mark the move that it returns";
const MISMARKED: &str = "changes the game otherwise than by marking the move that it returns";

/// What was wrong with one move.
pub enum MoveFlaw {
    Fault(Fault),
    Illegal(WireValue, RefusedMove),
    /// It marks a legal move, and returns something that is no move at all.
    NotReturned(WireValue, RefusedMove),
    Unmarked(Box<Example>),
    Mismarked(Box<Example>),
    /// The cell that it took, and a better one.
    MissedWin(Cell, Cell),
    MissedBlock(Cell, Cell),
}

impl MoveFlaw {
    pub fn exceeded_limit(&self) -> bool {
        matches!(self, MoveFlaw::Fault(fault) if fault.exceeded_limit())
    }

    /// How much of one move's worth it costs. That is nothing if it is only a warning.
    pub fn cost(&self) -> f64 {
        match self {
            MoveFlaw::Fault(_) | MoveFlaw::Illegal(..) => cost::ALL,
            MoveFlaw::NotReturned(..) | MoveFlaw::Unmarked(_) | MoveFlaw::Mismarked(_) => cost::SIDE_EFFECT,
            MoveFlaw::MissedWin(..) | MoveFlaw::MissedBlock(..) => 0.0,
        }
    }

    pub fn report(self, subject: &mut Subject, position: &Board, calls: Calls) -> Attempt {
        let findings = &mut subject.findings;
        match self {
            MoveFlaw::Fault(fault) => {
                findings.add_fault(
                    MakeMove,
                    situation(position),
                    &fault,
                    Example::new(calls, LEGAL_MOVE, &fault, position),
                );
                subject.blame_legality(position, &fault)?;
            }
            MoveFlaw::Illegal(value, refused) | MoveFlaw::NotReturned(value, refused) => {
                let complaint = format!("returns no legal move {}", situation(position));
                let example = Example::new(calls, LEGAL_MOVE, &value, position);
                findings.add_error(MakeMove, format!("{}: {refused}", complaint.trim_end()), example);
                if let Some(written) = value.as_move() {
                    subject.blame_predicate(MakeMove, position, &Question::IsLegal(written))?;
                }
                subject.blame_marking(position, &value)?;
            }
            MoveFlaw::Unmarked(example) => _ = findings.add_error(MakeMove, UNMARKED, *example),
            MoveFlaw::Mismarked(example) => _ = findings.add_error(MakeMove, MISMARKED, *example),
            MoveFlaw::MissedWin(taken, better) | MoveFlaw::MissedBlock(taken, better) => {
                let missed = if let MoveFlaw::MissedWin(..) = self { "take a win" } else { "block the opponent's win" };
                let [expected, actual] = [better, taken].map(|cell| Move::to(position.game(), cell));
                let example = Example::new(calls, expected, actual, position);
                findings.add(MakeMove, Severity::Warning, format!("does not {missed}")).add_example(example);
            }
        }
        Ok(())
    }
}

/// The one move that keeps the opponent from winning at once, if the side to move has no win of its own.
pub fn only_block(position: &Board) -> Option<Cell> {
    let side = position.turn();
    let block = position.winning_moves(!side).next().filter(|_| position.winning_moves(side).next().is_none())?;
    position.after(block).winning_moves(!side).next().is_none().then_some(block)
}

/// What is special about the position of an example, if anything.
fn situation(position: &Board) -> &'static str {
    match [position.turn(), !position.turn()].map(|side| position.winning_moves(side).count()) {
        _ if position.moves().len() + 1 == position.game().cell_count() => "when one cell is left",
        [0, 2] => "when it faces two threats",
        [2, 0] => "when it has two winning moves",
        [1, 1] => "when it can both win and block",
        _ => "",
    }
}

pub fn calls_to_move(driver: &Driver, position: &Board, seed: u32) -> Calls {
    driver.then_seeded(driver.calls_to(position), MakeMove, seed)
}

/// The cell that MakeMove's result takes.
pub fn cell_taken(position: &Board, result: Result<WireValue, Fault>) -> Result<Cell, MoveFlaw> {
    let value = result.map_err(MoveFlaw::Fault)?;
    value.cell_on(position).map_err(|refused| MoveFlaw::Illegal(value, refused))
}

/// The win or the block that a move passes over.
fn missed_tactic(position: &Board, cell: Cell) -> Option<MoveFlaw> {
    let wins: Vec<Cell> = position.winning_moves(position.turn()).collect();
    match wins.first() {
        Some(_) if wins.contains(&cell) => None,
        Some(&win) => Some(MoveFlaw::MissedWin(cell, win)),
        None => only_block(position).filter(|&block| block != cell).map(|block| MoveFlaw::MissedBlock(cell, block)),
    }
}

/// The cell that the program takes, if that is legal, and the worst thing about its move.
pub fn make_move(subject: &mut Subject, position: &Board, seed: u32) -> Attempt<(Option<Cell>, Option<MoveFlaw>)> {
    subject.driver.replay(position)?;
    let cell = match cell_taken(position, subject.driver.call_seeded(MakeMove, seed)?.result) {
        Ok(cell) => cell,
        Err(MoveFlaw::Illegal(value, refused))
            if value.as_move().is_none()
                && let Some(cell) = cell_marked(subject, position)? =>
        {
            return Ok((Some(cell), Some(MoveFlaw::NotReturned(value, refused))));
        }
        Err(flaw) => return Ok((None, Some(flaw))),
    };
    // A move that has been made is judged even if it used up the time.
    let spent = subject.driver.budget.granted - subject.driver.budget.left;
    subject.driver.budget.left += spent;
    let marking = marking_flaw(subject, position, cell, seed);
    subject.driver.budget.left -= spent;
    Ok((Some(cell), marking?.or(missed_tactic(position, cell))))
}

/// The legal move that would have left the game as it now is, if there is one.
fn cell_marked(subject: &mut Subject, position: &Board) -> Attempt<Option<Cell>> {
    let (seen, legality) = (subject.quick_snapshot()?, subject.legality()?);
    let is_taken = |cell: &Cell| legality.as_ref().is_none_or(|legal| legal.get(cell.index()) != Some(&Some(true)));
    let has_gravity = position.game().has_gravity();
    for cell in position.legal_moves().filter(|cell| has_gravity || is_taken(cell)) {
        subject.driver.budget.ensure_reserve();
        if seen != Snapshot::default() && subject.snapshot_of(&position.after(cell), None)? == seen {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}

/// Compares the game just after MakeMove, and one move on, with what MarkMove would have made of it.
fn marking_flaw(subject: &mut Subject, position: &Board, cell: Cell, seed: u32) -> Attempt<Option<MoveFlaw>> {
    let marked = position.after(cell);
    let next = marked.legal_moves().last();
    let seen = subject.snapshot_after(next)?;
    let expected = subject.snapshot_of(&marked, next)?;
    if !differ_in_every_view(&seen, &expected) || subject.snapshot_of(&marked, next)? != expected {
        return Ok(None);
    }
    let calls = subject.driver.then_marks(calls_to_move(&subject.driver, position, seed), next);
    let last_position = if let Some(cell) = next { marked.after(cell) } else { marked };
    let example = Box::new(seen.contrast(&expected, &subject.driver, calls, &last_position));
    let is_unmarked = subject.snapshot_of(position, next)? == seen;
    Ok(Some(if is_unmarked { MoveFlaw::Unmarked(example) } else { MoveFlaw::Mismarked(example) }))
}

/// One view is not enough, since a player may keep plans in its state or point out its own move in the drawing.
pub fn differ_in_every_view(a: &Snapshot, b: &Snapshot) -> bool {
    a != b && (a.board.is_none() || a.board != b.board) && (a.drawing.is_none() || a.drawing != b.drawing)
}
