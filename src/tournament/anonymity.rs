//! Results that can be shown to anyone. They are made anew from what is known to be harmless, so that no rendering of
//! them has a name, a path, a line of source or a program's output to leak.

use std::collections::HashMap;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::competitor::Player;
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
        let names = self.anonymous_names();
        let competitors = order.iter().map(|&index| {
            let slips = self.slips(index).iter().map(Slip::without_details).collect();
            Competitor { name: names[index].clone(), player: Player::Hidden { showcase: None, slips } }
        });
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

    /// Each competitor's name in [`Tournament::anonymised`].
    pub fn anonymous_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.field.competitors.iter().map(|competitor| competitor.name.clone()).collect();
        for (competitor, number) in self.shuffled().into_iter().zip(1..=self.students().count()) {
            names[competitor] = alias(number);
        }
        names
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
