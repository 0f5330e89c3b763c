//! Hash tables.

use crate::host::value::{Equivalence, List, Pair, Table};
use crate::host::{Exception, Fallible, Native, Value, natives};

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
    "hash-copy"(table: &Table) => Table::new(table.entries().iter().map(|(key, item)| Pair(key, item)), table.equivalence, true);
    "hash-count"(table: &Table) => table.len();
    "hash-empty?"(table: &Table) => table.len() == 0;
    "hash-has-key?"(table: &Table, key: &Value) => table.find(key).is_some();
    "%hash-find"(table: &Value, key: &Value, missing: Value) => {
        table.get::<&Table>().map_err(|exception| exception.by("hash-ref"))?.find(key).unwrap_or(missing)
    };
    "hash-set!"(table: &Value, key: &Value, value: &Value) => {
        table.get::<&Table>()?.in_place(key, Some(value))?;
        table.note_assignment(if key.has_parts() { key } else { value })
    };
    "hash-remove!"(table: &Table, key: &Value) => table.in_place(key, None)?;
    "hash-clear!"(table: &Table) => drop(table.mutable()?.take());
    "hash-set"(table: &Value, key: &Value, value: &Value) => changed(table, key, Some(value))?;
    "hash-remove"(table: &Value, key: &Value) => changed(table, key, None)?;
    "hash-keys"(table: &Table, sorted: Option<&Value>) => Value::list(listed(table, sorted).into_iter().map(|(key, _)| key));
    "hash-values"(table: &Table, sorted: Option<&Value>) => Value::list(listed(table, sorted).into_iter().map(|(_, item)| item));
    "hash->list"(table: &Table, sorted: Option<&Value>) => {
        Value::list(listed(table, sorted).into_iter().map(|(key, item)| Value::cons(key, item)))
    };
};

/// As in Racket, a change that changes nothing gives the same table.
fn changed(table: &Value, key: &Value, value: Option<&Value>) -> Fallible {
    Ok(table.get::<&Table>()?.changed(key, value)?.map_or_else(|| table.clone(), Value::from))
}

fn listed(table: &Table, sorted: Option<&Value>) -> Vec<(Value, Value)> {
    if sorted.is_some_and(Value::is_true) { table.sorted_entries() } else { table.entries() }
}

fn from_pairs(entries: Option<List>, equivalence: Equivalence, mutable: bool) -> Fallible<Table> {
    let pairs = entries.into_iter().flat_map(|list| list.0).map(Value::get);
    Ok(Table::new(pairs.collect::<Fallible<Vec<_>>>()?, equivalence, mutable))
}

fn from_alternating(items: &[Value], equivalence: Equivalence) -> Fallible<Table> {
    match items.as_chunks() {
        (entries, []) => Ok(Table::new(entries.iter().map(|[key, value]| Pair(key, value)), equivalence, false)),
        (_, [key, ..]) => Err(Exception::refusal(format!("the key {} has no value", key.brief()))),
    }
}
