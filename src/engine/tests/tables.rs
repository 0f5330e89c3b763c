//! The table forgets, but never confuses.

use crate::engine::cell_set::CellSet;
use crate::engine::table::{Goal, ProofNumbers, TableEntry, TableKey, TranspositionTable};

fn key(number: u64) -> TableKey {
    TableKey { cells: [number, number << 32].map(CellSet), goal: Goal::Win }
}

#[test]
fn a_full_table_stays_within_its_size_and_keeps_what_cost_most() {
    const BYTES: usize = 1 << 18;
    let table = TranspositionTable::new(BYTES);
    for number in 0..50_000 {
        let work = if number == 0 { u32::MAX } else { 1 };
        table.put(key(number), TableEntry { work, ..TableEntry::new(ProofNumbers::UNBOUNDED, CellSet(number)) });
    }
    let kept: Vec<_> = (0..50_000).filter_map(|number| Some((number, table.get(key(number))?.moves))).collect();
    assert!(kept.iter().all(|(number, moves)| *number == moves.0));
    assert_eq!((kept[0].0, kept.len()), (0, table.len()));
    assert!((BYTES / 2..=BYTES).contains(&(kept.len() * size_of::<(TableKey, TableEntry)>())));
}

#[test]
fn a_settled_entry_is_not_overwritten_and_answers_only_its_own_goal() {
    let table = TranspositionTable::new(1 << 20);
    table.put(key(1), TableEntry::new(ProofNumbers::PROVED, CellSet::only(0)));
    table.put(key(1), TableEntry::new(ProofNumbers::UNBOUNDED, CellSet::ALL));
    assert_eq!(table.get(key(1)).unwrap().numbers, ProofNumbers::PROVED);
    assert!(table.get(TableKey { goal: Goal::AvoidLoss, ..key(1) }).is_none());
}
