//! The knockout that follows a round robin.

use std::cmp::{Ordering, Reverse};

use serde::Serialize;

use super::{Fixture, Record};

/// How the playoff is drawn and decided, in words.
pub const PLAYOFF_RULE: &str = "The playoff is seeded by the standings, and any byes go to the best seeds. \
    A tie goes to the side with more points, then to the one whose wins took fewer moves, then to the better seed.";

#[derive(Clone, Debug)]
pub struct Playoff {
    /// The competitors by index, the best first.
    pub(super) seeds: Vec<usize>,
    /// In the order of their numbers, which go on from the round robin's.
    pub records: Vec<Record>,
    pub(super) first_number: usize,
    pub(super) games_per_tie: usize,
}

pub struct Round<'a> {
    /// Such as "Semi-finals".
    pub name: String,
    /// From the top of the bracket down. A competitor with a bye has none in the first round.
    pub ties: Vec<Tie<'a>>,
}

/// The games between two competitors, of whom one goes through.
pub struct Tie<'a> {
    /// A side is `None` until the earlier tie that fills it has been decided.
    pub sides: [Option<Seeded>; 2],
    /// Those played so far.
    pub records: &'a [Record],
    /// Who goes through and why, once all its games have been played.
    pub winner: Option<(Seeded, Decision)>,
    first_number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeded {
    pub competitor: usize,
    /// Counted from 1.
    pub seed: usize,
}

/// The part of [`PLAYOFF_RULE`] that decided a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Points,
    Moves,
    Seed,
}

impl Playoff {
    /// Every round up to the final, whether it has begun or not.
    pub fn rounds(&self) -> Vec<Round<'_>> {
        let seeded = |seed: usize| self.seeds.get(seed - 1).map(|&competitor| Seeded { competitor, seed });
        let mut places = Vec::from_iter(bracket(self.seeds.len()).into_iter().map(seeded));
        let (mut rounds, mut first_number) = (Vec::new(), self.first_number);
        while places.len() > 1 {
            let mut round = Round { name: round_name(places.len()), ties: Vec::new() };
            let mut go_through = |sides: [Option<Seeded>; 2]| {
                if rounds.is_empty() && sides[1].is_none() {
                    return sides[0];
                }
                round.ties.push(self.tie(sides, first_number));
                first_number += self.games_per_tie;
                round.ties.last()?.winner.map(|(winner, _)| winner)
            };
            places = places.chunks(2).map(|pair| go_through([pair[0], pair[1]])).collect();
            rounds.push(round);
        }
        rounds
    }

    /// The winner of the final, by index.
    pub fn champion(&self) -> Option<usize> {
        self.rounds().last()?.ties.last()?.winner.map(|(winner, _)| winner.competitor)
    }

    /// The games without a record whose two sides are known. The better seed starts the first game of a tie.
    pub(super) fn remaining(&self) -> Vec<Fixture> {
        let mut fixtures = Vec::new();
        for tie in self.rounds().iter().flat_map(|round| &round.ties) {
            let [Some(one), Some(other)] = tie.sides else { continue };
            let pair = if one.seed < other.seed { [one, other] } else { [other, one] }.map(|side| side.competitor);
            let all = (0..self.games_per_tie).map(|round| Fixture::in_playoff(tie.first_number + round, pair, round));
            fixtures.extend(all.filter(|fixture| tie.records.iter().all(|record| record.number != fixture.number)));
        }
        fixtures
    }

    fn tie(&self, sides: [Option<Seeded>; 2], first_number: usize) -> Tie<'_> {
        let place = |number| self.records.partition_point(|record| record.number < number);
        let records = &self.records[place(first_number)..place(first_number + self.games_per_tie)];
        let mut tie = Tie { sides, records, winner: None, first_number };
        if let ([Some(one), Some(other)], true) = (sides, records.len() == self.games_per_tie) {
            tie.winner = Some(tie.decide(one, other));
        }
        tie
    }
}

