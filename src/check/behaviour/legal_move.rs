//! LegalMoveP on every cell, empty and filled, and off each side of the board.

use std::collections::HashSet;

use super::look::every_move;
use super::mark_move::claims_win;
use super::predicate::{Answered, Hearing, Trial, demonstrate_wrong, hear, report_bad_replies};
use super::{Attempt, Question, Stop, Subject, layout};
use crate::board::{Position, Shape};
use crate::check::Function::{LegalMoveP, MarkMove};
use crate::check::example::Example;
use crate::check::suite::{Family, opening};
use crate::entrant::{Game, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    OnBoard,
    OffBoard,
}

pub fn check(subject: &mut Subject) -> Attempt {
    let Hearing { answers, ending } = hear(subject, trials(subject));
    let (full, free) = if subject.suite.game == Game::Qubic {
        ("a filled cell", "an empty cell")
    } else {
        ("a full column", "a column with room")
    };
    let kinds = [
        (Place::OnBoard, false, format!("allows {full}")),
        (Place::OnBoard, true, format!("refuses {free}")),
        (Place::OffBoard, false, "allows a move off the board".into()),
    ];
    let mut cases = Vec::new();
    for (place, expected, fault) in kinds {
        let wrong = Vec::from_iter(
            answers.iter().filter(|it| it.is_wrong() && (it.trial.tag, it.trial.expected) == (place, expected)),
        );
        let Some(example) = demonstrate_wrong(subject, &wrong)? else { continue };
        if place == Place::OnBoard
            && let Some(fault) = fault_of_marking(subject, &example.position)?
        {
            return blame_marking(subject, fault, example);
        }
        cases.push((format!("{fault}{}", which(&wrong)), example));
    }
    cases.into_iter().for_each(|(fault, example)| subject.accuse(LegalMoveP, fault, example));
    report_bad_replies(subject, &answers, |&place| {
        if place == Place::OffBoard { "off the board, where it must return #f" } else { "" }
    })?;
    ending
}

fn trials(subject: &Subject) -> Vec<Trial<'static, Place>> {
    let suite = subject.suite;
    let mut asked = Vec::new();
    for draw in suite.draws.iter().take(if suite.game == Game::Qubic { 2 } else { 7 }) {
        let moves = draw.moves();
        for length in 0..=moves.len() {
            // Each cell just before and just after it is filled, and now and then all of them.
            let near =
                moves[length.saturating_sub(1)..moves.len().min(length + 1)].iter().map(|&it| suite.game.move_to(it));
            let sweeps = length < 2
                || length % 21 == 0
                || length == moves.len()
                || suite.game == Game::Connect4 && length % 3 == 0;
            let given = if sweeps { every_move(subject) } else { near.collect() };
            asked.extend(given.into_iter().map(|given| (opening(draw, length), given, Place::OnBoard)));
        }
    }
    for length in [0, 20] {
        asked.extend(
            off_board(suite.game).into_iter().map(|given| (opening(&suite.draws[0], length), given, Place::OffBoard)),
        );
    }
    asked
        .into_iter()
        .filter_map(|(position, given, place)| Trial::new(subject, position, Question::IsLegal(given), place))
        .collect()
}

/// Just past each side, and then further out.
pub fn off_board(game: Game) -> Vec<Value> {
    if game == Game::Connect4 {
        return [8, 0, -1, 9].map(Value::Integer).into();
    }
    let mut moves = Vec::new();
    for outside in [5, 0, -1] {
        for inside in [1, 2, 4] {
            let along = |axis| (0..3).map(|it| Value::Integer(if it == axis { outside } else { inside })).collect();
            moves.extend((0..3).map(along).map(Value::List));
        }
    }
    moves
}

/// The first few of the moves that were judged wrongly.
fn which(wrong: &[&Answered<Place>]) -> String {
    const SHOWN: usize = 4;
    let mut seen = HashSet::new();
    let given = wrong
        .iter()
        .filter_map(|it| if let Question::IsLegal(given) = &it.trial.question { Some(given) } else { None });
    let moves = Vec::from_iter(given.filter(|&given| seen.insert(given)).map(Value::to_string));
    let more = if moves.len() > SHOWN { format!(" and {} more", moves.len() - SHOWN) } else { String::new() };
    format!(": {}{more}", moves[..moves.len().min(SHOWN)].join(", "))
}

/// LegalMoveP is wrong about this position. Is that because its last move was marked wrongly?
fn fault_of_marking(subject: &mut Subject, position: &Position) -> Attempt<Option<&'static str>> {
    let Some(&last) = position.moves().last() else { return Ok(None) };
    if position.shape() == Shape::Cube && layout::last_move_spills(subject, position)? {
        return Ok(Some("changes more than the one cell"));
    }
    subject.reach(position)?;
    let legal = subject.legality()?.unwrap_or_default();
    let filled = legal.iter().filter(|&&answer| answer == Some(false)).count();
    if position.shape() != Shape::Cube
        || filled != position.moves().len()
        || legal.get(last.index()) != Some(&Some(true))
    {
        return Ok(None);
    }
    // The marker has gone astray, or LegalMoveP looks in the wrong place. WinP has the casting vote.
    let (mut misses_here, mut works) = (false, false);
    for ending in subject.suite.wins() {
        let line = ending.before.line_completed_by(ending.before.turn(), ending.last);
        let is_here = ending.last == last && line.is_some_and(|line| Family::of(Shape::Cube, line).is_straight());
        if is_here || !works {
            let claims = claims_win(subject, &ending.end())?;
            (misses_here, works) = (misses_here || is_here && !claims, works || claims);
        }
    }
    Ok((misses_here && works).then_some("marks another cell than the one given"))
}

fn blame_marking(subject: &mut Subject, fault: &str, example: Example) -> Attempt {
    subject.accuse(MarkMove, fault, example);
    subject.obstacle = Some(MarkMove);
    Err(Stop::Blocked(MarkMove))
}
