//! What can be wrong with one of MakeMove's moves: finding it, and putting it in words.

use crate::board::{Board, Cell, Move};
use crate::check::Severity;
use crate::check::behaviour::snapshot::Snapshot;
use crate::check::behaviour::{Attempt, Driver, Question, Subject, cost};
use crate::check::example::{Calls, Example};
use crate::entrant::Function::MakeMove;
use crate::entrant::{Fault, WireValue};

/// What was wrong with one move.
pub enum MoveFlaw {
    Fault(Fault),
    Illegal(WireValue, String),
    Unmarked(Example),
    Mismarked(Example),
    MissedWin(WireValue, Cell),
    MissedBlock(WireValue, Cell),
}

impl MoveFlaw {
    pub fn is_runaway(&self) -> bool {
        matches!(self, MoveFlaw::Fault(fault) if fault.is_runaway())
    }

    /// How much of one move's worth it costs. That is nothing if it is only a warning.
    pub fn cost(&self) -> f64 {
        match self {
            MoveFlaw::Fault(_) | MoveFlaw::Illegal(..) => cost::ALL,
            MoveFlaw::Unmarked(_) | MoveFlaw::Mismarked(_) => cost::SIDE_EFFECT,
            MoveFlaw::MissedWin(..) | MoveFlaw::MissedBlock(..) => 0.0,
        }
    }

    pub fn report(self, subject: &mut Subject, position: Board, calls: Calls) -> Attempt {
        let findings = &mut subject.findings;
        let example = |expected: &str, actual: String| Example {
            calls,
            expected: expected.into(),
            actual,
            position: position.clone(),
        };
        match self {
            MoveFlaw::Fault(fault) => {
                findings.add_fault(MakeMove, situation(&position), &fault, example("a legal move", fault.to_string()));
                subject.blame_legality(&position, &fault)?;
            }
            MoveFlaw::MissedWin(ref value, cell) | MoveFlaw::MissedBlock(ref value, cell) => {
                let missed =
                    if matches!(self, MoveFlaw::MissedWin(..)) { "take a win" } else { "block the opponent's win" };
                let finding = findings.add(MakeMove, Severity::Warning, format!("does not {missed}"));
                finding.add_example(example(&Move::to(position.game(), cell).to_string(), value.to_string()));
            }
            MoveFlaw::Illegal(value, why) => {
                let predicate =
                    format!("{}: {why}", format!("returns no legal move {}", situation(&position)).trim_end());
                findings.add_error(MakeMove, predicate, example("a legal move", value.to_string()));
                if let Some(written) = value.as_move() {
                    subject.blame_predicate(MakeMove, &position, &Question::IsLegal(written))?;
                }
                subject.blame_marking(&position, &value)?;
            }
            MoveFlaw::Unmarked(example) => {
                _ = findings.add_error(MakeMove, "does not mark the move that it returns", example)
            }
            MoveFlaw::Mismarked(example) => {
                findings.add_error(
                    MakeMove,
                    "changes the game otherwise than by marking the move that it returns",
                    example,
                );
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

/// The cell that MakeMove's result takes, if that is legal, and what is wrong with it as a choice.
pub fn judge_move(position: &Board, result: Result<WireValue, Fault>) -> (Option<Cell>, Option<MoveFlaw>) {
    let value = match result {
        Ok(value) => value,
        Err(fault) => return (None, Some(MoveFlaw::Fault(fault))),
    };
    let cell = match value.cell_on(position) {
        Ok(cell) => cell,
        Err(why) => return (None, Some(MoveFlaw::Illegal(value, why))),
    };
    let mut wins = position.winning_moves(position.turn()).peekable();
    let tactical = match wins.peek().copied() {
        Some(first) => wins.all(|win| win != cell).then_some(MoveFlaw::MissedWin(value, first)),
        None => only_block(position).filter(|&block| block != cell).map(|block| MoveFlaw::MissedBlock(value, block)),
    };
    (Some(cell), tactical)
}

/// The cell that the program takes, if that is legal, and the worst thing about its move.
pub fn make_move(subject: &mut Subject, position: &Board, seed: u32) -> Attempt<(Option<Cell>, Option<MoveFlaw>)> {
    subject.driver.replay(position)?;
    let (cell, tactical) = match judge_move(position, subject.driver.call_seeded(MakeMove, seed)?.result) {
        (Some(cell), tactical) => (cell, tactical),
        worse => return Ok(worse),
    };
    // A move that has been made is judged even if it used up the time.
    let spent = subject.driver.time.refill();
    let marking = marking_flaw(subject, position, cell, seed);
    subject.driver.time.deduct(spent);
    Ok((Some(cell), marking?.or(tactical)))
}

/// Compares the game just after MakeMove, and one move on, with what MarkMove would have made of it.
fn marking_flaw(subject: &mut Subject, position: &Board, cell: Cell, seed: u32) -> Attempt<Option<MoveFlaw>> {
    let marked = position.after(cell);
    let next = marked.legal_moves().last();
    let seen = subject.snapshot_after(next)?;
    let proper = subject.snapshot_of(&marked, next)?;
    if !differ_in_every_view(&seen, &proper) || subject.snapshot_of(&marked, next)? != proper {
        return Ok(None);
    }
    let mut calls = calls_to_move(&subject.driver, position, seed);
    calls.0.extend(next.map(|cell| subject.driver.mark_text(cell)));
    let example =
        seen.contrast(&proper, &subject.driver, calls, next.map_or(marked.clone(), |cell| marked.after(cell)));
    let is_unmarked = subject.snapshot_of(position, next)? == seen;
    Ok(Some(if is_unmarked { MoveFlaw::Unmarked(example) } else { MoveFlaw::Mismarked(example) }))
}

/// One view is not enough, since a player may keep plans in its state or point out its own move in the drawing.
pub fn differ_in_every_view(a: &Snapshot, b: &Snapshot) -> bool {
    a != b && (a.board.is_none() || a.board != b.board) && (a.drawing.is_none() || a.drawing != b.drawing)
}
