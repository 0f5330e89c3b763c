//! Who plays whom, in what order and with what seeds.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Record;

/// Games are ordered so that few workers have to be started. The competitors are taken in groups of this size, and a
/// group plays competitor 1, then competitor 2, and so on. Its own workers stay in the pool all that time.
pub const GROUP_SIZE: usize = 6;

/// A game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// Its place in the results, counted from 1.
    pub number: usize,
    /// The competitors by index, the one who starts first.
    pub players: [usize; 2],
    /// How many games this pair has before this one, in the round robin or else in the playoff.
    round: usize,
    pub in_playoff: bool,
}

/// What tells a game from all others, whoever else takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameKey {
    pub players: [usize; 2],
    pub in_playoff: bool,
    /// How often the same side has started against the other before.
    pub repeat: usize,
}

impl Fixture {
    /// The two take turns to start, `a` first.
    fn new(number: usize, [a, b]: [usize; 2], round: usize) -> Fixture {
        Fixture { number, players: if round.is_multiple_of(2) { [a, b] } else { [b, a] }, round, in_playoff: false }
    }

    pub(super) fn in_playoff(number: usize, pair: [usize; 2], round: usize) -> Fixture {
        Fixture { in_playoff: true, ..Fixture::new(number, pair, round) }
    }

    pub(super) fn key(&self) -> GameKey {
        GameKey { players: self.players, in_playoff: self.in_playoff, repeat: self.round / 2 }
    }

    /// Each side's seed, small enough for `random-seed`. Other competitors and other games have no effect on it.
    pub fn seeds(&self, seed: u64, [first, second]: [&str; 2]) -> [u64; 2] {
        let stage = if self.in_playoff { "playoff " } else { "" };
        let hash = Sha256::digest(format!("{seed}\0{first}\0{second}\0{stage}{}", self.key().repeat));
        [0, 4].map(|at| hash[at..at + 4].iter().fold(0, |word, &byte| word << 8 | u64::from(byte)) >> 1)
    }
}

pub fn game_count(competitors: usize, games: usize) -> usize {
    (competitors * competitors.saturating_sub(1) / 2).saturating_mul(games)
}

/// Every game, in the order of their numbers.
pub fn fixtures(competitors: usize, games: usize) -> Vec<Fixture> {
    let pairs = (0..competitors).flat_map(|a| (a + 1..competitors).map(move |b| [a, b]));
    let rounds = pairs.flat_map(|pair| (0..games).map(move |round| (pair, round)));
    rounds.zip(1..).map(|((pair, round), number)| Fixture::new(number, pair, round)).collect()
}

/// The games without a record, in the order in which to play them.
pub fn remaining(competitors: usize, games: usize, played: &[Record]) -> Vec<Fixture> {
    let played: HashSet<usize> = played.iter().map(|record| record.number).collect();
    let mut remaining = fixtures(competitors, games);
    remaining.retain(|fixture| !played.contains(&fixture.number));
    remaining.sort_by_key(|&Fixture { players: [a, b], round, .. }| (a.min(b) / GROUP_SIZE, a.max(b), round));
    remaining
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_competitor_starts_half_of_its_games_against_each_other() {
        let all = remaining(15, 4, &[]);
        assert_eq!(all.len(), game_count(15, 4));
        for (a, b) in (0..15).flat_map(|a| (0..15).map(move |b| (a, b))) {
            assert_eq!(all.iter().filter(|fixture| fixture.players == [a, b]).count(), if a == b { 0 } else { 2 });
        }
    }

    #[test]
    fn each_side_of_each_game_has_its_own_seed() {
        let names = |fixture: &Fixture| fixture.players.map(|player| ["a", "b", "c"][player]);
        let seeds: HashSet<u64> = fixtures(3, 4).iter().flat_map(|fixture| fixture.seeds(7, names(fixture))).collect();
        assert_eq!(seeds.len(), 24);
        assert!(seeds.iter().all(|&seed| seed < 1 << 31));
    }
}
