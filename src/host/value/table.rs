//! Hash tables. They keep their keys in order of arrival, so that runs repeat.

use std::cell::RefCell;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;
use rustc_hash::FxBuildHasher;

use super::persistent::PersistentMap;
use super::{Equivalence, Exception, Fallible, Key, Pair, Tracer, Value};

type MutableMap = IndexMap<Key, Value, FxBuildHasher>;

pub struct Table {
    pub equivalence: Equivalence,
    map: Map,
}

enum Map {
    Mutable(RefCell<MutableMap>),
    /// It is replaced only by one with the same entries.
    Immutable(RefCell<PersistentMap>),
}

impl Table {
    pub fn new<'a>(entries: impl IntoIterator<Item = Pair<'a>>, equivalence: Equivalence, mutable: bool) -> Table {
        let entries = entries.into_iter().map(|Pair(key, value)| (Key::new(key, equivalence), value.clone()));
        let map = if mutable {
            Map::Mutable(RefCell::new(entries.collect()))
        } else {
            Map::Immutable(RefCell::new(entries.collect()))
        };
        Table { equivalence, map }
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self.map, Map::Mutable(_))
    }

    pub fn len(&self) -> usize {
        match &self.map {
            Map::Mutable(map) => map.borrow().len(),
            Map::Immutable(map) => map.borrow().len(),
        }
    }

    #[inline]
    pub fn find(&self, key: &Value) -> Option<Value> {
        let key = Key::new(key, self.equivalence);
        match &self.map {
            Map::Mutable(map) => map.borrow().get(&key).cloned(),
            Map::Immutable(map) => map.borrow().find(&key),
        }
    }

    pub fn entries(&self) -> Vec<(Value, Value)> {
        self.first_entries(usize::MAX)
    }

    pub fn first_entries(&self, count: usize) -> Vec<(Value, Value)> {
        let copy = |key: &Key, value: &Value| (key.value.clone(), value.clone());
        match &self.map {
            Map::Mutable(map) => map.borrow().iter().take(count).map(|(key, value)| copy(key, value)).collect(),
            Map::Immutable(map) => {
                map.borrow().entries().iter().take(count).map(|entry| copy(&entry.key, &entry.value)).collect()
            }
        }
    }

    pub fn mutable(&self) -> Fallible<&RefCell<MutableMap>> {
        match &self.map {
            Map::Mutable(map) => Ok(map),
            Map::Immutable(_) => Err(Exception::refusal("this table is immutable; make one with make-hash")),
        }
    }

    /// Sets a key's value, or removes the key.
    pub fn in_place(&self, key: &Value, value: Option<&Value>) -> Fallible<()> {
        let (map, key) = (self.mutable()?, Key::new(key, self.equivalence));
        // Keys are compared before the table is borrowed for a change, since a key may hold the table itself.
        let index = map.borrow().get_index_of(&key);
        let mut map = map.borrow_mut();
        match (index, value) {
            (Some(index), Some(value)) => map[index] = value.clone(),
            (Some(index), None) => drop(map.swap_remove_index(index)),
            (None, Some(value)) => {
                let hash = map.hasher().hash_one(&key);
                map.raw_entry_mut_v1().from_hash(hash, |_| false).or_insert(key, value.clone());
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// Like [`Table::in_place`], for an immutable table. Gives none if there is nothing to change.
    pub fn changed(&self, key: &Value, value: Option<&Value>) -> Fallible<Option<Table>> {
        let Map::Immutable(map) = &self.map else {
            return Err(Exception::refusal("this table is mutable; use the function whose name ends in !"));
        };
        let compacted = map.borrow().compacted();
        let mut copy = compacted.clone();
        map.replace(compacted);
        let is_same = match (copy.change(Key::new(key, self.equivalence), value.cloned()), value) {
            (Some(old), Some(new)) => old.is_eq(new),
            (old, new) => old.is_none() && new.is_none(),
        };
        Ok((!is_same).then(|| Table { equivalence: self.equivalence, map: Map::Immutable(RefCell::new(copy)) }))
    }

    pub(super) fn trace(&self, tracer: &mut Tracer) {
        match &self.map {
            Map::Mutable(map) => tracer.values(map.borrow().iter().flat_map(|(key, value)| [&key.value, value])),
            Map::Immutable(map) => map.borrow().trace(tracer),
        }
    }

    pub(super) fn clear(&self) {
        self.mutable().map(RefCell::take).ok();
    }
}
