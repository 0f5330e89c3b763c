//! Results that can be shown to anyone. They are made anew from what is known to be harmless, so that no rendering of
//! them has a name, a path or a line of source to leak.

use std::collections::HashMap;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::competitor::Player;
use super::redaction::redacted;
use super::showcase::Showcase;
use super::{Bar, Competitor, Exclusion, Field, Forfeit, Playoff, Record, Slip, Tournament};
use crate::syntax::Diagnostic;

/// What stands for any message that could quote a program.
const WITHHELD: &str = "the details are left out of anonymous results";

impl Tournament {
    /// The same results with "Entrant 1", "Entrant 2" and so on for the students. It is for showing, and cannot play on.
    pub fn anonymised(&self) -> Tournament {
        let order = self.shuffled();
        let mut places = vec![0; order.len()];
        for (place, &competitor) in order.iter().enumerate() {
            places[competitor] = place;
        }
        let competitors = order.iter().zip(1..).map(|(&competitor, number)| self.hidden(competitor, number));
        let excluded = self.field.excluded.iter().zip(self.students().count() + 1..).map(|(exclusion, number)| {
            let bar = match exclusion.bar {
                Bar::Disqualified => Bar::Disqualified,
                Bar::CannotPlay(_) => Bar::CannotPlay(Diagnostic::new("cannot play")),
            };
            Exclusion { name: alias(number), path: PathBuf::new(), student: None, bar }
        });
        let playoff = self.playoff.as_ref().map(|playoff| Playoff {
            seeds: playoff.seeds.iter().map(|&competitor| places[competitor]).collect(),
            records: playoff.records.iter().map(|record| hidden_record(record, &places)).collect(),
            ..*playoff
        });
        Tournament {
            title: self.title.clone(),
            settings: self.settings,
            field: Field { competitors: competitors.collect(), excluded: excluded.collect() },
            records: self.renumbered(&places),
            playoff,
            playoff_size: self.playoff_size,
            recalled: HashMap::new(),
        }
    }

    /// Each alias of [`Tournament::anonymised`], with the name that it stands for.
    pub fn aliases(&self) -> Vec<(String, &str)> {
        let playing = self.shuffled().into_iter().take(self.students().count()).map(|competitor| self.name(competitor));
        let excluded = self.field.excluded.iter().map(|exclusion| exclusion.name.as_str());
        (1..).map(alias).zip(playing.chain(excluded)).collect()
    }

    fn students(&self) -> impl Iterator<Item = &Competitor> {
        self.field.competitors.iter().filter(|competitor| competitor.student_program().is_some())
    }

    /// The competitors by index, students first. The order of entry is alphabetical, and would give them away. This one
    /// depends on their programs' texts, so nobody can work it out from the seed and a class list.
    fn shuffled(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.field.competitors.len());
        order.sort_by_cached_key(|&index| {
            let competitor = &self.field.competitors[index];
            let secret = format!("{}\0{}\0{:?}", self.settings.seed, competitor.name, competitor.fingerprint());
            (competitor.student_program().is_none(), Sha256::digest(secret).to_vec())
        });
        order
    }

    fn hidden(&self, index: usize, number: usize) -> Competitor {
        let competitor = &self.field.competitors[index];
        let name = if competitor.student_program().is_some() { alias(number) } else { competitor.name.clone() };
        let own = competitor.program().map(|program| {
            let id = program.entrant.student.as_ref().map_or("", |student| &student.id);
            format!("{id} {} {}", program.prefix, program.entrant.path.display())
        });
        let identifying = format!("{} {}", competitor.name, own.unwrap_or_default());
        let showcase = competitor
            .showcase()
            .map(|showcase| Showcase { greeting: String::new(), board: redacted(&showcase.board, &identifying) });
        let slips = self.slips(index).iter().map(Slip::without_details).collect();
        Competitor { name, player: Player::Hidden { showcase, slips } }
    }

    /// The round robin's games are numbered in the order of entry too, so they are numbered again.
    fn renumbered(&self, places: &[usize]) -> Vec<Record> {
        let mut records = Vec::from_iter(self.records.iter().map(|record| hidden_record(record, places)));
        records.sort_by_key(|&Record { number, players: [first, second], .. }| {
            (first.min(second), first.max(second), (number - 1) % self.settings.games / 2, first)
        });
        for (record, number) in records.iter_mut().zip(1..) {
            record.number = number;
        }
        records
    }
}

fn alias(number: usize) -> String {
    format!("Entrant {number}")
}

fn hidden_record(record: &Record, places: &[usize]) -> Record {
    let forfeit = record.forfeit.as_ref().map(|forfeit| Forfeit { tried: forfeit.tried, ..Forfeit::saying(WITHHELD) });
    Record { players: record.players.map(|player| places[player]), forfeit, ..record.clone() }
}
