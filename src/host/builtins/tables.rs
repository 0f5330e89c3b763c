//! Hash tables. An immutable one is copied whole for each change.

use std::cell::RefCell;

use crate::host::value::{Equivalence, Key, List, Pair, Table};
use crate::host::{Exception, Fallible, Native, Object, Value, natives};

pub const NATIVES: &[Native] = natives! {
    "hash?"(value: &Value) => value.is::<&Table>();
    "make-hash"(entries: Option<List>) => from_pairs(entries, Equivalence::Equal, true)?;
    "make-hasheq"(entries: Option<List>) => from_pairs(entries, Equivalence::Eq, true)?;
    "make-hasheqv"(entries: Option<List>) => from_pairs(entries, Equivalence::Eqv, true)?;
    "make-immutable-hash"(entries: Option<List>) => from_pairs(entries, Equivalence::Equal, false)?;
    "make-immutable-hasheq"(entries: Option<List>) => from_pairs(entries, Equivalence::Eq, false)?;
    "make-immutable-hasheqv"(entries: Option<List>) => from_pairs(entries, Equivalence::Eqv, false)?;
    "hash-equal?"(table: &Table) => table.equivalence == Equivalence::Equal;
    "hash"(items: &[Value]) => from_alternating(items, Equivalence::Equal)?;
    "hasheq"(items: &[Value]) => from_alternating(items, Equivalence::Eq)?;
    "hasheqv"(items: &[Value]) => from_alternating(items, Equivalence::Eqv)?;
    "hash-copy"(table: &Table) => Object::Table(Box::new(Table { mutable: true, ..table.clone() }));
    "hash-count"(table: &Table) => table.entries.borrow().len();
    "hash-empty?"(table: &Table) => table.entries.borrow().is_empty();
    "hash-has-key?"(table: &Table, key: &Value) => table.find(key).is_some();
    "%hash-find"(table: &Value, key: &Value, missing: Value) => {
        table.get::<&Table>().map_err(|exception| exception.by("hash-ref"))?.find(key).unwrap_or(missing)
    };
    "hash-set!"(table: &Table, key: &Value, value: &Value) => insert(in_place(table)?, key, value);
    "hash-remove!"(table: &Table, key: &Value) => remove(in_place(table)?, key);
    "hash-clear!"(table: &Table) => drop(in_place(table)?.entries.take());
    "hash-set"(table: &Table, key: &Value, value: &Value) => changed(table, |copy| insert(copy, key, value))?;
    "hash-remove"(table: &Table, key: &Value) => changed(table, |copy| remove(copy, key))?;
    "hash-keys"(table: &Table, sorted: Option<&Value>) => Value::list(listed(table, sorted).into_iter().map(|(key, _)| key));
    "hash-values"(table: &Table, sorted: Option<&Value>) => Value::list(listed(table, sorted).into_iter().map(|(_, item)| item));
    "hash->list"(table: &Table, sorted: Option<&Value>) => {
        Value::list(listed(table, sorted).into_iter().map(|(key, item)| Value::cons(key, item)))
    };
};

fn listed(table: &Table, sorted: Option<&Value>) -> Vec<(Value, Value)> {
    if sorted.is_some_and(Value::is_true) { table.sorted_entries() } else { table.entries_in_insertion_order() }
}

fn build<'a>(entries: impl IntoIterator<Item = Pair<'a>>, equivalence: Equivalence, mutable: bool) -> Object {
    let entries = entries.into_iter().map(|Pair(key, value)| (Key::new(key, equivalence), value.clone()));
    Object::Table(Box::new(Table { entries: RefCell::new(entries.collect()), equivalence, mutable }))
}

fn from_pairs(entries: Option<List>, equivalence: Equivalence, mutable: bool) -> Fallible<Object> {
    let pairs = entries.into_iter().flat_map(|list| list.0).map(Value::get);
    Ok(build(pairs.collect::<Fallible<Vec<_>>>()?, equivalence, mutable))
}

fn from_alternating(items: &[Value], equivalence: Equivalence) -> Fallible<Object> {
    match items.as_chunks() {
        (entries, []) => Ok(build(entries.iter().map(|[key, value]| Pair(key, value)), equivalence, false)),
        (_, [key, ..]) => Err(Exception::refusal(format!("the key {} has no value", key.brief()))),
    }
}

/// Keys are compared before the table is borrowed for a change, since a key may hold the table itself.
fn insert(table: &Table, key: &Value, value: &Value) {
    use indexmap::map::RawEntryApiV1;
    use std::hash::BuildHasher;

    let key = Key::new(key, table.equivalence);
    let index = table.entries.borrow().get_index_of(&key);
    let mut entries = table.entries.borrow_mut();
    match index {
        Some(index) => entries[index] = value.clone(),
        None => {
            let hash = entries.hasher().hash_one(&key);
            entries.raw_entry_mut_v1().from_hash(hash, |_| false).or_insert(key, value.clone());
        }
    }
}

fn remove(table: &Table, key: &Value) {
    let index = table.entries.borrow().get_index_of(&Key::new(key, table.equivalence));
    index.and_then(|index| table.entries.borrow_mut().swap_remove_index(index));
}

fn in_place(table: &Table) -> Fallible<&Table> {
    table.mutable.then_some(table).ok_or_else(|| Exception::refusal("this table is immutable; make one with make-hash"))
}

fn changed(table: &Table, change: impl FnOnce(&Table)) -> Fallible<Object> {
    if table.mutable {
        return Err(Exception::refusal("this table is mutable; use the function whose name ends in !"));
    }
    let copy = table.clone();
    change(&copy);
    Ok(Object::Table(Box::new(copy)))
}
