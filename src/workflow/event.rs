//! A match or a tournament under way, and the files that it makes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::{Error, Plan, with_retries};
use crate::report::{html, spreadsheet};
use crate::tournament::journal::{self, JournalError, ResumeOptions, Resumption};
use crate::tournament::{Fixture, Pool, Record, Screen, Tournament, standings};

/// The most work for reviewing one game of a report. It depends on nothing else, so that a kept game keeps its review.
const REVIEW_WORK: u64 = 1_000_000;

/// To hold one, [`play`](Self::play) the [`pairings`](Self::pairings) anywhere and in any order, [`add`](Self::add) the
/// games, and go on until there are no pairings.
///
/// ```
/// use qubic::workflow::play::Opponent;
/// use qubic::workflow::{Event, Plan, Registration};
///
/// let plan = Plan::new("3x3".parse()?, 1);
/// let entry = |name: &str| Opponent::Builtin(name.into()).entry(plan.game);
/// let entries = vec![entry("random")?, entry("blocker")?];
/// let mut event = Registration::in_process(plan, entries, None, false)?;
/// let pool = Event::pool(1);
/// for pairing in event.pairings()? {
///     event.add(vec![event.play(&pairing, &pool, None)?]);
/// }
/// assert!(event.pairings()?.is_empty());
/// assert!(event.files(false)?[Event::STANDINGS].contains("builtin:blocker"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Event {
    pub tournament: Tournament,
    pub(super) plan: Plan,
}

/// A game that can be played now.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Pairing {
    names: [String; 2],
    fixture: Fixture,
}

#[derive(Serialize, Deserialize)]
pub struct PlayedGame(pub Record);

impl PlayedGame {
    pub fn journal_line(&self) -> String {
        journal::line(&self.0)
    }
}

/// The standings while the games go on.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Leaderboard {
    pub played: usize,
    pub total: usize,
    pub rows: Vec<Leader>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Leader {
    pub rank: usize,
    pub name: String,
    pub points: f64,
    /// Won, drawn and lost.
    pub results: [usize; 3],
}

impl Event {
    pub const STANDINGS: &str = "standings.csv";
    pub const REPORT: &str = "report.html";
    /// Who is who in anonymous results.
    pub const ALIASES: &str = "aliases.csv";

    /// What keeps workers between games, for playing this many at once.
    pub fn pool(jobs: usize) -> Pool {
        Pool::new(jobs)
    }

    /// Takes up the games of a journal, which may be empty, and says how to bring that up to date.
    pub fn resume(&mut self, journal: &[u8], options: ResumeOptions) -> Result<Resumption, JournalError> {
        journal::resume(journal, &mut self.tournament, options)
    }

    /// The names of those who play.
    pub fn names(&self) -> Vec<String> {
        self.tournament.field.competitors.iter().map(|competitor| competitor.name.clone()).collect()
    }

    /// The games that can be played now, in the order in which to start them. It fails if too few were admitted.
    pub fn pairings(&self) -> Result<Vec<Pairing>, Error> {
        self.plan.suits(self.tournament.field.competitors.len())?;
        let pairing =
            |fixture: Fixture| Pairing { names: self.tournament.names(fixture.players).map(String::from), fixture };
        Ok(self.tournament.remaining().into_iter().map(pairing).collect())
    }

    /// Plays one game, and shows each move on the `screen` if there is one. It needs no earlier game.
    pub fn play(&self, pairing: &Pairing, pool: &Pool, mut screen: Option<&mut dyn Screen>) -> io::Result<PlayedGame> {
        let record = with_retries(|| {
            let screen = screen.as_mut().map(|screen| &mut **screen as &mut dyn Screen);
            self.tournament.play(&pairing.fixture, pool, screen)
        })?;
        Ok(PlayedGame(if self.plan.is_reported { record.reviewed(self.plan.game, REVIEW_WORK) } else { record }))
    }

    pub fn add(&mut self, games: Vec<PlayedGame>) {
        self.tournament.add(games.into_iter().map(|PlayedGame(record)| record).collect());
    }

    /// The results as an audience is to see them.
    pub fn shown(&self) -> Cow<'_, Tournament> {
        if self.plan.is_anonymous { Cow::Owned(self.tournament.anonymised()) } else { Cow::Borrowed(&self.tournament) }
    }

    pub fn leaderboard(&self) -> Leaderboard {
        let shown = self.shown();
        let rows = standings(shown.field.competitors.len(), &shown.records).into_iter().map(|standing| Leader {
            rank: standing.rank,
            name: shown.name(standing.competitor).into(),
            points: standing.points(),
            results: [standing.wins, standing.draws, standing.losses],
        });
        Leaderboard { played: shown.played_count(), total: shown.game_count(), rows: rows.collect() }
    }

    /// Each file's text by its name. Named results have aliases too if `has_aliases`, so that none go out of date.
    pub fn files(&self, has_aliases: bool) -> io::Result<BTreeMap<&'static str, String>> {
        let shown = self.shown();
        let mut files =
            BTreeMap::from([(Event::STANDINGS, spreadsheet::standings(&shown)), (Event::REPORT, html::page(&shown)?)]);
        if self.plan.is_anonymous || has_aliases {
            files.insert(Event::ALIASES, spreadsheet::aliases(&self.tournament));
        }
        Ok(files)
    }
}
