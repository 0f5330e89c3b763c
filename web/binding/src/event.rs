//! A class's tournament. Workers share no memory, so each opens its own copy: one keeps the score, and the rest play.

use std::cell::RefCell;

use qubic::entrant::{Launcher, Limits};
use qubic::internals::syntax::Diagnostic;
use qubic::internals::tournament::{Entry, Fixture, Pool, Record, Settings, Tournament, game_count, standings};
use qubic::internals::{Game, report};
use qubic::submission::Submission;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Answer, Refusal};

thread_local! {
    static OPEN: RefCell<Option<Event>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    game: Game,
    entries: Vec<Nominee>,
    title: String,
    games: usize,
    playoff: usize,
    seed: u64,
    move_seconds: f64,
    is_anonymous: bool,
    with_showcases: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Nominee {
    name: String,
    submission: Submission,
    plays: bool,
    /// Why it cannot play. Without a reason, one that does not play is disqualified.
    why_not: Option<String>,
}

impl Plan {
    pub fn open(self) -> Answer {
        if game_count(self.entries.len(), self.games) > Tournament::GAME_LIMIT {
            return Err(Refusal::saying(&format!("That is more than the limit of {} games.", Tournament::GAME_LIMIT)));
        }
        let launcher = Launcher::in_process(Limits { move_seconds: Some(self.move_seconds), ..Limits::default() });
        let admit = |Nominee { name, submission, plays, why_not }| {
            let entry = Entry::Program(submission);
            if plays {
                return entry.admit(&name, &launcher, self.game, self.with_showcases);
            }
            let mut exclusion = entry.disqualify(&name);
            if let Some(why) = why_not {
                (exclusion.reason, exclusion.is_disqualified) = (Diagnostic::new(why), false);
            }
            Ok(Err(exclusion))
        };
        let field = self.entries.into_iter().map(admit).collect::<Result<_, _>>()?;
        let settings = Settings::new(self.game, &launcher, self.games, self.seed);
        let mut tournament = Tournament::new(settings, field).with_playoff(self.playoff);
        if !self.title.is_empty() {
            tournament.title = self.title;
        }
        let names = tournament.field.competitors.iter().map(|competitor| competitor.name.as_str()).collect();
        OPEN.set(Some(Event { tournament, pool: Pool::new(1), is_anonymous: self.is_anonymous }));
        Ok(names)
    }
}

pub struct Event {
    tournament: Tournament,
    pool: Pool,
    is_anonymous: bool,
}

pub fn with_open(work: impl FnOnce(&mut Event) -> Answer) -> Answer {
    OPEN.with_borrow_mut(|event| work(event.as_mut().ok_or_else(|| Refusal::saying("No tournament is open."))?))
}

impl Event {
    pub fn fixtures(&self) -> Value {
        let names = |fixture: &Fixture| fixture.players.map(|player| self.tournament.name(player));
        self.tournament.remaining().iter().map(|fixture| json!({"names": names(fixture), "fixture": fixture})).collect()
    }

    pub fn play(&self, fixture: &Fixture) -> Answer {
        Ok(json!(self.tournament.reviewed(self.tournament.play(fixture, &self.pool, None)?)))
    }

    /// Answers with the standings so far.
    pub fn add(&mut self, records: Vec<Record>) -> Value {
        self.tournament.add(records);
        let shown = self.tournament.shown(self.is_anonymous);
        let rows = standings(shown.field.competitors.len(), &shown.records).into_iter();
        let rows = rows
            .map(|row| json!([row.rank, shown.name(row.competitor), row.points(), row.wins, row.draws, row.losses]));
        json!({"played": shown.played_count(), "total": shown.game_count(), "rows": Value::from_iter(rows)})
    }

    pub fn files(&self) -> Answer {
        let [sheet, page] = report::files(&self.tournament.shown(self.is_anonymous))?.map(String::from_utf8);
        let aliases = String::from_utf8(report::spreadsheet::aliases(&self.tournament)?)?;
        Ok(json!({"standings.csv": sheet?, "report.html": page?, "aliases.csv": aliases}))
    }
}
