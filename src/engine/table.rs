//! The transposition table: what the proof search has learnt, shared between threads and bounded in size.
//!
//! Entries hold their whole position, so that no collision of hashes can yield a wrong value.

use std::sync::{Mutex, MutexGuard};

use super::bitboard::Bitboard;
use super::cell_set::CellSet;

const SHARD_BITS: u32 = 8;
const SLOTS_PER_BUCKET: usize = 4;

/// What the side to move is trying to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Win,
    AvoidLoss,
}

impl Goal {
    /// The goal of the other side, which is met exactly when this one is not.
    pub fn opposed(self) -> Goal {
        if self == Goal::Win { Goal::AvoidLoss } else { Goal::Win }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableKey {
    pub cells: [CellSet; 2],
    pub goal: Goal,
}

impl TableKey {
    pub fn of(board: &Bitboard, goal: Goal) -> TableKey {
        TableKey { cells: board.cells(), goal }
    }
}

/// Estimates of the effort to show that the mover meets its goal, and that it does not. Zero means shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProofNumbers {
    pub proof: f32,
    pub disproof: f32,
}

impl ProofNumbers {
    pub const PROVED: ProofNumbers = ProofNumbers { proof: 0.0, disproof: f32::INFINITY };
    pub const DISPROVED: ProofNumbers = ProofNumbers { proof: f32::INFINITY, disproof: 0.0 };
    pub const UNBOUNDED: ProofNumbers = ProofNumbers { proof: f32::INFINITY, disproof: f32::INFINITY };

    pub fn is_settled(self) -> bool {
        self.proof == 0.0 || self.disproof == 0.0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TableEntry {
    pub numbers: ProofNumbers,
    /// The moves not yet known to fail. Once the goal is proved, a move that meets it.
    pub moves: CellSet,
    /// The work spent below this position, which is what forgetting it would cost. Zero marks a free slot.
    pub work: u32,
    /// Whether a thread is searching below this position.
    pub busy: bool,
}

impl TableEntry {
    pub fn new(numbers: ProofNumbers, moves: CellSet) -> TableEntry {
        TableEntry { numbers, moves, work: 0, busy: false }
    }
}

type Bucket = [(TableKey, TableEntry); SLOTS_PER_BUCKET];

#[derive(Default)]
struct Shard {
    buckets: Vec<Bucket>,
    len: usize,
}

/// Starts empty and doubles, a shard at a time, up to its limit. After that the cheapest entries make way.
pub struct TranspositionTable {
    shards: Vec<Mutex<Shard>>,
    bucket_limit: usize,
}

#[inline(always)]
pub fn hash([mover, waiter]: [CellSet; 2]) -> u64 {
    let product = u128::from(mover.0 ^ 0x9e37_79b9_7f4a_7c15) * u128::from(waiter.0 ^ 0xc2b2_ae3d_27d4_eb4f);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let shards = (0..1 << SHARD_BITS).map(|_| Mutex::default()).collect();
        TranspositionTable { shards, bucket_limit: ((bytes >> SHARD_BITS) / size_of::<Bucket>()).max(1) }
    }

    #[cfg(feature = "cli")]
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).len).sum()
    }

    pub fn get(&self, key: TableKey) -> Option<TableEntry> {
        self.shard(key).find(key).copied()
    }

    /// Like `get`, and marks the entry as busy until the next `put`.
    pub fn enter(&self, key: TableKey) -> Option<TableEntry> {
        let mut shard = self.shard(key);
        let entry = shard.find(key)?;
        entry.busy = !entry.numbers.is_settled();
        Some(*entry)
    }

    pub fn put(&self, key: TableKey, entry: TableEntry) {
        let mut shard = self.shard(key);
        if shard.buckets.len() < self.bucket_limit && shard.is_crowded() {
            shard.grow(self.bucket_limit);
        }
        shard.put(key, TableEntry { work: entry.work.max(1), ..entry });
    }

    fn shard(&self, key: TableKey) -> MutexGuard<'_, Shard> {
        lock(&self.shards[(hash(key.cells) >> (u64::BITS - SHARD_BITS)) as usize])
    }
}

fn lock(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().expect("no search panics")
}

impl Shard {
    fn index(&self, key: TableKey) -> usize {
        ((u128::from(hash(key.cells) << SHARD_BITS) * self.buckets.len() as u128) >> 64) as usize
    }

    fn find(&mut self, key: TableKey) -> Option<&mut TableEntry> {
        let index = self.index(key);
        let bucket = self.buckets.get_mut(index)?;
        bucket.iter_mut().find(|(held, entry)| *held == key && entry.work != 0).map(|(_, entry)| entry)
    }

    fn is_crowded(&self) -> bool {
        2 * self.len >= SLOTS_PER_BUCKET * self.buckets.len()
    }

    fn grow(&mut self, limit: usize) {
        let larger = vec![Bucket::default(); (2 * self.buckets.len()).clamp(1, limit)];
        self.len = 0;
        for (key, entry) in std::mem::replace(&mut self.buckets, larger).into_iter().flatten() {
            if entry.work != 0 {
                self.put(key, entry);
            }
        }
    }

    fn put(&mut self, key: TableKey, entry: TableEntry) {
        let index = self.index(key);
        // The key's own slot, or else the one that is cheapest to lose.
        let slot = self.buckets[index].iter_mut().min_by_key(|(held, entry)| (*held != key, entry.work));
        let (held, old) = slot.expect("a bucket has slots");
        self.len += usize::from(old.work == 0);
        if *held != key || old.work == 0 || !old.numbers.is_settled() {
            *held = key;
            *old = entry;
        }
    }
}
