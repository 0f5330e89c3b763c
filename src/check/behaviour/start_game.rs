//! StartGame greets, returns #t, and leaves nothing of an earlier game.

use super::look::Look;
use super::subject::Restart;
use super::{Attempt, Stop, Subject, layout};
use crate::board::Position;
use crate::check::Function::{MarkMove, ShowGame, StartGame};
use crate::check::example::Example;
use crate::check::suite::opening;
use crate::entrant::Value;

pub fn check(subject: &mut Subject) -> Attempt {
    check_first_call(subject)?;
    if !subject.can_call(MarkMove) {
        return Err(Stop::Blocked(MarkMove));
    }
    layout::find_board_globals(subject)?;
    doubt_unsteady_drawing(subject)?;
    check_reset(subject)
}

fn check_first_call(subject: &mut Subject) -> Attempt {
    let loaded = subject.state()?;
    let reply = subject.call(StartGame, &[])?;
    let (calls, position) = (subject.calls_to(&subject.suite.empty()), subject.suite.empty());
    let example = |expected: &str, actual| Example {
        calls: calls.clone(),
        expected: expected.into(),
        actual,
        position: position.clone(),
    };
    match &reply.result {
        Ok(Value::Boolean(true)) => {}
        Ok(value) => subject.accuse(StartGame, "must return #t", example("#t", value.to_string())),
        Err(fault) => {
            subject.accuse_of_fault(StartGame, "", fault, example("#t", fault.to_string()));
            subject.starts_noisily = !fault.is_runaway() && subject.state()? != loaded;
            if !subject.starts_noisily {
                subject.obstacle = Some(StartGame);
                return Err(Stop::Unchecked("was not checked further, since it fails before it starts a game".into()));
            }
        }
    }
    if reply.result.is_ok() && reply.output.trim().is_empty() {
        subject.accuse(StartGame, "displays no greeting", example("a greeting", "no output".into()));
    }
    Ok(())
}

/// A drawing that shows the time, or counts the games, can't be compared with another.
fn doubt_unsteady_drawing(subject: &mut Subject) -> Attempt {
    subject.reach(&subject.suite.empty())?;
    let first = subject.drawing()?;
    subject.start()?;
    if subject.drawing()? != first {
        subject.unreliable.insert(ShowGame);
    }
    Ok(())
}

fn check_reset(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let (draw, wins) = (&suite.draws[0], suite.wins());
    let won = |parity| wins.iter().find(|it| it.before.moves().len() % 2 == parity).map(|it| it.end());
    let games = [suite.empty(), opening(draw, 1), opening(draw, 2)]
        .into_iter()
        .chain(won(0))
        .chain(won(1))
        .chain([draw.clone()]);
    let follow_ups = [suite.empty(), opening(&suite.draws[2], 1)];
    let proper = [second_game(subject, None, &follow_ups[0])?, second_game(subject, None, &follow_ups[1])?];
    for earlier in games {
        for (later, proper) in follow_ups.iter().zip(&proper) {
            let look = second_game(subject, Some(&earlier), later)?;
            // A drawing may show a running score, so it counts only if it must, and no game has been finished.
            let drawing_counts = look.board.is_none() && earlier.outcome().is_none();
            if look.board != proper.board || look.legal != proper.legal || drawing_counts && look != *proper {
                let mut calls = subject.calls_to(&earlier);
                calls.0.extend(subject.calls_to(later).0);
                let example = look.contrast(proper, subject, calls, later.clone());
                subject.accuse(StartGame, "does not fully reset the game", example);
                return Ok(());
            }
        }
    }
    subject.restart = Restart::StartGame;
    Ok(())
}

/// The look of a game in a freshly loaded program that has played the `earlier` one, if any.
fn second_game(subject: &mut Subject, earlier: Option<&Position>, later: &Position) -> Attempt<Look> {
    subject.forget();
    if let Some(earlier) = earlier {
        subject.reach(earlier)?;
        subject.start()?;
    }
    match subject.reach(later) {
        // A move that worked in the first game has found its cell taken.
        Err(Stop::Broken(_)) if earlier.is_some() => {}
        outcome => outcome?,
    }
    Ok(subject.look()?)
}
