use std::io::{self, Write};

use super::watch::Watch;
use super::{Field, Fixture, Pool, Record, Settings, Slip, referee, review, schedule};

/// A round robin, with the games that have been played so far.
pub struct Tournament {
    pub settings: Settings,
    pub field: Field,
    /// In the order of their numbers.
    pub records: Vec<Record>,
}

impl Tournament {
    /// The most games in one tournament.
    pub const GAME_LIMIT: usize = 1_000_000;

    pub fn new(settings: Settings, field: Field) -> Tournament {
        Tournament { settings, field, records: Vec::new() }
    }

    pub fn game_count(&self) -> usize {
        schedule::game_count(self.field.competitors.len(), self.settings.games)
    }

    /// The games without a record, in the order in which to start them.
    pub fn remaining(&self) -> Vec<Fixture> {
        schedule::remaining(self.field.competitors.len(), self.settings.games, &self.records)
    }

    /// Plays one game, and shows each move on the `screen` if there is one.
    pub fn play(&self, fixture: &Fixture, pool: &Pool, screen: Option<&mut dyn Write>) -> io::Result<Record> {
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

    pub fn add(&mut self, records: Vec<Record>) {
        self.records.extend(records);
        self.records.sort_by_key(|record| record.number);
    }

    pub fn name(&self, competitor: usize) -> &str {
        &self.field.competitors[competitor].name
    }

    /// A competitor's slips, with any that came to light only in its games.
    pub fn slips(&self, competitor: usize) -> Vec<Slip> {
        let Some(program) = self.field.competitors[competitor].program() else { return Vec::new() };
        let mut sides = self.records.iter().flat_map(|record| record.players.iter().zip(&record.tallies));
        let unmarked = program.unmarked || sides.any(|(&player, tally)| player == competitor && tally.unmarked);
        program.slips.iter().cloned().chain(unmarked.then(|| program.unmarked_slip())).collect()
    }
}
