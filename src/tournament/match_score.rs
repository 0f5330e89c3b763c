//! Whether the winner of a match is stronger, or only luckier.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Record, Tournament};

/// The standard errors in a margin of 95% confidence. Scores come in steps, so the usual 1.96 would give only 93%.
const STANDARD_ERRORS: f64 = 2.1;
/// A few pairs that happen to agree show too little spread, so this many won and this many lost ones are added to it.
const IMAGINED_PAIRS: f64 = 2.0;

pub struct MatchScore {
    /// Games with the same moves count as one, whoever made them.
    pub different_games: usize,
    /// The first competitor's share of the points, from 0 to 1. An odd last game is left out, unless it is the only one.
    pub score: f64,
    /// How far the score of an endless match may be from that.
    pub margin: f64,
}

impl MatchScore {
    /// The records are all the games of two competitors, in order.
    fn of(records: &[Record]) -> MatchScore {
        let different_games = records.iter().map(|record| &record.cells).collect::<HashSet<_>>().len();
        let share = |record: &Record| record.half_points(record.side_of(0)) as f64 / 2.0;
        // The two games of a pair share an opening, which may favour a side, so they are one observation.
        let pairs: Vec<f64> = records.chunks_exact(2).map(|pair| (share(&pair[0]) + share(&pair[1])) / 2.0).collect();
        if pairs.is_empty() {
            return MatchScore { different_games, score: share(&records[0]), margin: 1.0 };
        }
        let score = pairs.iter().sum::<f64>() / pairs.len() as f64;
        let variance = pairs.iter().map(|pair| (pair - score).powi(2)).sum::<f64>() / pairs.len() as f64;
        // A game that is played again is no new evidence, yet weighs more in the score. This is Kish's effective size.
        let paired = &records[..2 * pairs.len()];
        let weights: f64 = repeats(paired).into_iter().map(|(_, times)| (times as f64).powi(2)).sum();
        let observations = (paired.len() as f64).powi(2) / weights / 2.0;
        let squares = observations * variance + IMAGINED_PAIRS * (score.powi(2) + (1.0 - score).powi(2));
        MatchScore { different_games, score, margin: (STANDARD_ERRORS * squares.sqrt() / observations).min(1.0) }
    }

    /// The competitor whose lead is beyond the margin, if there is one.
    pub fn stronger(&self) -> Option<usize> {
        ((self.score - 0.5).abs() > self.margin).then_some(usize::from(self.score < 0.5))
    }
}

impl Tournament {
    /// There is one once two competitors have played all their games.
    pub fn match_score(&self) -> Option<MatchScore> {
        let is_match = self.field.competitors.len() == 2 && self.is_finished() && !self.records.is_empty();
        is_match.then(|| MatchScore::of(&self.records))
    }
}

/// The first of each set of games with the same sides, moves and result, and how many there are in the set.
pub fn repeats(records: &[Record]) -> Vec<(&Record, usize)> {
    let mut sets = IndexMap::new();
    for record in records {
        sets.entry((record.players, &record.cells, record.winning_side)).or_insert((record, 0)).1 += 1;
    }
    sets.into_values().collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::tournament::Reason;

    const MATCHES: usize = 1_000;

    /// How the games of a simulated match go. Each number is a probability.
    #[derive(Clone, Copy, Debug)]
    struct Model {
        /// That the first competitor wins a game that skill decides.
        skill: f64,
        draws: f64,
        /// That an opening gives both of its games to X.
        one_sided: f64,
        /// That the second game of a pair goes to whoever won the first.
        alike: f64,
        /// That a pair is the one before it again.
        repeated: f64,
    }

    const EVEN: Model = Model { skill: 0.5, draws: 0.0, one_sided: 0.0, alike: 0.0, repeated: 0.0 };
    const MODELS: [Model; 6] = [
        EVEN,
        Model { draws: 0.6, ..EVEN },
        Model { one_sided: 0.7, ..EVEN },
        Model { alike: 1.0, ..EVEN },
        Model { repeated: 0.3, ..EVEN },
        Model { repeated: 1.0, ..EVEN },
    ];

    impl Model {
        fn true_score(self) -> f64 {
            0.5 + (self.skill - 0.5) * (1.0 - self.draws) * (1.0 - self.one_sided)
        }

        fn winners(self, rng: &mut Xoshiro256PlusPlus) -> [Option<usize>; 2] {
            let mut winner = || (!rng.random_bool(self.draws)).then(|| usize::from(!rng.random_bool(self.skill)));
            let [first, second] = [winner(), winner()];
            if rng.random_bool(self.one_sided) {
                [Some(0), Some(1)]
            } else {
                [first, if rng.random_bool(self.alike) { first } else { second }]
            }
        }

        fn play(self, games: usize, rng: &mut Xoshiro256PlusPlus) -> MatchScore {
            let mut records: Vec<Record> = Vec::new();
            while records.len() < games {
                if !records.is_empty() && rng.random_bool(self.repeated) {
                    records.extend_from_within(records.len() - 2..);
                    continue;
                }
                for (starter, winner) in self.winners(rng).into_iter().enumerate() {
                    let winning_side = winner.map(|winner| winner ^ starter);
                    let record = Record::sample([starter, 1 - starter], winning_side, Reason::Line);
                    records.push(Record { cells: vec![records.len()], ..record });
                }
            }
            MatchScore::of(&records)
        }

        /// The share of simulated matches for which something holds.
        fn rate(self, games: usize, holds: impl Fn(MatchScore) -> bool) -> f64 {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            (0..MATCHES).filter(|_| holds(self.play(games, &mut rng))).count() as f64 / MATCHES as f64
        }
    }

    #[test]
    fn equal_programs_are_seldom_told_apart() {
        for games in [2, 10, 20, 100] {
            for model in MODELS {
                let false_alarms = model.rate(games, |result| result.stronger().is_some());
                println!("{games} games, {model:?}: {false_alarms}");
                assert!(false_alarms <= 0.05, "{games} games, {model:?}: {false_alarms}");
            }
        }
    }

    #[test]
    fn the_margin_covers_the_true_score() {
        for (games, skill) in [(6, 0.7), (20, 0.7), (20, 0.95), (100, 0.2)] {
            for model in MODELS.map(|model| Model { skill, ..model }) {
                let coverage = model.rate(games, |result| (result.score - model.true_score()).abs() <= result.margin);
                println!("{games} games, {model:?}: {coverage}");
                assert!(coverage >= 0.95, "{games} games, {model:?}: {coverage}");
            }
        }
    }

    #[test]
    fn a_stronger_program_is_found() {
        for (games, skill, stronger) in [(20, 0.95, 0), (100, 0.3, 1)] {
            let found = Model { skill, ..EVEN }.rate(games, |result| result.stronger() == Some(stronger));
            assert!(found > 0.9, "{games} games: {found}");
        }
    }
}
