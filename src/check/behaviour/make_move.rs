//! MakeMove plays legally and in time, and marks its move. Missing a win or a block is only a warning.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use rand::seq::IteratorRandom;

use super::shrink::shrink;
use super::snapshot::Snapshot;
use super::{Attempt, Driver, Interruption, Subject};
use crate::board::{Board, Cell, Move, Side};
use crate::check::example::{Calls, Example, seeding};
use crate::check::suite::{Family, before_last};
use crate::check::{Severity, Suite};
use crate::entrant::Function::MakeMove;
use crate::entrant::{Fault, WireValue};

/// How many moves the program makes in each of its two games against random moves.
const OWN_MOVES: usize = 4;

/// What was wrong with one move.
enum MoveFlaw {
    Fault(Fault),
    Illegal(WireValue, String),
    Unmarked(Example),
    Mismarked(Example),
    MissedWin(WireValue, Cell),
    MissedBlock(WireValue, Cell),
}

impl MoveFlaw {
    fn is_runaway(&self) -> bool {
        matches!(self, MoveFlaw::Fault(fault) if fault.is_runaway())
    }
}

/// Asks for moves, each with a seed of its own, and reports each kind of flaw once.
struct MoveTester<'s, 'a> {
    subject: &'s mut Subject<'a>,
    reported: Vec<Discriminant<MoveFlaw>>,
    seed: u32,
}

/// A move can take a minute, so a few positions are always tried and the rest while there is time.
pub fn check(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let mut tactics = tactics(suite).into_iter();
    let mut fullest = suite.long_games.iter().map(|played| before_last(played, 1));
    let mut tester = MoveTester { subject, reported: Vec::new(), seed: 0 };
    for position in [suite.empty()].into_iter().chain(tactics.by_ref().take(2)).chain(fullest.next()) {
        tester.subject.driver.time.top_up();
        tester.try_in(&position)?;
    }
    let crowded = suite.long_games.iter().zip([2, 3, 8, 21]).map(|(played, count)| before_last(played, count));
    let mut more = suite.quiet_positions.iter().cloned().chain(fullest).chain(tactics).chain(crowded);
    let outcome = more.try_for_each(|position| tester.try_in(&position).map(drop));
    match outcome.and_then(|()| tester.play_games()) {
        Err(Interruption::OutOfTime) => Ok(()),
        outcome => outcome,
    }
}

/// For each family of lines, an early position with a win to take and one with a single threat to block.
fn tactics(suite: &Suite) -> Vec<Board> {
    let (mut families, mut positions) = (BTreeSet::new(), Vec::new());
    for ending in suite.endings.iter().filter(|ending| ending.before.moves().len() < 4 * suite.game.line_length()) {
        let earlier = before_last(&ending.before, 1);
        if let Some(line) = ending.line()
            && only_block(&earlier) == Some(ending.last)
            && families.insert(Family::of(suite.game, line))
        {
            positions.extend([ending.before.clone(), earlier]);
        }
    }
    positions
}

/// The one move that keeps the opponent from winning at once, if the side to move has no win of its own.
fn only_block(position: &Board) -> Option<Cell> {
    let side = position.turn();
    let block = position.winning_moves(!side).next().filter(|_| position.winning_moves(side).next().is_none())?;
    position.after(block).winning_moves(!side).next().is_none().then_some(block)
}

impl MoveTester<'_, '_> {
    fn play_games(&mut self) -> Attempt {
        let mut rng = self.subject.suite.rng();
        for own_side in [Side::X, Side::O] {
            let mut position = self.subject.suite.empty();
            while position.outcome().is_none() && position.moves().len() < 2 * OWN_MOVES {
                let next = if position.turn() == own_side {
                    self.try_in(&position)?
                } else {
                    position.legal_moves().choose(&mut rng)
                };
                let Some(cell) = next else { break };
                position = position.after(cell);
            }
        }
        Ok(())
    }

    /// Reports what is new about the move made in a position, and gives its cell if it is legal.
    fn try_in(&mut self, position: &Board) -> Attempt<Option<Cell>> {
        self.seed += 1;
        let (cell, flaw) = make_move(self.subject, position, self.seed)?;
        if let Some(flaw) = flaw {
            if flaw.is_runaway() {
                self.report(position.clone(), flaw);
                return Err(Interruption::Runaway);
            }
            if !self.reported.contains(&discriminant(&flaw)) {
                self.reported.push(discriminant(&flaw));
                self.report_shortest(position, flaw)?;
            }
        }
        Ok(cell)
    }

