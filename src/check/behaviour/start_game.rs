//! StartGame greets, returns #t, and leaves nothing of an earlier game.

use super::snapshot::Snapshot;
use super::{Attempt, Interruption, Subject, cost, layout};
use crate::board::{Board, Side};
use crate::check::example::Example;
use crate::check::suite::opening;
use crate::entrant::Function::{MarkMove, ShowGame, StartGame};
use crate::entrant::WireValue;

pub fn check(subject: &mut Subject) -> Attempt {
    check_first_call(subject)?;
    if !subject.driver.can_call(MarkMove) {
        return Err(Interruption::Blocked(subject.driver.names.of(MarkMove)));
    }
    let outcome = layout::find_board_globals(subject).and_then(|()| {
        distrust_changing_drawing(subject)?;
        resets(subject)
    });
    // A slow program is not taken for one that fails to reset, which would cut short the checks of other functions.
    if matches!(outcome, Ok(true) | Err(Interruption::OutOfTime(_))) {
        subject.driver.reloads = false;
    }
    outcome.map(drop)
}

fn check_first_call(Subject { suite, driver, findings, broken_setup, .. }: &mut Subject) -> Attempt {
    let loaded = driver.state()?;
    let reply = driver.call_seeded(StartGame, 0)?;
    let (empty, calls) = (suite.empty(), driver.calls_to(&suite.empty()));
    match &reply.result {
        Ok(value) => {
            if *value != WireValue::Boolean(true) {
                let example = Example::new(calls.clone(), "#t", value, &empty);
                findings.add_error(StartGame, "must return #t", example).cost = cost::SLIP;
            }
            if reply.output.trim().is_empty() {
                let example = Example::new(calls, "a greeting", "no output", &empty);
                findings.add_error(StartGame, "displays no greeting", example).cost = cost::SLIP;
            }
        }
        Err(fault) => {
            findings.add_fault(StartGame, "", fault, Example::new(calls, "#t", fault, &empty)).cost = 2.0 * cost::SLIP;
            driver.ignores_start_error = !fault.exceeded_limit() && driver.state()? != loaded;
            if !driver.ignores_start_error {
                *broken_setup = Some(StartGame);
                return Err(Interruption::NoGameStarted);
            }
        }
    }
    Ok(())
}

/// A drawing that shows the time, or counts the games, can't be compared with another.
fn distrust_changing_drawing(subject: &mut Subject) -> Attempt {
    subject.driver.reach(&subject.suite.empty())?;
    let first = subject.drawing()?;
    subject.driver.start()?;
    if subject.drawing()? != first {
        subject.unreliable.insert(ShowGame);
    }
    Ok(())
}

/// Whether a new game has nothing of the last. If it has, that is reported.
fn resets(subject: &mut Subject) -> Attempt<bool> {
    let suite = subject.suite;
    let (long_game, wins) = (&suite.long_games[0], suite.wins());
    let won_by = |side| wins.iter().find(|win| win.before.turn() == side).map(|win| win.end());
    let begun = [0, 1, 2].map(|length| opening(long_game, length));
    let games = begun.into_iter().chain(won_by(Side::X)).chain(won_by(Side::O)).chain([long_game.clone()]);
    let follow_ups = [suite.empty(), opening(&suite.long_games[2], 1)];
    let expected = [second_game(subject, None, &follow_ups[0])?, second_game(subject, None, &follow_ups[1])?];
    for earlier in games {
        for (later, expected) in follow_ups.iter().zip(&expected) {
            let seen = second_game(subject, Some(&earlier), later)?;
            // A drawing may show a running score. So it counts only if the state is hidden and no game has ended.
            let drawing_counts = seen.board.is_none() && earlier.outcome().is_none();
            let differs = |expected: &Snapshot| {
                seen.board != expected.board || seen.legal != expected.legal || drawing_counts && seen != *expected
            };
            // A view may have been lost since, to a call that was slow or never returned.
            if differs(expected) && second_game(subject, None, later)?.has_views_of(expected) {
                let mut calls = subject.driver.calls_to(&earlier);
                calls.0.extend(subject.driver.calls_to(later).0);
                let example = seen.contrast(expected, &subject.driver, calls, later);
                subject.findings.add_error(StartGame, "does not fully reset the game", example).cost = cost::NO_RESET;
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// A snapshot of a game in a freshly loaded program that has played the `earlier` one, if any.
fn second_game(subject: &mut Subject, earlier: Option<&Board>, later: &Board) -> Attempt<Snapshot> {
    subject.driver.replay(earlier.unwrap_or(later))?;
    if earlier.is_some() {
        subject.driver.start()?;
        match subject.driver.reach(later) {
            // A move that worked in the first game has found its cell taken.
            Err(Interruption::SetupFailed(_)) => {}
            outcome => outcome?,
        }
    }
    Ok(subject.full_snapshot()?)
}
