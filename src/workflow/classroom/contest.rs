//! The tournament of a class that is kept in memory.

use serde::{Deserialize, Serialize};

use super::rules;
use crate::entrant::{Launcher, Limits};
use crate::tournament::journal::{self, ResumeOptions};
use crate::tournament::{Record, Settings};
use crate::workflow::{ClassFolder, Enrolled, Error, Event, Files, Plan, Registration};

/// The settings that the page offers and the journal keeps.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Terms {
    games: usize,
    seed: u64,
    move_seconds: f64,
}

impl Terms {
    pub(super) fn of(class: &Files) -> Option<Terms> {
        let Settings { games, seed, move_seconds, .. } = journal::settings(class.get(journal::FILE)?)?;
        Some(Terms { games, seed, move_seconds })
    }
}

/// An event with its journal.
pub struct Contest {
    pub event: Event,
    journal: Vec<u8>,
}

impl Contest {
    /// Only the one that `keeps_score` takes up the journal's games. The `guard` is that of [`Launcher::guarded`].
    pub fn open(
        class: &mut Files,
        terms: Terms,
        entries: Vec<Enrolled>,
        keeps_score: bool,
        guard: fn() -> Option<String>,
    ) -> Result<Contest, Error> {
        let mut journal = class.get(journal::FILE).cloned().unwrap_or_default();
        let config = rules(class)?.config()?;
        let mut limits = Limits { move_seconds: Some(terms.move_seconds), ..config.limits() };
        let mut plan = Plan { games: terms.games, is_reported: true, ..Plan::new(config.game(), terms.seed) };
        plan.arrangements = ClassFolder::open(class)?.memory.arrangements;
        // The command has flags that the page lacks.
        if let Some(settings) = journal::settings(&journal) {
            plan.is_strict = settings.strict;
            limits.memory_mb = settings.memory_mb;
        }
        let entries = entries.into_iter().map(Into::into).collect();
        let mut event = Registration::at_once(plan, entries, Launcher::in_process(limits).guarded(guard), keeps_score)?
            .titled_by(&config);
        event.is_playable()?;
        if keeps_score {
            let resumption = event.resume(&journal[..], ResumeOptions { update: true, ..ResumeOptions::default() })?;
            journal.truncate(resumption.length);
            journal.extend(resumption.header.bytes());
        }
        Ok(Contest { event, journal })
    }

    pub fn add(&mut self, games: Vec<Record>) {
        for game in &games {
            self.journal.extend(journal::line(game).bytes());
        }
        self.event.tournament.add(games);
    }

    /// Puts the results into the class, or takes them out if there is no contest.
    pub fn file(contest: Option<&Contest>, class: &mut Files) -> Result<(), Error> {
        if let Some(contest) = contest {
            class.insert(journal::FILE.into(), contest.journal.clone());
        }
        let mut folder = ClassFolder::open(class)?;
        match contest {
            Some(contest) => folder.keep_event(&contest.event)?,
            None => folder.drop_event()?,
        }
        folder.save()?;
        Ok(())
    }
}
