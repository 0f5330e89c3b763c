//! What the organiser of a tournament has said, which lasts until they say otherwise.

use serde::{Deserialize, Serialize};

use super::{Error, Identity};
use crate::tournament::{Bar, Entry};

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Arrangements {
    /// An empty one stands for the game's.
    pub title: String,
    /// How many go on to a playoff, or 0.
    pub playoff: usize,
    pub is_anonymous: bool,
    /// One who is missing from a download stays here, in case a later one has them.
    disqualified: Vec<Identity>,
}

impl Arrangements {
    /// Keeps out or lets back the one of a class with this name, id or file, and returns their name.
    pub fn set_disqualified(&mut self, class: &[Identity], who: &str, is_out: bool) -> Result<String, Error> {
        let index = Identity::find(&class.iter().collect::<Vec<_>>(), who)?;
        if let Some(known) = self.recognise(class)[index] {
            self.disqualified.remove(known);
        }
        if is_out {
            self.disqualified.push(class[index].clone());
        }
        Ok(class[index].name.clone())
    }

    /// For each of a class, whether they are kept out.
    pub(super) fn are_disqualified(&self, class: &[Identity]) -> Vec<bool> {
        self.recognise(class).iter().map(Option::is_some).collect()
    }

    pub(super) fn bar(&self, entries: &mut [Entry]) {
        for (is_out, entry) in self.are_disqualified(&Identity::of_entries(entries)).into_iter().zip(entries) {
            if is_out {
                entry.bar = Some(Bar::Disqualified);
            }
        }
    }

    fn recognise(&self, class: &[Identity]) -> Vec<Option<usize>> {
        Identity::recognise(class, &self.disqualified.iter().collect::<Vec<_>>())
    }
}
