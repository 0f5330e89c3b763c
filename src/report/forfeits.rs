use indexmap::IndexMap;

use super::{Results, counted};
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
            let group = groups.entry((loser, record.reason, likeness(record.reason, forfeit))).or_insert_with(this);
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

/// What like forfeits have in common, beyond their reason.
fn likeness(reason: Reason, Forfeit { diagnostic, .. }: &Forfeit) -> Option<String> {
    match reason {
        // A search passes a limit on whichever line it happens to be.
        Reason::Time | Reason::Memory => None,
        // What is wrong with the move, as in "(1 2 3) is taken".
        Reason::Illegal => diagnostic.message.rsplit_once(" is ").map(|(_, wrong)| wrong.into()),
        _ => diagnostic.location.as_ref().map(|location| format!("{}:{}", location.file, location.line)),
    }
}