impl Tie<'_> {
    /// What one of its sides has scored so far.
    pub fn points(&self, side: Seeded) -> f64 {
        let halves = |record: &Record| record.half_points(usize::from(record.players[1] == side.competitor));
        self.records.iter().map(halves).sum::<usize>() as f64 / 2.0
    }

    /// Its winner, its loser, and the score with what decided it.
    pub fn result(&self) -> Option<(Seeded, Seeded, String)> {
        let (winner, decision) = self.winner?;
        let loser = self.sides.into_iter().flatten().find(|&side| side != winner)?;
        let [fewer, more] = [winner, loser].map(|side| self.moves_in_wins(side));
        let how = match decision {
            Decision::Points => "on points".into(),
            Decision::Moves => format!("by winning in fewer moves, {fewer} against {more}"),
            Decision::Seed => "as the better seed".into(),
        };
        Some((winner, loser, format!("{}–{} {how}", self.points(winner), self.points(loser))))
    }

    fn moves_in_wins(&self, side: Seeded) -> usize {
        let wins = self.records.iter().filter(|record| record.winner() == Some(side.competitor));
        wins.map(|record| record.cells.len()).sum()
    }

    fn decide(&self, one: Seeded, other: Seeded) -> (Seeded, Decision) {
        let by_points = self.points(one).total_cmp(&self.points(other));
        let by_moves = Reverse(self.moves_in_wins(one)).cmp(&Reverse(self.moves_in_wins(other)));
        let (order, decision) = match (by_points, by_moves) {
            (Ordering::Equal, Ordering::Equal) => (other.seed.cmp(&one.seed), Decision::Seed),
            (Ordering::Equal, order) => (order, Decision::Moves),
            (order, _) => (order, Decision::Points),
        };
        (if order.is_gt() { one } else { other }, decision)
    }
}

/// The seeds from the top of the bracket down, so that the best meet last: 1 8 4 5 2 7 3 6.
/// It is filled up to a power of two, and meeting a seed that does not exist is a bye.
fn bracket(seeds: usize) -> Vec<usize> {
    let mut order = vec![1];
    while order.len() < seeds {
        order = order.iter().flat_map(|&seed| [seed, 2 * order.len() + 1 - seed]).collect();
    }
    order
}

fn round_name(places: usize) -> String {
    match places {
        2 => "Final".into(),
        4 => "Semi-finals".into(),
        8 => "Quarter-finals".into(),
        _ => format!("Round of {places}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::Reason;

    /// Plays a playoff of competitors 0, 1, 2 … out. `game` gives the winning side and the number of moves.
    fn played(size: usize, game: impl Fn([usize; 2]) -> (usize, usize)) -> Playoff {
        let mut playoff =
            Playoff { seeds: (0..size).collect(), records: Vec::new(), first_number: 7, games_per_tie: 2 };
        // The last game that can be played comes first, as the order must not matter.
        while let Some(Fixture { number, players, .. }) = playoff.remaining().pop() {
            assert_eq!(playoff.champion(), None);
            let (side, moves) = game(players);
            playoff.records.push(Record {
                number,
                cells: vec![1; moves],
                ..Record::sample(players, Some(side), Reason::Line)
            });
            playoff.records.sort_by_key(|record| record.number);
        }
        playoff
    }

    fn pairings(playoff: &Playoff) -> Vec<Vec<[usize; 2]>> {
        let seeds = |tie: &Tie| tie.sides.map(|side| side.unwrap().seed);
        playoff.rounds().iter().map(|round| round.ties.iter().map(seeds).collect()).collect()
    }

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let favourite_wins = |[first, second]: [usize; 2]| (usize::from(second < first), 7);
        assert_eq!(pairings(&played(6, favourite_wins)), [vec![[4, 5], [3, 6]], vec![[1, 4], [2, 3]], vec![[1, 2]]]);
        for size in 2..20 {
            let playoff = played(size, favourite_wins);
            assert!(playoff.records.iter().map(|record| record.number).eq(7..7 + 2 * (size - 1)));
            assert_eq!(playoff.champion(), Some(0));
        }
    }

    #[test]
    fn a_tie_goes_by_points_then_moves_then_seed() {
        let outcome = |playoff: Playoff| playoff.rounds()[0].ties[0].winner.map(|(winner, how)| (winner.seed, how));
        assert_eq!(outcome(played(2, |[first, _]| (1 - first, 40))), Some((2, Decision::Points)));
        assert_eq!(outcome(played(2, |[first, _]| (0, 9 - 2 * first))), Some((2, Decision::Moves)));
        assert_eq!(outcome(played(2, |_| (0, 9))), Some((1, Decision::Seed)));
    }
}
