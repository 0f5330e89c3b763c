//! MarkMove returns its move, marks that cell and passes the turn.
//!
//! It is blamed for mixing up two boards only if no witness can tell them apart.

use std::collections::HashSet;
use std::io;

use super::confusion::{self, Among, Difference, Pair, side_by_side};
use super::look::Look;
use super::shrink::shrink;
use super::subject::Breakdown;
use super::{Attempt, Stop, Subject};
use crate::board::{Position, Shape};
use crate::check::Function::{MarkMove, ShowGame, StartGame, WinP};
use crate::check::example::Example;
use crate::check::suite::{opening, replay};
use crate::entrant::Value;

pub fn check(subject: &mut Subject) -> Attempt {
    check_whole_games(subject)?;
    let mut looks = Vec::new();
    for sibling in &subject.suite.siblings {
        subject.reach(&sibling.position)?;
        let board = subject.board()?;
        looks.push(if board.is_some() { Look { board, ..Look::default() } } else { subject.glance()? });
    }
    if looks.iter().all(|look| *look == Look::default()) {
        return Err(Stop::Unchecked("was not checked in full: nothing shows what it does to the board".into()));
    }
    if mixes_up_cells(subject, &looks, Among::Groups)?
        || keeps_the_turn(subject)?
        || mixes_up_cells(subject, &looks, Among::All)?
    {
        subject.obstacle = Some(MarkMove);
    } else if confusion::twins(&subject.suite.siblings, &looks, Among::All).next().is_some() {
        // The other witnesses tell apart what these globals don't, so the board is not all in them.
        subject.board_globals.clear();
    }
    Ok(())
}

fn check_whole_games(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let mut returns_move = true;
    for game in suite.draws.iter().take(2).cloned().chain(suite.wins().iter().step_by(60).map(|it| it.end())) {
        subject.forget();
        for (index, &cell) in game.moves().iter().enumerate() {
            let position = opening(&game, index + 1);
            subject.reach(&opening(&game, index))?;
            match subject.mark(cell)?.result {
                Err(fault) => return Err(Stop::Broken(Box::new(Breakdown { function: MarkMove, position, fault }))),
                Ok(value) if returns_move && value != suite.game.move_to(cell) => {
                    returns_move = false;
                    let example = last_call(subject, &position, value.to_string());
                    subject.accuse(MarkMove, "must return the move", example);
                }
                Ok(_) => {}
            }
        }
    }
    Ok(())
}

/// An example whose last call sets up the position.
fn last_call(subject: &Subject, position: &Position, actual: String) -> Example {
    let expected = position.moves().last().map_or(Value::Boolean(true), |&cell| subject.suite.game.move_to(cell));
    Example { calls: subject.calls_to(position), expected: expected.to_string(), actual, position: position.clone() }
}

/// Reports a call that failed in setting up a position, unless its function has been caught at that before.
pub fn report_breakdown(subject: &mut Subject, mut shortest: Breakdown) -> io::Result<()> {
    let function = shortest.function;
    if shortest.fault.is_runaway() {
        subject.obstacle = Some(function);
    } else if function == MarkMove {
        shrink(subject, shortest.position.clone(), |subject, position| match subject.reach(position) {
            Err(Stop::Broken(breakdown)) if breakdown.function == MarkMove && breakdown.position == *position => {
                shortest = *breakdown;
                Ok(true)
            }
            outcome => outcome.map(|()| false),
        })?;
    }
    if !std::mem::replace(&mut subject.has_broken_down, true) {
        let example = last_call(subject, &shortest.position, shortest.fault.to_string());
        let when = if function == StartGame { "in a later game" } else { "on a legal move" };
        subject.accuse_of_fault(function, when, &shortest.fault, example);
    }
    Ok(())
}

fn accuse_of_confusion(subject: &mut Subject, predicate: &str, pair: &Pair) {
    let evidence = match subject.board_globals.first() {
        Some(name) => side_by_side(subject, pair, name, "state"),
        None => side_by_side(subject, pair, &subject.call_text(ShowGame, &[]), "drawing"),
    };
    subject.accuse(MarkMove, predicate, evidence);
}

fn fools_every_witness(subject: &mut Subject, pair: &Pair) -> Attempt<bool> {
    let mut look = |position| -> Attempt<Look> {
        subject.forget();
        subject.reach(position)?;
        Ok(subject.look()?)
    };
    let [a, b] = [look(&pair[0])?, look(&pair[1])?];
    let legality_tells = pair[0].shape() == Shape::Cube && !pair[0].legal_moves().eq(pair[1].legal_moves());
    Ok(a == b && (a.board.is_some() || a.drawing.is_some() && a.legal.is_some() && legality_tells))
}

fn mixes_up_cells(subject: &mut Subject, looks: &[Look], among: Among) -> Attempt<bool> {
    let Some((pair, difference)) = confusion::find(subject, looks, among, fools_every_witness)? else {
        return Ok(false);
    };
    let fault = match difference {
        Difference::OneMore => "does not mark the move",
        Difference::Last => "does the same for two different moves",
        Difference::Earlier => "loses or misplaces an earlier move",
    };
    accuse_of_confusion(subject, fault, &pair);
    Ok(true)
}

fn keeps_the_turn(subject: &mut Subject) -> Attempt<bool> {
    let passes = passes_by_wins(subject)?;
    for pair in &subject.suite.swaps {
        let mut glances = Vec::new();
        for position in pair {
            subject.forget();
            subject.reach(position)?;
            glances.push(Look { board: subject.board()?, drawing: subject.drawing()?, legal: None });
        }
        // A state that lists the moves differs whoever made them.
        let by_state = glances[0].board.is_some() && glances[0] == glances[1] && passes != Some(true);
        let by_drawing =
            glances[0].drawing.is_some() && glances[0].drawing == glances[1].drawing && passes == Some(false);
        if by_state || by_drawing {
            if !by_state {
                subject.board_globals.clear();
            }
            accuse_of_confusion(subject, "does not pass the turn: both players get the same marker", pair);
            return Ok(true);
        }
    }
    Ok(false)
}

/// What WinP says of turn taking: no if a row filled in turns wins, and yes if each side can win by itself.
fn passes_by_wins(subject: &mut Subject) -> Attempt<Option<bool>> {
    let suite = subject.suite;
    let row = replay(suite.game, suite.game.shape().cells().take(4)).expect("the first row can be filled in turns");
    if claims_win(subject, &row)? {
        return Ok((!claims_win(subject, &opening(&row, 3))?).then_some(false));
    }
    let mut winners = HashSet::new();
    for ending in suite.endings.iter().filter(|it| it.near_miss.is_none()).take(12) {
        winners.extend(claims_win(subject, &ending.end())?.then_some(ending.before.turn()));
    }
    Ok((winners.len() == 2).then_some(true))
}

pub fn claims_win(subject: &mut Subject, position: &Position) -> Attempt<bool> {
    let Some(&last) = position.moves().last() else { return Ok(false) };
    subject.reach(position)?;
    Ok(subject.testimony(WinP, subject.suite.game.move_to(last))? == Some(true))
}
