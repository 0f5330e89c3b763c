//! From a field of competitors to standings: admission, refereed games, and the journal that keeps them.

mod admission;
mod competitor;
mod human;
mod journal;
mod parallel;
mod pool;
mod program_seat;
mod record;
mod referee;
mod review;
mod schedule;
mod seat;
mod standings;
mod watch;

use std::io::{self, Write};
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::entrant::{Game, Runtime};
pub use admission::{Entry, Field};
pub use competitor::{BuiltIn, Competitor, Showcase, Slip};
pub use journal::Journal;
use parallel::in_parallel;
pub use parallel::map_in_parallel;
use pool::Pool;
pub use record::{Forfeit, Reason, Record};
use schedule::Fixture;
pub use standings::{Standing, TIE_BREAK, standings};
use watch::Watch;

/// Everything but the competitors that decides how the games go.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub game: Game,
    pub runtime: Runtime,
    pub move_seconds: f64,
    pub memory_mb: u32,
    /// How many games each pair plays.
    pub games: usize,
    pub strict: bool,
    pub seed: u64,
}

/// A round robin, with the games that have been played so far.
pub struct Tournament {
    pub settings: Settings,
    pub field: Field,
    /// In the order of their numbers, once [`Tournament::play`] has returned.
    pub records: Vec<Record>,
}

/// How to get through the games. None of it changes their results.
pub struct Conduct<'a> {
    pub jobs: NonZeroUsize,
    /// Whether the engine looks for the move that threw each game away.
    pub review: bool,
    /// Where to show each move. The games are then played one at a time.
    pub watch: Option<&'a mut dyn Write>,
}

impl Tournament {
    /// The most games in one tournament.
    pub const GAME_LIMIT: usize = 1_000_000;

    pub fn games_among(competitors: usize, games_a_pair: usize) -> usize {
        schedule::game_count(competitors, games_a_pair)
    }

    pub fn game_count(&self) -> usize {
        schedule::game_count(self.field.competitors.len(), self.settings.games)
    }

    /// Plays the games that are still missing, and tells `ended` of each.
    pub fn play(&mut self, conduct: Conduct, mut ended: impl FnMut(&Record) -> io::Result<()>) -> io::Result<()> {
        let fixtures = schedule::remaining(self.field.competitors.len(), self.settings.games, &self.records);
        let budget = conduct.review.then(|| review::budget(self.game_count()));
        let pool = Pool::new(schedule::RESIDENTS + conduct.jobs.get());
        let play = |fixture: &Fixture, watch: Option<Watch>| {
            let mut record = self.play_one(fixture, &pool, watch)?;
            record.thrown_away = budget.and_then(|budget| review::thrown_away(&record, self.settings.game, budget));
            Ok(record)
        };
        let mut played = Vec::new();
        let mut keep = |record: Record| ended(&record).map(|()| played.push(record));
        match conduct.watch {
            Some(out) => fixtures.iter().try_for_each(|fixture| keep(play(fixture, Some(Watch::new(out)))?))?,
            None => in_parallel(&fixtures, conduct.jobs, |fixture| play(fixture, None), keep)?,
        }
        self.records.append(&mut played);
        self.records.sort_by_key(|record| record.number);
        Ok(())
    }

    fn play_one(&self, fixture: &Fixture, pool: &Pool, watch: Option<Watch>) -> io::Result<Record> {
        let competitors = fixture.players.map(|index| &self.field.competitors[index]);
        let names = competitors.map(|competitor| competitor.name.as_str());
        let seeds = fixture.seeds(self.settings.seed, names);
        let mut seats = [0, 1].map(|side| competitors[side].seat(&self.settings, seeds[side], pool));
        referee::referee(fixture, self.settings.game, &mut seats, watch.map(|watch| watch.between(names)))
    }

    pub fn name(&self, competitor: usize) -> &str {
        &self.field.competitors[competitor].name
    }

    /// A competitor's slips, with any that came to light only in its games.
    pub fn slips(&self, competitor: usize) -> Vec<Slip> {
        let mut sides = self.records.iter().flat_map(|record| record.players.iter().zip(&record.tallies));
        let unmarked = sides.any(|(&player, tally)| player == competitor && tally.unmarked);
        self.field.competitors[competitor].slips(unmarked)
    }
}
