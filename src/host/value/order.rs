//! The order in which Racket sorts a hash table's entries.

use super::{Object, Table, Value, View};

/// The keys that Racket can sort, in its order.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Boolean(bool),
    Character(char),
    Number(f64),
    Symbol(String),
    Keyword(String),
    String(String),
    Null,
    Other,
}

fn rank(key: &Value) -> Rank {
    match key.view() {
        View::Boolean(truth) => Rank::Boolean(truth),
        View::Character(character) => Rank::Character(character),
        View::Symbol(name) => Rank::Symbol(name.into()),
        View::Object(Object::Keyword(name)) => Rank::Keyword(name.to_string()),
        View::Null => Rank::Null,
        _ if let Some(number) = key.as_float().filter(|number| !number.is_nan()) => Rank::Number(number),
        _ => key.as_string().map_or(Rank::Other, Rank::String),
    }
}

impl Table {
    /// Keys that have no order, such as lists, come last.
    pub fn sorted_entries(&self) -> Vec<(Value, Value)> {
        let mut ranked: Vec<_> = self.entries().into_iter().map(|entry| (rank(&entry.0), entry)).collect();
        ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("no rank holds NaN"));
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }
}
