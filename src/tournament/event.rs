use std::collections::HashMap;
use std::io;

use super::opening::opening;
use super::schedule::GameKey;
use super::watch::Watch;
use super::{Field, Fixture, Playoff, Pool, Record, Screen, Settings, Slip, Standing};
use super::{referee, schedule, standings};
use crate::board::Game;

/// A round robin and perhaps a playoff, with the games that have been played so far.
#[derive(Clone)]
pub struct Tournament {
    pub title: String,
    pub settings: Settings,
    pub field: Field,
    /// The round robin's games, in the order of their numbers.
    pub records: Vec<Record>,
    /// It is drawn when the round robin is over.
    pub playoff: Option<Playoff>,
    /// 0 for no playoff.
    pub(super) playoff_size: usize,
    /// Games of earlier runs that have no place here yet. They are taken up when their turn comes.
    pub(super) recalled: HashMap<GameKey, Record>,
}

impl Tournament {
    /// The most games in one tournament.
    pub const GAME_LIMIT: usize = 1_000_000;

    /// With more games than this, results keep less of each.
    const LARGE: usize = 2_000;

    /// The round robin is followed by a knockout of the best `playoff_size`, if that is 2 or more.
    pub fn new(settings: Settings, field: Field, playoff_size: usize) -> Tournament {
        let playoff_size = playoff_size.min(field.competitors.len());
        Tournament {
            title: Tournament::default_title(settings.game),
            settings,
            field,
            records: Vec::new(),
            playoff: None,
            playoff_size: if playoff_size < 2 { 0 } else { playoff_size },
            recalled: HashMap::new(),
        }
    }

    pub fn default_title(game: Game) -> String {
        format!("{} tournament", game.title())
    }

    /// How many games there are in all, the playoff's included.
    pub fn game_count(&self) -> usize {
        self.round_robin_count() + self.playoff_size.saturating_sub(1) * self.settings.games
    }

    pub fn is_large(&self) -> bool {
        self.round_robin_count() > Tournament::LARGE
    }

    /// A copy that can [`play`](Tournament::play) any game, and has none of the records.
    pub fn without_records(&self) -> Tournament {
        Tournament::new(self.settings, self.field.clone(), 0)
    }

    pub fn played_count(&self) -> usize {
        self.records.len() + self.playoff_records().len()
    }

    pub fn is_finished(&self) -> bool {
        self.played_count() == self.game_count()
    }

    /// The round robin's games and then the playoff's. Numbers are missing only if it is not finished.
    pub fn all_records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().chain(self.playoff_records())
    }

    fn playoff_records(&self) -> &[Record] {
        self.playoff.as_ref().map_or(&[], |playoff| &playoff.records)
    }

    fn round_robin_count(&self) -> usize {
        schedule::game_count(self.field.competitors.len(), self.settings.games)
    }

    /// The games that can be played now, in the order in which to start them. It is empty only when all is over.
    pub fn remaining(&self) -> Vec<Fixture> {
        match &self.playoff {
            Some(playoff) => playoff.remaining(),
            None => schedule::remaining(self.field.competitors.len(), self.settings.games, &self.records),
        }
    }

    /// Plays one game, and shows each move on the `screen` if there is one. It needs no earlier record.
    pub fn play(&self, fixture: &Fixture, pool: &Pool, screen: Option<&mut dyn Screen>) -> io::Result<Record> {
        let competitors = fixture.players.map(|index| &self.field.competitors[index]);
        let names = self.names(fixture.players);
        let seeds = fixture.seeds(self.settings.seed, names);
        let mut seats = [0, 1].map(|side| competitors[side].seat(&self.settings, seeds[side], pool));
        let board = opening(self.settings.game, self.settings.openings, self.settings.seed, fixture.key().repeat);
        referee::referee(fixture, board, &mut seats, screen.map(|screen| Watch::new(screen, names)))
    }

    /// Takes the records of games that were [`remaining`](Tournament::remaining).
    pub fn add(&mut self, records: Vec<Record>) {
        let kept = match &mut self.playoff {
            Some(playoff) => &mut playoff.records,
            None => &mut self.records,
        };
        kept.extend(records);
        kept.sort_by_key(|record| record.number);
        if self.playoff.is_none() && self.playoff_size > 0 && self.records.len() == self.round_robin_count() {
            self.playoff = Some(self.draw_playoff());
        }
        let recalled = self.take_recalled();
        if !recalled.is_empty() {
            self.add(recalled);
        }
    }

    /// The round robin's, the best first.
    pub fn standings(&self) -> Vec<Standing> {
        standings::standings(self.field.competitors.len(), &self.records)
    }

    fn draw_playoff(&self) -> Playoff {
        let best = self.standings().into_iter().take(self.playoff_size);
        Playoff {
            seeds: best.map(|standing| standing.competitor).collect(),
            records: Vec::new(),
            first_number: self.round_robin_count() + 1,
            games_per_tie: self.settings.games,
        }
    }

    fn take_recalled(&mut self) -> Vec<Record> {
        let fixtures = if self.recalled.is_empty() { Vec::new() } else { self.remaining() };
        let renumbered =
            |fixture: Fixture| Some(Record { number: fixture.number, ..self.recalled.remove(&fixture.key())? });
        fixtures.into_iter().filter_map(renumbered).collect()
    }

    pub fn name(&self, competitor: usize) -> &str {
        &self.field.competitors[competitor].name
    }

    pub fn names(&self, competitors: [usize; 2]) -> [&str; 2] {
        competitors.map(|competitor| self.name(competitor))
    }

    /// A competitor's slips, with any that came to light only in its games.
    pub fn slips(&self, competitor: usize) -> Vec<Slip> {
        let mut sides = self.all_records().flat_map(|record| record.players.iter().zip(&record.tallies));
        let unmarked = sides.any(|(&player, tally)| player == competitor && tally.unmarked);
        self.field.competitors[competitor].slips(unmarked)
    }
}
