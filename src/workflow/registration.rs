//! From entries to a match or a tournament that is ready to be played.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Error, Event, Plan, RosterRow, with_retries};
use crate::board::Game;
use crate::entrant::{Launcher, Limits};
use crate::submission::number_repeats;
use crate::syntax::{Diagnostic, nearest};
use crate::tournament::{Admission, Bar, Entry, Field, Settings, Tournament, game_count};

/// A student's entry, as the page gives it.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Enrolled {
    row: RosterRow,
    bar: Option<Bar>,
}

impl From<Enrolled> for Entry {
    fn from(Enrolled { row, bar }: Enrolled) -> Entry {
        Entry { bar, ..Entry::submitted(row.name, row.submission) }
    }
}

/// The entries of a match or a tournament. [`admit`](Self::admit) each, anywhere and in any order, then
/// [`close`](Self::close). [`Event`] has an example.
pub struct Registration {
    plan: Plan,
    launcher: Launcher,
    pub entries: Vec<Entry>,
}

impl Registration {
    pub fn open(plan: Plan, launcher: Launcher, mut entries: Vec<Entry>) -> Result<Registration, Error> {
        if game_count(entries.len(), plan.games) > Tournament::GAME_LIMIT {
            return Err(Error::TooManyGames);
        }
        number_repeats(entries.iter_mut().map(|entry| &mut entry.name));
        Ok(Registration { plan, launcher, entries })
    }

    /// All the steps at once, for programs that run in this process.
    pub fn in_process(
        plan: Plan,
        entries: Vec<Entry>,
        move_seconds: Option<f64>,
        with_showcases: bool,
    ) -> Result<Event, Error> {
        let launcher = Launcher::in_process(Limits { move_seconds, ..Limits::default() });
        let registration = Registration::open(plan, launcher, entries)?;
        let admissions = registration.entries.iter().map(|entry| registration.admit(entry, with_showcases));
        Ok(registration.close(admissions.collect::<io::Result<_>>()?))
    }

    /// Keeps out the one entry with this name, id or file. A misspelt name is an error, so that nobody plays on by it.
    pub fn disqualify(&mut self, who: &str) -> Result<(), Error> {
        let has_id_or_file = |entry: &Entry| {
            entry.submission().is_some_and(|submission| {
                submission.path == Path::new(who)
                    || submission.student.as_ref().is_some_and(|student| student.id == who)
            })
        };
        let by_name = self.entries.iter().position(|entry| entry.name == who);
        if let Some(index) = by_name.or_else(|| self.entries.iter().position(has_id_or_file)) {
            self.entries[index].bar = Some(Bar::Disqualified);
            return Ok(());
        }
        let names = || self.entries.iter().map(|entry| entry.name.as_str());
        let holding = names().find(|name| name.to_lowercase().contains(&who.to_lowercase()));
        Err(Error::NoSuchEntrant { name: who.into(), nearest: nearest(who, names()).or(holding).map(String::from) })
    }

    /// Loads an entry's program and tries it. Only whoever makes the report needs its showcase.
    pub fn admit(&self, entry: &Entry, with_showcase: bool) -> io::Result<Admission> {
        with_retries(|| entry.admit(&self.launcher, self.plan.game, with_showcase))
    }

    /// The admissions come in the order of the entries.
    pub fn close(&self, admissions: Vec<Admission>) -> Event {
        let plan = self.plan.clone();
        let settings =
            Settings { strict: plan.is_strict, ..Settings::new(plan.game, &self.launcher, plan.games, plan.seed) };
        let mut tournament = Tournament::new(settings, Field::new(admissions), plan.playoff);
        if !plan.title.is_empty() {
            tournament.title.clone_from(&plan.title);
        }
        Event { tournament, plan }
    }
}

/// What a dry run would say of one student.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Tryout {
    /// A warning means that the program is likely to forfeit.
    Plays {
        slips: Vec<String>,
        warning: Option<Diagnostic>,
    },
    Excluded {
        cannot_play: Diagnostic,
    },
}

impl Tryout {
    pub fn of(row: RosterRow, game: Game) -> Result<Tryout, Error> {
        let entry = Entry::submitted(row.name, row.submission);
        Ok(match entry.admit(&Launcher::in_process(Limits::default()), game, false)? {
            Ok(competitor) => Tryout::Plays {
                slips: competitor.slips(false).into_iter().map(|slip| slip.diagnostic.message).collect(),
                warning: competitor.warning().cloned(),
            },
            Err(exclusion) => Tryout::Excluded { cannot_play: exclusion.bar.reason() },
        })
    }
}
