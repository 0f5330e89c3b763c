//! From entries to a match or a tournament that is ready to be played.

use std::io;

use serde::{Deserialize, Serialize};

use super::{Error, Event, NamedProgram, Plan, Rules, with_retries};
use crate::entrant::{Launcher, Limits};
use crate::submission::number_repeats;
use crate::syntax::Diagnostic;
use crate::tournament::{Admission, Bar, Entry, Field, Settings, Tournament, game_count, longest_opening};

/// A student's entry, as the page gives it.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Enrolled {
    program: NamedProgram,
    /// What its [`Tryout`] found.
    cannot_play: Option<Diagnostic>,
}

impl From<Enrolled> for Entry {
    fn from(Enrolled { program: (name, submission), cannot_play }: Enrolled) -> Entry {
        Entry { bar: cannot_play.map(Bar::CannotPlay), ..Entry::submitted(name, submission) }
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
        let longest = longest_opening(plan.game, plan.openings);
        if longest < plan.openings {
            return Err(Error::LongOpening { length: plan.openings, longest });
        }
        number_repeats(entries.iter_mut().map(|entry| &mut entry.name));
        plan.arrangements.bar(&mut entries);
        Ok(Registration { plan, launcher, entries })
    }

    /// All the steps at once, for programs that run in this process within the default limits.
    pub fn in_process(plan: Plan, entries: Vec<Entry>) -> Result<Event, Error> {
        Registration::at_once(plan, entries, Launcher::in_process(Limits::default()), false)
    }

    pub(super) fn at_once(
        plan: Plan,
        entries: Vec<Entry>,
        launcher: Launcher,
        with_showcases: bool,
    ) -> Result<Event, Error> {
        let registration = Registration::open(plan, launcher, entries)?;
        let admissions = registration.entries.iter().map(|entry| registration.admit(entry, with_showcases));
        Ok(registration.close(admissions.collect::<io::Result<_>>()?))
    }

    /// Loads an entry's program and tries it. Only whoever makes the report needs its showcase.
    pub fn admit(&self, entry: &Entry, with_showcase: bool) -> io::Result<Admission> {
        with_retries(|| entry.admit(&self.launcher, self.plan.game, with_showcase))
    }

    /// The admissions come in the order of the entries.
    pub fn close(&self, admissions: Vec<Admission>) -> Event {
        let plan = self.plan.clone();
        let settings = Settings {
            strict: plan.is_strict,
            openings: plan.openings,
            ..Settings::new(plan.game, &self.launcher, plan.games, plan.seed)
        };
        let mut tournament = Tournament::new(settings, Field::new(admissions), plan.arrangements.playoff);
        if !plan.arrangements.title.is_empty() {
            tournament.title.clone_from(&plan.arrangements.title);
        }
        Event { tournament, plan }
    }
}

/// What a dry run would say of one student.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(untagged)]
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
    pub fn of((name, submission): NamedProgram, rules: &Rules) -> Result<Tryout, Error> {
        let entry = Entry::submitted(name, submission);
        Ok(match entry.admit(&Launcher::in_process(rules.config()?.limits()), rules.game, true)? {
            Ok(competitor) => Tryout::Plays {
                slips: competitor.slips(false).into_iter().map(|slip| slip.diagnostic.message).collect(),
                warning: competitor.warning().cloned(),
            },
            Err(exclusion) => Tryout::Excluded { cannot_play: exclusion.bar.reason() },
        })
    }
}
