//! What can be learned from how a program's state changes, whatever its layout.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Attempt, Markers, Subject};
use crate::board::{Board, Game};
use crate::check::suite::{harmless_moves, opening};
use crate::entrant::WireValue;

/// How many moves of a long game show what a move usually changes.
const USUAL_MOVES: usize = 64;

/// The way to a part of a value: an index for each level.
type PartPath = Vec<usize>;

/// Finds the globals that remember a move after two more have been made.
pub fn find_board_globals(subject: &mut Subject) -> Attempt {
    let mut states = Vec::new();
    let game = subject.suite.game;
    for first in [1, game.cells_per_level().min(6)] {
        subject.driver.reach(&game_near(game, &[first, 3, 4]))?;
        states.push(subject.driver.state()?);
    }
    let mut names: Vec<_> =
        states[0].keys().filter(|&name| states[1].get(name) != states[0].get(name)).cloned().collect();
    let proper = subject.driver.names.proper("Game");
    // The state shows only the variables that are `set!`. Any other variable, or a closure, could hide a board.
    let hides_nothing = subject.driver.entrant().globals.iter().all(|global| global.assigned != global.arity.is_some())
        && !states[0].values().any(is_opaque);
    if names.contains(&proper) {
        names = vec![proper];
    } else if names.is_empty() && hides_nothing {
        // There is nowhere else for a board to be.
        names = states.swap_remove(0).into_keys().collect();
    }
    subject.board_globals = names;
    Ok(())
}

/// The markers that the program stores in its board, if they stand out: each stays where a move of its side put it.
pub fn stored_markers(subject: &mut Subject) -> Attempt<Option<Markers>> {
    let states = states_along(subject, &game_near(subject.suite.game, &[2, 3, 4, 5, 6, 7]))?;
    let lasting = |turn: usize| {
        let stays = |(place, value): &(PartPath, &WireValue)| {
            states[turn + 1..].iter().all(|state| part(state, place) == Some(value))
        };
        changes(&states[turn], &states[turn + 1]).into_iter().filter(stays).map(|(_, value)| value).collect::<Vec<_>>()
    };
    let marker = |side: usize| {
        let mut own = lasting(side);
        own.retain(|value| lasting(side + 2).contains(value) && !lasting(1 - side).contains(value));
        own.first().filter(|&first| own.iter().all(|other| other == first)).map(|&marker| marker.clone())
    };
    Ok(marker(0).zip(marker(1)).map(|pair| Markers(pair.into())))
}

/// The small values in the state during a few moves.
pub fn stored_values(subject: &mut Subject) -> Attempt<IndexSet<WireValue>> {
    let mut found = IndexSet::new();
    let mut waiting = Vec::new();
    for length in [1, 2] {
        subject.driver.reach(&opening(&game_near(subject.suite.game, &[2, 3]), length))?;
        waiting.extend(subject.driver.state()?.into_values());
    }
    while let Some(value) = waiting.pop().filter(|_| found.len() < 40) {
        waiting.extend_from_slice(parts(&value));
        if parts(&value).len() < 2 {
            found.insert(value);
        }
    }
    Ok(found)
}

/// Whether the last move of a game changes more of the state than some other move does, leaving aside
/// the parts that most moves change, such as the turn.
pub fn last_move_changes_more(subject: &mut Subject, position: &Board) -> Attempt<bool> {
    let usual = changed_parts(subject, &opening(&subject.suite.long_games[0], USUAL_MOVES))?;
    let is_rare = |place: &&PartPath| 2 * usual.iter().filter(|places| places.contains(*place)).count() < usual.len();
    let rare_count = |places: &BTreeSet<PartPath>| places.iter().filter(is_rare).count();
    let along = changed_parts(subject, position)?;
    Ok(usual.iter().map(rare_count).min() == Some(1) && along.last().is_some_and(|last| rare_count(last) > 1))
}

/// The parts of the board that each move of a game changes.
fn changed_parts(subject: &mut Subject, played: &Board) -> Attempt<Vec<BTreeSet<PartPath>>> {
    let places = |pair: &[WireValue]| changes(&pair[0], &pair[1]).into_iter().map(|(place, _)| place).collect();
    Ok(states_along(subject, played)?.windows(2).map(places).collect())
}

/// A game of the moves with these numbers, counted from 1 and round again if the board has fewer.
///
/// On a small board such a move may be illegal or win. Another is then played, or the game stops short.
fn game_near(game: Game, numbers: &[usize]) -> Board {
    let moves = game.cells_per_level();
    let mut board = Board::new(game);
    for number in numbers {
        if let Some(cell) = harmless_moves(&board).min_by_key(|cell| cell.index() % moves != (number - 1) % moves) {
            board = board.after(cell);
        }
    }
    board
}

/// The board before the first move of a game, and after each.
fn states_along(subject: &mut Subject, played: &Board) -> Attempt<Vec<WireValue>> {
    let mut states = Vec::new();
    subject.driver.replay(&subject.suite.empty())?;
    for length in 0..=played.moves().len() {
        subject.driver.reach(&opening(played, length))?;
        states.push(WireValue::List(subject.board()?.unwrap_or_default().into_values().collect()));
    }
    Ok(states)
}

/// The smallest parts of `new` that differ from those of `old`.
fn changes<'a>(old: &WireValue, new: &'a WireValue) -> Vec<(PartPath, &'a WireValue)> {
    if old == new {
        return Vec::new();
    }
    // A marker may be a list of one atom.
    let is_simple = parts(new).len() < 2 && parts(new).iter().all(|part| parts(part).is_empty());
    if is_simple || parts(old).len() != parts(new).len() {
        return vec![(PartPath::new(), new)];
    }
    let within = parts(old).iter().zip(parts(new)).enumerate();
    let under = |index: usize| move |(place, value): (PartPath, _)| ([&[index], &place[..]].concat(), value);
    within.flat_map(|(index, (old, new))| changes(old, new).into_iter().map(under(index))).collect()
}

/// Whether a value may hold more than it shows, as a closure does.
fn is_opaque(value: &WireValue) -> bool {
    matches!(value, WireValue::Other(_) | WireValue::Elided) || parts(value).iter().any(is_opaque)
}

fn part<'a>(value: &'a WireValue, place: &[usize]) -> Option<&'a WireValue> {
    place.iter().try_fold(value, |value, &index| parts(value).get(index))
}

fn parts(value: &WireValue) -> &[WireValue] {
    match value {
        WireValue::List(parts) | WireValue::Dotted(parts) | WireValue::Vector(parts) | WireValue::Record(_, parts) => {
            parts
        }
        _ => &[],
    }
}
