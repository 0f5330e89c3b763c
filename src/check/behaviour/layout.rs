//! What can be learnt from how a program's state changes, whatever its layout.

use std::collections::{BTreeMap, BTreeSet};

use super::{Attempt, Markers, Subject};
use crate::board::Position;
use crate::check::suite::{opening, replay};
use crate::entrant::Value;

/// The way to a part of a value: an index for each level.
type Place = Vec<usize>;

/// Finds the globals that remember a move after two more have been made.
pub fn find_board_globals(subject: &mut Subject) -> Attempt {
    let mut states = Vec::new();
    for first in [1, 6] {
        subject.reach(&game_of(subject, &[first, 3, 4]))?;
        states.push(subject.state()?);
    }
    let mut names = Vec::from_iter(
        states[0].iter().filter(|(name, it)| states[1].get(*name) != Some(it)).map(|(name, _)| name.clone()),
    );
    let proper = subject.names.proper("Game");
    let is_all_in_sight = subject.entrant().globals.iter().all(|it| it.assigned != it.arity.is_some())
        && !states[0].values().any(is_opaque);
    if names.contains(&proper) {
        names = vec![proper];
    } else if names.is_empty() && is_all_in_sight {
        // There is nowhere else for a board to be.
        names = states.swap_remove(0).into_keys().collect();
    }
    subject.board_globals = names;
    Ok(())
}

/// The markers that the program stores in its board, if they stand out: each stays where a move of its side put it.
pub fn stored_markers(subject: &mut Subject) -> Attempt<Option<Markers>> {
    let states = states_along(subject, &game_of(subject, &[2, 3, 4, 5, 6, 7]))?;
    let lasting = |turn: usize| {
        let stays =
            |(place, value): &(Place, &Value)| states[turn + 1..].iter().all(|it| part(it, place) == Some(value));
        Vec::from_iter(changes(&states[turn], &states[turn + 1]).into_iter().filter(stays).map(|(_, value)| value))
    };
    let marker = |side: usize| {
        let mut own = lasting(side);
        own.retain(|value| lasting(side + 2).contains(value) && !lasting(1 - side).contains(value));
        own.first().filter(|&first| own.iter().all(|it| it == first)).map(|&marker| marker.clone())
    };
    Ok(marker(0).zip(marker(1)).map(|pair| Markers(pair.into())))
}

/// The small values in the state during a few moves.
pub fn stored_values(subject: &mut Subject) -> Attempt<Vec<Value>> {
    let mut found = Vec::new();
    let mut waiting = Vec::new();
    for length in [1, 2] {
        subject.reach(&opening(&game_of(subject, &[2, 3]), length))?;
        waiting.extend(subject.state()?.into_values());
    }
    while let Some(value) = waiting.pop().filter(|_| found.len() < 40) {
        waiting.extend_from_slice(parts(&value));
        if parts(&value).len() < 2 && !found.contains(&value) {
            found.push(value);
        }
    }
    Ok(found)
}

/// Whether the last move of a game changes more of the state than some other move does, leaving aside
/// the parts that most moves change, such as the turn.
pub fn last_move_spills(subject: &mut Subject, position: &Position) -> Attempt<bool> {
    let places = |pair: &[Value]| BTreeSet::from_iter(changes(&pair[0], &pair[1]).into_iter().map(|(place, _)| place));
    let usual = Vec::from_iter(states_along(subject, &subject.suite.draws[0])?.windows(2).map(places));
    let mut counts: BTreeMap<&Place, usize> = BTreeMap::new();
    usual.iter().flatten().for_each(|place| *counts.entry(place).or_default() += 1);
    let own = |places: &BTreeSet<Place>| {
        places.iter().filter(|it| counts.get(it).is_none_or(|&n| 2 * n < usual.len())).count()
    };
    let last = states_along(subject, position)?.windows(2).next_back().map(places);
    Ok(usual.iter().map(own).min() == Some(1) && last.is_some_and(|last| own(&last) > 1))
}

/// Cells 1 to 7 can open a game on either board.
fn game_of(subject: &Subject, numbers: &[i64]) -> Position {
    let game = subject.suite.game;
    replay(game, numbers.iter().filter_map(|&number| game.shape().cell(number))).expect("these moves are legal")
}

/// The board before the first move of a game, and after each.
fn states_along(subject: &mut Subject, game: &Position) -> Attempt<Vec<Value>> {
    let mut states = Vec::new();
    subject.forget();
    for length in 0..=game.moves().len() {
        subject.reach(&opening(game, length))?;
        states.push(Value::List(subject.board()?.unwrap_or_default().into_values().collect()));
    }
    Ok(states)
}

/// The smallest parts of `new` that differ from those of `old`.
fn changes<'a>(old: &Value, new: &'a Value) -> Vec<(Place, &'a Value)> {
    if old == new {
        return Vec::new();
    }
    // A marker may be a list of one atom.
    let is_simple = parts(new).len() < 2 && parts(new).iter().all(|it| parts(it).is_empty());
    if is_simple || parts(old).len() != parts(new).len() {
        return vec![(Place::new(), new)];
    }
    let within = parts(old).iter().zip(parts(new)).enumerate();
    let under = |index: usize| move |(place, value): (Place, _)| ([&[index], &place[..]].concat(), value);
    within.flat_map(|(index, (old, new))| changes(old, new).into_iter().map(under(index))).collect()
}

/// Whether a value may hold more than it shows, as a closure does.
fn is_opaque(value: &Value) -> bool {
    matches!(value, Value::Other(_) | Value::Elided) || parts(value).iter().any(is_opaque)
}

fn part<'a>(value: &'a Value, place: &[usize]) -> Option<&'a Value> {
    place.iter().try_fold(value, |value, &index| parts(value).get(index))
}

fn parts(value: &Value) -> &[Value] {
    match value {
        Value::List(parts) | Value::Dotted(parts) | Value::Vector(parts) | Value::Record(_, parts) => parts,
        _ => &[],
    }
}
