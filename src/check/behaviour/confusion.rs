//! Finds and shows two different games that a program takes for the same.

use std::collections::HashMap;
use std::hash::Hash;

use super::shrink::shrink;
use super::{Attempt, Subject};
use crate::board::Position;
use crate::check::example::Diagram;
use crate::check::suite::{Sibling, opening, replay};

/// How many pairs that look alike are followed up.
const MOST_SUSPECTS: usize = 12;

pub type Pair = [Position; 2];

/// Which siblings are set against each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    /// They differ in the cells that are filled, so the turn is not to blame.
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

/// The first pair that `is_confused`, narrowed down from the siblings that look the same.
pub fn find<T: Eq + Hash>(
    subject: &mut Subject,
    looks: &[T],
    among: Among,
    mut is_confused: impl FnMut(&mut Subject, &Pair) -> Attempt<bool>,
) -> Attempt<Option<(Pair, Difference)>> {
    for (pair, difference) in twins(&subject.suite.siblings, looks, among).flat_map(narrowings) {
        if is_confused(subject, &pair)? {
            return Ok(Some((shorten(subject, pair, is_confused)?, difference)));
        }
    }
    Ok(None)
}

pub fn twins<'a, T: Eq + Hash>(
    siblings: &'a [Sibling],
    looks: &[T],
    among: Among,
) -> impl Iterator<Item = [&'a Position; 2]> {
    let mut seen = HashMap::new();
    let pair = move |(sibling, look): (&'a Sibling, _)| {
        let earlier = seen.insert(((among == Among::Groups).then_some(sibling.group), look), &sibling.position)?;
        Some([earlier, &sibling.position])
    };
    siblings.iter().zip(looks).filter_map(pair).take(MOST_SUSPECTS)
}

fn shared_length([a, b]: [&Position; 2]) -> usize {
    a.moves().iter().zip(b.moves()).take_while(|(a, b)| a == b).count()
}

/// Two games around the move at which they part, and then whole.
fn narrowings([a, b]: [&Position; 2]) -> [(Pair, Difference); 3] {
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
    pair: Pair,
    mut is_confused: impl FnMut(&mut Subject, &Pair) -> Attempt<bool>,
) -> Attempt<Pair> {
    let (game, shared) = (subject.suite.game, shared_length(pair.each_ref()));
    let after = |head: &Position| {
        let [a, b] = pair.each_ref().map(|it| replay(game, [head.moves(), &it.moves()[shared..]].concat()));
        let are_different = |[a, b]: &Pair| game.shape().cells().any(|cell| a.marker(cell) != b.marker(cell));
        Some([a?, b?]).filter(|both| are_different(both) && both.iter().all(|it| it.outcome().is_none()))
    };
    let fails =
        |subject: &mut Subject, head: &Position| after(head).map_or(Ok(false), |both| is_confused(subject, &both));
    let head = shrink(subject, opening(&pair[0], shared), fails)?;
    Ok(after(&head).unwrap_or(pair))
}

/// Two games that must end differently, each with `last_call`.
pub fn side_by_side(subject: &Subject, pair: &Pair, last_call: &str, what: &str) -> String {
    let [a, b] = pair.each_ref().map(|it| format!("{}\n{}", subject.calls_to(it).then(last_call.into()), Diagram(it)));
    format!(
        "{a}\n{b}\nexpected: two different {what}s, as the two boards above should differ\nactual:   the same {what} twice"
    )
}
