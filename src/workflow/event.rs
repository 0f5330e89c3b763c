//! A match or a tournament under way, and the files that it makes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::{Error, Identity, Plan, with_retries};
use crate::check::{Config, Placing};
use crate::report::{html, spreadsheet};
use crate::terminal::printable;
use crate::tournament::journal::{self, JournalError, ResumeOptions, Resumption};
use crate::tournament::{Field, Fixture, Playoff, Pool, Record, Screen, Standing, Tournament};

/// The most work for reviewing one game of a report. It depends on nothing else, so that a kept game keeps its review.
const REVIEW_WORK: u64 = 1_000_000;

/// To hold one, [`play`](Self::play) the [`pairings`](Self::pairings) anywhere and in any order, add the games to
/// its tournament, and go on until there are no pairings.
///
/// ```
/// use qubic::workflow::play::Opponent;
/// use qubic::workflow::{Event, Plan, Pool, Registration, Rules};
///
/// let config = Rules { game: "3x3".parse()?, ..Rules::default() }.config()?;
/// let plan = Plan::new(config.game(), 1);
/// let entry = |name: &str| Opponent::Builtin(name.into()).entry(&config);
/// let entries = vec![entry("random")?, entry("blocker")?];
/// let mut event = Registration::in_process(plan, entries)?;
/// let pool = Pool::new(1);
/// for pairing in event.pairings()? {
///     let game = event.play(&pairing, &pool, None)?;
///     event.tournament.add(vec![game]);
/// }
/// assert!(event.pairings()?.is_empty());
/// assert!(event.files(false)?[Event::STANDINGS].contains("builtin:blocker"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Event {
    pub tournament: Tournament,
    pub plan: Plan,
}

/// A game that can be played now.
#[derive(Serialize, Deserialize)]
pub struct Pairing(Fixture);

/// The standings while the games go on.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Leaderboard {
    pub title: String,
    pub played: usize,
    pub total: usize,
    pub rows: Vec<Leader>,
    pub champion: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Leader {
    pub rank: usize,
    pub name: String,
    pub points: f64,
    /// Won, drawn and lost.
    pub results: [usize; 3],
    pub forfeits: usize,
}

impl Event {
    pub const STANDINGS: &str = "standings.csv";
    pub const REPORT: &str = "report.html";
    /// Who is who in anonymous results.
    pub const ALIASES: &str = "aliases.csv";
    pub const FILES: [&str; 3] = [Event::STANDINGS, Event::REPORT, Event::ALIASES];

    /// With the course's title, unless the organiser has given another.
    pub fn titled_by(mut self, config: &Config) -> Event {
        if let Some(title) = config.title.as_ref().filter(|_| self.plan.arrangements.title.is_empty()) {
            self.tournament.title.clone_from(title);
        }
        self
    }

    /// Takes up the games of a journal, which may be empty, and says how to bring that up to date.
    pub fn resume(&mut self, journal: impl io::BufRead, options: ResumeOptions) -> Result<Resumption, JournalError> {
        journal::resume(journal, &mut self.tournament, options)
    }

    /// The names of those who play.
    pub fn names(&self) -> Vec<String> {
        self.tournament.field.competitors.iter().map(|competitor| competitor.name.clone()).collect()
    }

    /// The games that can be played now, in the order in which to start them.
    pub fn pairings(&self) -> Result<Vec<Pairing>, Error> {
        self.is_playable()?;
        Ok(self.tournament.remaining().into_iter().map(Pairing).collect())
    }

    /// Fails if too few were admitted.
    pub fn is_playable(&self) -> Result<(), Error> {
        self.plan.suits(self.tournament.field.competitors.len())
    }

    /// A copy for other threads to [`play`](Self::play) with.
    pub fn without_records(&self) -> Event {
        Event { tournament: self.tournament.without_records(), plan: self.plan.clone() }
    }

    /// Plays one game, and shows each move on the `screen` if there is one. It needs no earlier game.
    pub fn play(
        &self,
        Pairing(fixture): &Pairing,
        pool: &Pool,
        mut screen: Option<&mut dyn Screen>,
    ) -> io::Result<Record> {
        let record = with_retries(|| {
            let screen = screen.as_mut().map(|screen| &mut **screen as &mut dyn Screen);
            self.tournament.play(fixture, pool, screen)
        })?;
        let is_told = self.plan.is_reported && (fixture.in_playoff || !self.tournament.is_large());
        Ok(if is_told { record.reviewed(&self.tournament.settings, REVIEW_WORK) } else { record })
    }

    /// The results as the organiser has asked to see them.
    pub fn shown(&self) -> Cow<'_, Tournament> {
        if self.is_anonymous() { Cow::Owned(self.tournament.anonymised()) } else { Cow::Borrowed(&self.tournament) }
    }

    /// It is for an audience.
    pub fn leaderboard(&self) -> Leaderboard {
        let tournament = &self.tournament;
        let names = if self.is_anonymous() { tournament.anonymous_names() } else { tournament.public_names() };
        let leader = |standing: Standing| Leader {
            rank: standing.rank,
            name: printable(&names[standing.competitor]),
            points: standing.points(),
            results: [standing.wins, standing.draws, standing.losses],
            forfeits: standing.forfeits,
        };
        let mut rows: Vec<Leader> = tournament.standings().into_iter().map(leader).collect();
        // Those who are level stand in the order of entry, which would give them away.
        rows.sort_by(|one, other| (one.rank, &one.name).cmp(&(other.rank, &other.name)));
        let champion = tournament.playoff.as_ref().and_then(Playoff::champion).map(|index| printable(&names[index]));
        let (played, total) = (tournament.played_count(), tournament.game_count());
        Leaderboard { title: printable(&tournament.title), played, total, rows, champion }
    }

    /// Everyone who was put forward, with how they did.
    pub(super) fn placings(&self) -> Vec<(Identity, Placing)> {
        let Field { competitors, excluded } = &self.tournament.field;
        let mut placings = vec![Placing::Unfinished; competitors.len()];
        if self.tournament.playoff.is_some() || self.tournament.is_finished() {
            for standing in self.tournament.standings() {
                placings[standing.competitor] = Placing::Rank(standing.rank);
            }
        }
        for exclusion in excluded {
            placings.push(if exclusion.is_disqualified() { Placing::Disqualified } else { Placing::CannotPlay });
        }
        Identity::of_all(self.tournament.field.everyone()).into_iter().zip(placings).collect()
    }

    /// Each file's text by its name. Anonymous results always have aliases.
    pub fn files(&self, with_aliases: bool) -> io::Result<BTreeMap<&'static str, String>> {
        let shown = self.shown();
        let report = if self.is_anonymous() { html::page(&shown) } else { html::page(&shown.published()) };
        let mut files = BTreeMap::from([(Event::STANDINGS, spreadsheet::standings(&shown)), (Event::REPORT, report?)]);
        if self.is_anonymous() || with_aliases {
            files.insert(Event::ALIASES, spreadsheet::aliases(&self.tournament));
        }
        Ok(files)
    }

    fn is_anonymous(&self) -> bool {
        self.plan.arrangements.is_anonymous
    }
}
