//! MakeMove plays legally and in time, and marks its move. Missing a win or a block is only a warning.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;

use super::look::Look;
use super::shrink::shrink;
use super::{Attempt, Stop, Subject};
use crate::board::{Cell, Position, Side};
use crate::check::Function::MakeMove;
use crate::check::example::{Calls, Example, seeding};
use crate::check::suite::{Family, after, opening, winning_moves};
use crate::check::{Severity, Suite};
use crate::entrant::{Fault, Value};

/// How many moves the program makes in each of its two games against chance.
const OWN_MOVES: usize = 4;

/// What was wrong with one move.
enum Slip {
    Fault(Fault),
    Illegal(Value, String),
    Unmarked(Example),
    Mismarked(Example),
    MissedWin(Value, Cell),
    MissedBlock(Value, Cell),
}

struct Examiner<'s, 'a> {
    subject: &'s mut Subject<'a>,
    reported: Vec<Discriminant<Slip>>,
    seed: u32,
}

/// A move can take a minute, so a few positions are always tried and the rest while there is time.
pub fn check(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let last_free = |draw: &Position| opening(draw, draw.moves().len() - 1);
    let mut tactics = tactics(suite).into_iter();
    let mut examiner = Examiner { subject, reported: Vec::new(), seed: 0 };
    for position in [suite.empty()].into_iter().chain(tactics.by_ref().take(2)).chain([last_free(&suite.draws[0])]) {
        examiner.subject.allow_for_example();
        examiner.try_in(&position)?;
    }
    let crowded = suite.draws.iter().zip([2, 3, 8, 21]).map(|(draw, free)| opening(draw, draw.moves().len() - free));
    let mut more =
        suite.lulls.iter().cloned().chain(suite.draws[1..].iter().map(last_free)).chain(tactics).chain(crowded);
    let outcome = more.try_for_each(|position| examiner.try_in(&position).map(drop));
    match outcome.and_then(|()| examiner.play_games()) {
        Err(Stop::OutOfTime) => Ok(()),
        outcome => outcome,
    }
}

/// For each family of lines, a position with a win to take and one with a single threat to block.
fn tactics(suite: &Suite) -> Vec<Position> {
    let (mut families, mut positions) = (BTreeSet::new(), Vec::new());
    for ending in &suite.endings {
        let earlier = opening(&ending.before, ending.before.moves().len() - 1);
        let line = ending.before.line_completed_by(ending.before.turn(), ending.last);
        let is_clear = ending.before.moves().len() < 16 && only_block(&earlier) == Some(ending.last);
        if line.is_some_and(|line| is_clear && families.insert(Family::of(suite.game.shape(), line))) {
            positions.extend([ending.before.clone(), earlier]);
        }
    }
    positions
}

/// The one move that keeps the opponent from winning at once, if the side to move has no win of its own.
fn only_block(position: &Position) -> Option<Cell> {
    let side = position.turn();
    let block = winning_moves(position, !side).next().filter(|_| winning_moves(position, side).next().is_none())?;
    winning_moves(&after(position, block), !side).next().is_none().then_some(block)
}

impl Examiner<'_, '_> {
    fn play_games(&mut self) -> Attempt {
        let suite = self.subject.suite;
        let mut chance = StdRng::seed_from_u64(suite.seed);
        for own_side in [Side::X, Side::O] {
            let mut position = suite.empty();
            while position.outcome().is_none() && position.moves().len() < 2 * OWN_MOVES {
                let next = if position.turn() == own_side {
                    self.try_in(&position)?
                } else {
                    position.legal_moves().choose(&mut chance)
                };
                let Some(cell) = next else { break };
                position = after(&position, cell);
            }
        }
        Ok(())
    }

    /// Reports what is new about the move made in a position, and gives its cell if it is legal.
    fn try_in(&mut self, position: &Position) -> Attempt<Option<Cell>> {
        self.seed += 1;
        let (cell, slip) = make_move(self.subject, position, self.seed)?;
        if let Some(slip) = slip {
            let ran_away = matches!(&slip, Slip::Fault(fault) if fault.is_runaway());
            if ran_away {
                self.report(position.clone(), slip);
                return Err(Stop::Runaway);
            }
            if !self.reported.contains(&discriminant(&slip)) {
                self.reported.push(discriminant(&slip));
                self.report_shortest(position, slip)?;
            }
        }
        Ok(cell)
    }

