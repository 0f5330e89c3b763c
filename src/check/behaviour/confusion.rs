//! Finds and shows two different games that a program takes for the same.

use std::collections::HashMap;
use std::hash::Hash;

use super::shrink::shrink;
use super::{Attempt, Subject};
use crate::board::Board;
use crate::check::suite::{Sibling, opening, replay};
use crate::check::{Detail, Finding, Lookalikes, Severity};
use crate::entrant::Function;

/// How many pairs that look alike are followed up.
const SUSPECT_LIMIT: usize = 12;

pub type BoardPair = [Board; 2];

/// Which siblings are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    /// Those of one group. They differ in the cells that are filled, so the turn is not to blame.
    Groups,
    All,
}

/// The move that sets two games apart.
#[derive(Clone, Copy)]
pub enum Difference {
    OneMore,
    Last,
    Earlier,
}

/// The first pair that `is_confused`, narrowed down from the siblings whose `views` are the same.
pub fn find<T: Eq + Hash>(
    subject: &mut Subject,
    views: &[T],
    among: Among,
    mut is_confused: impl FnMut(&mut Subject, &BoardPair) -> Attempt<bool>,
) -> Attempt<Option<(BoardPair, Difference)>> {
    for (pair, difference) in twins(&subject.suite.siblings, views, among).flat_map(candidates) {
        if is_confused(subject, &pair)? {
            return Ok(Some((shorten(subject, pair, is_confused)?, difference)));
        }
    }
    Ok(None)
}

/// Pairs of siblings whose views are the same.
pub fn twins<'a, T: Eq + Hash>(
    siblings: &'a [Sibling],
    views: &[T],
    among: Among,
) -> impl Iterator<Item = [&'a Board; 2]> {
    let mut seen = HashMap::new();
    let pair = move |(sibling, view): (&'a Sibling, _)| {
        let earlier = seen.insert(((among == Among::Groups).then_some(sibling.group), view), &sibling.position)?;
        Some([earlier, &sibling.position])
    };
    siblings.iter().zip(views).filter_map(pair).take(SUSPECT_LIMIT)
}

fn shared_length([a, b]: [&Board; 2]) -> usize {
    a.moves().iter().zip(b.moves()).take_while(|(a, b)| a == b).count()
}

/// Pairs that may show the confusion, simplest first: two games cut off around the move where they part, then whole.
fn candidates([a, b]: [&Board; 2]) -> [(BoardPair, Difference); 3] {
    let shared = shared_length([a, b]);
    [
        ([opening(b, shared), opening(b, shared + 1)], Difference::OneMore),
        ([opening(a, shared + 1), opening(b, shared + 1)], Difference::Last),
        ([a.clone(), b.clone()], Difference::Earlier),
    ]
}

/// Drops as many of the moves that both games begin with as can go.
fn shorten(
    subject: &mut Subject,
    pair: BoardPair,
    mut is_confused: impl FnMut(&mut Subject, &BoardPair) -> Attempt<bool>,
) -> Attempt<BoardPair> {
    let (game, shared) = (subject.suite.game, shared_length(pair.each_ref()));
    let after = |head: &Board| {
        let [a, b] = pair.each_ref().map(|board| replay(game, [head.moves(), &board.moves()[shared..]].concat()));
        let are_different = |[a, b]: &BoardPair| game.cells().any(|cell| a.marker(cell) != b.marker(cell));
        Some([a?, b?]).filter(|both| are_different(both) && both.iter().all(|board| board.outcome().is_none()))
    };
    let head = shrink(subject, opening(&pair[0], shared), |subject, head| match after(head) {
        Some(both) => is_confused(subject, &both),
        None => Ok(false),
    })?;
    Ok(after(&head).unwrap_or(pair))
}

/// Adds an error that shows two games which must end differently: in the state if it is MarkMove's, or else as drawn.
pub fn report<'s>(subject: &'s mut Subject, function: Function, complaint: &str, pair: &BoardPair) -> &'s mut Finding {
    let global = subject.board_globals.first().filter(|_| function == Function::MarkMove);
    let games = pair.clone().map(|board| match global {
        Some(name) => (subject.driver.calls_to(&board).then(name.clone()), board),
        None => (subject.driver.calls_to_draw(&board), board),
    });
    let view = if global.is_some() { "state" } else { "drawing" }.into();
    let finding = subject.findings.add(function, Severity::Error, complaint);
    finding.details.push(Detail::Lookalikes(Lookalikes { games, view }));
    finding
}
