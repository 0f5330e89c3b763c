use std::collections::HashMap;
use std::io;

use super::schedule::GameKey;
use super::watch::Watch;
use super::{Field, Fixture, Playoff, Pool, Record, Screen, Settings, Slip};
use super::{referee, review, schedule, standings};
use crate::board::Game;

/// A round robin and perhaps a playoff, with the games that have been played so far.
///
/// To hold one, [`play`](Tournament::play) the [`remaining`](Tournament::remaining) games anywhere and in any order,
/// [`add`](Tournament::add) their records, and go on until none remain.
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

    pub fn new(settings: Settings, field: Field) -> Tournament {
        Tournament {
            title: Tournament::default_title(settings.game),
            settings,
            field,
            records: Vec::new(),
            playoff: None,
            playoff_size: 0,
            recalled: HashMap::new(),
        }
    }

    pub fn default_title(game: Game) -> String {
        format!("{} tournament", game.title())
    }

    /// Follows the round robin with a knockout of the best `size`, or of all if there are fewer. Call it before `add`.
    pub fn with_playoff(self, size: usize) -> Tournament {
        let size = size.min(self.field.competitors.len());
        Tournament { playoff_size: if size < 2 { 0 } else { size }, ..self }
    }

    /// How many games there are in all, the playoff's included.
    pub fn game_count(&self) -> usize {
        self.round_robin_count() + self.playoff_size.saturating_sub(1) * self.settings.games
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
        let names = competitors.map(|competitor| competitor.name.as_str());
        let seeds = fixture.seeds(self.settings.seed, names);
        let mut seats = [0, 1].map(|side| competitors[side].seat(&self.settings, seeds[side], pool));
        referee::referee(fixture, self.settings.game, &mut seats, screen.map(|screen| Watch::new(screen, names)))
    }

    /// The record with what a short search finds in its game.
    pub fn reviewed(&self, record: Record) -> Record {
        record.reviewed(self.settings.game, review::WORK)
    }

    /// Takes the records of games that were [`remaining`](Tournament::remaining).
    pub fn add(&mut self, records: Vec<Record>) {
        let kept = self.playoff.as_mut().map_or(&mut self.records, |playoff| &mut playoff.records);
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

    fn draw_playoff(&self) -> Playoff {
        let best = standings(self.field.competitors.len(), &self.records).into_iter().take(self.playoff_size);
        Playoff {
            seeds: best.map(|standing| standing.competitor).collect(),
            records: Vec::new(),
            first_number: self.round_robin_count() + 1,
            games_a_tie: self.settings.games,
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

    /// A competitor's slips, with any that came to light only in its games.
    pub fn slips(&self, competitor: usize) -> Vec<Slip> {
        let mut sides = self.all_records().flat_map(|record| record.players.iter().zip(&record.tallies));
        let unmarked = sides.any(|(&player, tally)| player == competitor && tally.unmarked);
        self.field.competitors[competitor].slips(unmarked)
    }
}
