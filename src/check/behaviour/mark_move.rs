//! MarkMove returns its move, marks that cell and passes the turn.
//!
//! It is blamed for mixing up two boards only if no view of the game tells them apart.

use std::collections::HashSet;
use std::io;

use super::confusion::{self, Among, BoardPair, Difference};
use super::shrink::shrink;
use super::snapshot::Snapshot;
use super::{Attempt, Driver, Interruption, SetupFailure, Subject, cost};
use crate::board::{Board, Move};
use crate::check::example::Example;
use crate::check::suite::{before_last, opening};
use crate::entrant::Function::{MarkMove, WinP};
use crate::entrant::WireValue;

pub fn check(subject: &mut Subject) -> Attempt {
    check_whole_games(subject)?;
    let mut snapshots = Vec::new();
    for sibling in &subject.suite.siblings {
        subject.driver.reach(&sibling.position)?;
        let by_state = Snapshot { board: subject.board()?, ..Snapshot::default() };
        snapshots.push(if by_state.board.is_some() { by_state } else { subject.quick_snapshot()? });
        if subject.driver.budget.is_spent() {
            break;
        }
    }
    subject.driver.budget.ensure_reserve();
    if snapshots.iter().all(|snapshot| *snapshot == Snapshot::default()) {
        return Err(Interruption::BoardIsHidden);
    }
    if mixes_up_cells(subject, &snapshots, Among::Groups)?
        || keeps_the_turn(subject)?
        || mixes_up_cells(subject, &snapshots, Among::All)?
    {
        subject.broken_setup = Some(MarkMove);
    } else if confusion::twins(&subject.suite.siblings, &snapshots, Among::All).next().is_some() {
        // The other views tell apart what these globals don't, so the board is not all in them.
        subject.board_globals.clear();
    }
    if snapshots.len() < subject.suite.siblings.len() {
        return Err(Interruption::OutOfTime(subject.driver.budget.granted));
    }
    Ok(())
}

fn check_whole_games(Subject { suite, driver, findings, .. }: &mut Subject) -> Attempt {
    let mut returns_move = true;
    let won = suite.wins().into_iter().step_by(60).map(|win| win.end());
    for played in suite.long_games[..2].iter().cloned().chain(won) {
        for (index, &cell) in played.moves().iter().enumerate() {
            let position = opening(&played, index + 1);
            driver.reach(&opening(&played, index))?;
            match driver.mark(cell)?.result {
                Err(fault) => return Err(driver.setup_failure(MarkMove, position, &fault)),
                Ok(value) if returns_move && value != Move::to(suite.game, cell).into() => {
                    returns_move = false;
                    let example = example(driver, &position, value);
                    findings.add_error(MarkMove, "must return the move", example).cost = cost::SLIP;
                }
                Ok(_) => {}
            }
        }
    }
    Ok(())
}

/// An example whose last call sets up the position.
fn example(driver: &Driver, position: &Board, actual: impl ToString) -> Example {
    let expected = match position.moves().last() {
        Some(&cell) => WireValue::move_to(driver.game, cell),
        None => WireValue::Boolean(true),
    };
    Example::new(driver.calls_to(position), expected, actual, position)
}

/// Reports a call that failed on the way to a position, after as few moves as will make it fail.
pub fn report_setup_failure(subject: &mut Subject, mut shortest: SetupFailure) -> io::Result<()> {
    let function = shortest.function;
    if shortest.fault.exceeded_limit() {
        subject.broken_setup = Some(function);
    } else if function == MarkMove {
        shrink(subject, shortest.position.clone(), |subject, position| match subject.driver.replay(position) {
            Err(Interruption::SetupFailed(again)) if again.function == MarkMove && again.position == *position => {
                shortest = *again;
                Ok(true)
            }
            outcome => outcome.map(|()| false),
        })?;
    }
    if !std::mem::replace(&mut subject.findings.has_setup_fault, true) {
        let when = if function == MarkMove { "on a legal move" } else { "in a later game" };
        let example = example(&subject.driver, &shortest.position, &shortest.fault);
        subject.findings.add_fault(function, when, &shortest.fault, example);
    }
    Ok(())
}

fn is_alike_in_every_view(subject: &mut Subject, pair: &BoardPair) -> Attempt<bool> {
    let mut snapshot = |position| -> Attempt<Snapshot> {
        subject.driver.replay(position)?;
        Ok(subject.full_snapshot()?)
    };
    let [a, b] = [snapshot(&pair[0])?, snapshot(&pair[1])?];
    // With the state hidden the drawing alone may be at fault, unless LegalMoveP should tell the boards apart too.
    let legality_tells = !pair[0].game().has_gravity() && !pair[0].legal_moves().eq(pair[1].legal_moves());
    Ok(a == b && (a.board.is_some() || a.drawing.is_some() && a.legal.is_some() && legality_tells))
}

fn mixes_up_cells(subject: &mut Subject, snapshots: &[Snapshot], among: Among) -> Attempt<bool> {
    let Some((pair, difference)) = confusion::find(subject, snapshots, among, is_alike_in_every_view)? else {
        return Ok(false);
    };
    let complaint = match difference {
        Difference::OneMore => "does not mark the move",
        Difference::Last => "does the same for two different moves",
        Difference::Earlier => "loses or misplaces an earlier move",
    };
    confusion::report(subject, MarkMove, complaint, &pair);
    Ok(true)
}

fn keeps_the_turn(subject: &mut Subject) -> Attempt<bool> {
    let passes = passes_turn_by_win_p(subject)?;
    for pair in &subject.suite.swaps {
        let mut snapshot = |position| -> Attempt<Snapshot> {
            subject.driver.replay(position)?;
            Ok(Snapshot { board: subject.board()?, drawing: subject.drawing()?, legal: None })
        };
        let [a, b] = [snapshot(&pair[0])?, snapshot(&pair[1])?];
        let by_state = a.board.is_some() && a == b && passes != Some(true);
        // A state that lists the moves differs whoever made them, so the drawing is compared by itself too.
        let by_drawing = a.drawing.is_some() && a.drawing == b.drawing && passes == Some(false);
        if by_state || by_drawing {
            if !by_state {
                subject.board_globals.clear();
            }
            confusion::report(subject, MarkMove, "does not pass the turn: both players get the same marker", pair);
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the turn passes, going by WinP: no if a line that is filled in turns wins, and yes if each side can win.
fn passes_turn_by_win_p(subject: &mut Subject) -> Attempt<Option<bool>> {
    let game = subject.suite.game;
    let in_turns = game.lines().all().find_map(|line| Board::from_moves(game, line.iter().copied()).ok());
    let in_turns = in_turns.expect("the straight line from the first cell can be filled in order");
    if claims_win(subject, &in_turns)? {
        // A WinP that always says yes proves nothing.
        return Ok(if claims_win(subject, &before_last(&in_turns, 1))? { None } else { Some(false) });
    }
    let mut winners = HashSet::new();
    for win in subject.suite.endings.iter().filter(|ending| ending.near_miss.is_none()).take(12) {
        if claims_win(subject, &win.end())? {
            winners.insert(win.before.turn());
        }
    }
    Ok((winners.len() == 2).then_some(true))
}

/// Whether WinP says that the last move won.
pub fn claims_win(subject: &mut Subject, position: &Board) -> Attempt<bool> {
    let Some(&last) = position.moves().last() else { return Ok(false) };
    subject.driver.reach(position)?;
    Ok(subject.answer_of(WinP, &Move::to(position.game(), last))? == Some(true))
}
