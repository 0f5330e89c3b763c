use indexmap::IndexMap;

use super::results::Results;
use crate::terminal::counted;
use crate::tournament::{Forfeit, Reason, Record};

/// The games that one competitor forfeited in the same way.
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
        for record in results.tournament.all_records() {
            let (Some(loser), Some(forfeit)) = (record.loser(), &record.forfeit) else { continue };
            let this = || Forfeits {
                name: results.tournament.name(loser),
                example: record,
                forfeit,
                count: 0,
                how: record.reason.phrase(results.tournament.settings.game),
            };
            let group = groups
                .entry((loser, record.reason, forfeit.bad_move, shared_line(record.reason, forfeit)))
                .or_insert_with(this);
            if record.cells.len() < group.example.cells.len() {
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

/// The line that like forfeits have in common. A search passes a limit on whichever line it happens to be.
fn shared_line(reason: Reason, forfeit: &Forfeit) -> Option<(&str, usize)> {
    let location = forfeit.diagnostic.location.as_ref().filter(|_| !matches!(reason, Reason::Time | Reason::Memory))?;
    Some((&location.file, location.line))
}
