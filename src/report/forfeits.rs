use indexmap::IndexMap;

use super::{Results, counted};
use crate::tournament::{Forfeit, Record};

/// The games that one competitor forfeited for the same reason on the same line.
pub struct Forfeits<'a> {
    pub name: &'a str,
    /// The one that is quickest to reproduce.
    pub example: &'a Record,
    pub forfeit: &'a Forfeit,
    count: usize,
    how: String,
}

impl<'a> Forfeits<'a> {
    pub fn of(results: &Results<'a>) -> Vec<Forfeits<'a>> {
        let mut groups = IndexMap::new();
        for record in &results.tournament.records {
            let (Some(loser), Some(forfeit)) = (record.loser(), &record.forfeit) else { continue };
            let this = || Forfeits {
                name: results.tournament.name(loser),
                example: record,
                forfeit,
                count: 0,
                how: record.reason.phrase(results.tournament.settings.game),
            };
            let group = groups.entry((loser, record.reason, forfeit.diagnostic.line())).or_insert_with(this);
            if forfeit.calls.len() < group.forfeit.calls.len() {
                *group = Forfeits { count: group.count, ..this() };
            }
            group.count += 1;
        }
        groups.sort_by(|(a, ..), _, (b, ..), _| a.cmp(b));
        groups.into_values().collect()
    }

    /// What follows the name in a heading.
    pub fn what(&self) -> String {
        format!("forfeited {} {}", counted(self.count, "game"), self.how)
    }
}