    fn report_shortest(&mut self, position: &Board, mut flaw: MoveFlaw) -> Attempt {
        let position = shrink(self.subject, position.clone(), |subject, position| {
            let is_relevant = match flaw {
                MoveFlaw::MissedWin(..) => position.winning_moves(position.turn()).next().is_some(),
                MoveFlaw::MissedBlock(..) => only_block(position).is_some(),
                _ => position.outcome().is_none(),
            };
            let again = if is_relevant { make_move(subject, position, self.seed)?.1 } else { None };
            let is_alike = |again: &MoveFlaw| discriminant(again) == discriminant(&flaw) && !again.is_runaway();
            Ok(again.filter(is_alike).map(|shorter| flaw = shorter).is_some())
        })?;
        self.report(position, flaw);
        Ok(())
    }

    fn report(&mut self, position: Board, flaw: MoveFlaw) {
        let Subject { driver, findings, .. } = &mut *self.subject;
        let (game, calls) = (position.game(), calls_to_move(driver, &position, self.seed));
        let when = if position.moves().len() + 1 == game.cell_count() { "when one cell is left" } else { "" };
        let example = |expected: &str, actual: String| Example { calls, expected: expected.into(), actual, position };
        let (predicate, example) = match flaw {
            MoveFlaw::Fault(fault) => {
                return findings.add_fault(MakeMove, when, &fault, example("a legal move", fault.to_string()));
            }
            MoveFlaw::MissedWin(ref value, cell) | MoveFlaw::MissedBlock(ref value, cell) => {
                let missed =
                    if matches!(flaw, MoveFlaw::MissedWin(..)) { "take a win" } else { "block the opponent's win" };
                let finding = findings.add(MakeMove, Severity::Warning, format!("does not {missed}"));
                finding.add_example(example(&Move::to(game, cell).to_string(), value.to_string()));
                return;
            }
            MoveFlaw::Illegal(value, why) => {
                (format!("returns no legal move: {why}"), example("a legal move", value.to_string()))
            }
            MoveFlaw::Unmarked(example) => ("does not mark the move that it returns".into(), example),
            MoveFlaw::Mismarked(example) => {
                ("changes the game otherwise than by marking the move that it returns".into(), example)
            }
        };
        findings.add_error(MakeMove, predicate, example);
    }
}

fn calls_to_move(driver: &Driver, position: &Board, seed: u32) -> Calls {
    let mut calls = driver.calls_to(position);
    calls.0.extend(driver.uses_random(MakeMove).then(|| seeding(seed)));
    calls.then(driver.call_text(MakeMove, &[]))
}

/// The cell that the program takes, if that is legal, and the worst thing about its move.
fn make_move(subject: &mut Subject, position: &Board, seed: u32) -> Attempt<(Option<Cell>, Option<MoveFlaw>)> {
    subject.driver.replay(position)?;
    let value = match subject.driver.call_seeded(MakeMove, seed)?.result {
        Ok(value) => value,
        Err(fault) => return Ok((None, Some(MoveFlaw::Fault(fault)))),
    };
    let cell = match value.cell_on(position) {
        Ok(cell) => cell,
        Err(why) => return Ok((None, Some(MoveFlaw::Illegal(value, why)))),
    };
    let mut wins = position.winning_moves(position.turn()).peekable();
    let tactical = match wins.peek().copied() {
        Some(first) => wins.all(|win| win != cell).then_some(MoveFlaw::MissedWin(value, first)),
        None => only_block(position).filter(|&block| block != cell).map(|block| MoveFlaw::MissedBlock(value, block)),
    };
    // A move that has been made is judged even if it used up the time.
    let spent = subject.driver.time.refill();
    let marking = marking_flaw(subject, position, cell, seed);
    subject.driver.time.charge(spent);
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
fn differ_in_every_view(a: &Snapshot, b: &Snapshot) -> bool {
    a != b && (a.board.is_none() || a.board != b.board) && (a.drawing.is_none() || a.drawing != b.drawing)
}
