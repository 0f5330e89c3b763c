//! The entries of an immutable hash table, which it shares with the tables that it was made from.
//!
//! The collector of cycles must count every reference, and cannot see how a crate's map shares its nodes. So that map
//! is only an index. The entries belong to a log, of which each table holds the part up to its own last change.

use std::rc::{Rc, Weak};

use archery::RcK;
use rpds::HashTrieMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Holder, Key, Tracer, Value};

#[derive(Clone, Default)]
pub struct PersistentMap {
    /// By the keys' hashes.
    index: HashTrieMap<u64, Bucket, RcK, FxBuildHasher>,
    len: usize,
    latest: Option<Rc<Entry>>,
    log_length: usize,
}

type Bucket = SmallVec<[Weak<Entry>; 1]>;

pub struct Entry {
    pub key: Key,
    pub value: Value,
    /// Where the key first stood in the log.
    arrival: usize,
    previous: Option<Rc<Entry>>,
}

fn entries_of(bucket: &Bucket) -> impl Iterator<Item = Rc<Entry>> {
    bucket.iter().map(|entry| entry.upgrade().expect("the log holds what the index names"))
}

impl PersistentMap {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn find(&self, key: &Key) -> Option<Value> {
        entries_of(self.index.get(&key.hash)?).find(|entry| entry.key == *key).map(|entry| entry.value.clone())
    }

    /// In order of arrival.
    pub fn entries(&self) -> Vec<Rc<Entry>> {
        let mut entries: Vec<_> = self.index.values().flat_map(entries_of).collect();
        entries.sort_by_key(|entry| entry.arrival);
        entries
    }

    /// Sets a key's value, or removes the key. Gives the value that it had.
    pub fn change(&mut self, key: Key, value: Option<Value>) -> Option<Value> {
        let (hash, mut arrival) = (key.hash, self.log_length);
        let mut bucket = self.index.get(&hash).cloned().unwrap_or_default();
        let found = entries_of(&bucket).enumerate().find(|(_, entry)| entry.key == key);
        if let Some((position, old)) = &found {
            arrival = old.arrival;
            bucket.remove(*position);
            self.len -= 1;
        }
        if let Some(value) = value {
            let entry = Rc::new(Entry { key, value, arrival, previous: self.latest.take() });
            bucket.push(Rc::downgrade(&entry));
            self.latest = Some(entry);
            self.log_length += 1;
            self.len += 1;
        }
        if bucket.is_empty() {
            self.index.remove_mut(&hash);
        } else {
            self.index.insert_mut(hash, bucket);
        }
        found.map(|(_, old)| old.value.clone())
    }

    /// The same entries, with a new log if most of this one has been overwritten or removed.
    pub fn compacted(&self) -> PersistentMap {
        if self.log_length <= 2 * self.len + 2 {
            return self.clone();
        }
        self.entries().iter().map(|entry| (entry.key.clone(), entry.value.clone())).collect()
    }

    pub fn trace(&self, tracer: &mut Tracer) {
        if let Some(latest) = &self.latest {
            tracer.holder(latest);
        }
    }
}

impl FromIterator<(Key, Value)> for PersistentMap {
    fn from_iter<T: IntoIterator<Item = (Key, Value)>>(entries: T) -> PersistentMap {
        let mut map = PersistentMap::default();
        for (key, value) in entries {
            map.change(key, Some(value));
        }
        map
    }
}

impl Holder for Entry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.values([&self.key.value, &self.value]);
        if let Some(previous) = &self.previous {
            tracer.holder(previous);
        }
    }
}

impl Drop for Entry {
    /// A loop, since the log may be millions long.
    fn drop(&mut self) {
        while let Some(mut entry) = self.previous.take().and_then(Rc::into_inner) {
            self.previous = entry.previous.take();
        }
    }
}