    fn report_shortest(&mut self, position: &Position, mut slip: Slip) -> Attempt {
        let position = shrink(self.subject, position.clone(), |subject, position| {
            let is_relevant = match slip {
                Slip::MissedWin(..) => winning_moves(position, position.turn()).next().is_some(),
                Slip::MissedBlock(..) => only_block(position).is_some(),
                _ => position.outcome().is_none(),
            };
            let again = if is_relevant { make_move(subject, position, self.seed)?.1 } else { None };
            let is_alike = |it: &Slip| {
                discriminant(it) == discriminant(&slip) && !matches!(it, Slip::Fault(it) if it.is_runaway())
            };
            Ok(again.filter(is_alike).map(|shorter| slip = shorter).is_some())
        })?;
        self.report(position, slip);
        Ok(())
    }

    fn report(&mut self, position: Position, slip: Slip) {
        let subject = &mut *self.subject;
        let (game, calls) = (subject.suite.game, calls_to_move(subject, &position, self.seed));
        let when = if position.moves().len() + 1 == game.shape().cell_count() { "when one cell is left" } else { "" };
        let example = |expected: String, actual: String| Example { calls, expected, actual, position };
        match slip {
            Slip::Fault(fault) => {
                subject.accuse_of_fault(MakeMove, when, &fault, example("a legal move".into(), fault.to_string()))
            }
            Slip::Illegal(value, why) => {
                subject.accuse(
                    MakeMove,
                    format!("returns no legal move: {why}"),
                    example("a legal move".into(), value.to_string()),
                );
            }
            Slip::Unmarked(example) => subject.accuse(MakeMove, "does not mark the move that it returns", example),
            Slip::Mismarked(example) => {
                subject.accuse(MakeMove, "changes the game otherwise than by marking the move that it returns", example)
            }
            Slip::MissedWin(ref value, cell) | Slip::MissedBlock(ref value, cell) => {
                let missed =
                    if matches!(slip, Slip::MissedWin(..)) { "take a win" } else { "block the opponent's win" };
                let finding = subject.finding(MakeMove, Severity::Warning, format!("does not {missed}"));
                subject.report(finding.with(example(game.move_to(cell).to_string(), value.to_string())));
            }
        }
    }
}

fn calls_to_move(subject: &Subject, position: &Position, seed: u32) -> Calls {
    let mut calls = subject.calls_to(position);
    calls.0.extend(subject.gambles(MakeMove).then(|| seeding(seed)));
    calls.then(subject.call_text(MakeMove, &[]))
}

/// The cell that the program takes, if that is legal, and the worst thing about its move.
fn make_move(subject: &mut Subject, position: &Position, seed: u32) -> Attempt<(Option<Cell>, Option<Slip>)> {
    subject.forget();
    subject.reach(position)?;
    subject.forget();
    subject.reseed_for(MakeMove, seed)?;
    let value = match subject.call(MakeMove, &[])?.result {
        Ok(value) => value,
        Err(fault) => return Ok((None, Some(Slip::Fault(fault)))),
    };
    let cell = match subject.suite.game.cell_of(position, &value) {
        Ok(cell) => cell,
        Err(why) => return Ok((None, Some(Slip::Illegal(value, why)))),
    };
    let mut wins = winning_moves(position, position.turn()).peekable();
    let tactical = match wins.peek().copied() {
        Some(win) => wins.all(|it| it != cell).then_some(Slip::MissedWin(value, win)),
        None => only_block(position).filter(|&block| block != cell).map(|block| Slip::MissedBlock(value, block)),
    };
    Ok((Some(cell), subject.on_credit(|subject| marking_slip(subject, position, cell, seed))?.or(tactical)))
}

/// Compares the game just after MakeMove, and one move on, with what MarkMove would have made of it.
fn marking_slip(subject: &mut Subject, position: &Position, cell: Cell, seed: u32) -> Attempt<Option<Slip>> {
    let marked = after(position, cell);
    let next = marked.legal_moves().last();
    let look = subject.glance_after(next)?;
    subject.reach(&marked)?;
    let proper = subject.glance_after(next)?;
    if !all_disagree(&look, &proper) || !subject.always_looks(&marked, next, &proper)? {
        return Ok(None);
    }
    let mut calls = calls_to_move(subject, position, seed);
    calls.0.extend(next.map(|cell| subject.mark_text(cell)));
    let example = look.contrast(&proper, subject, calls, next.map_or(marked.clone(), |cell| after(&marked, cell)));
    subject.reach(position)?;
    Ok(Some(if subject.glance_after(next)? == look { Slip::Unmarked(example) } else { Slip::Mismarked(example) }))
}

/// One witness is not enough, since a player may keep plans in its state or point out its own move in the drawing.
fn all_disagree(a: &Look, b: &Look) -> bool {
    a != b && (a.board.is_none() || a.board != b.board) && (a.drawing.is_none() || a.drawing != b.drawing)
}
