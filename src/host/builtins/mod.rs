//! The language's functions. Those that call other functions are in `scheme/builtins/`, since natives cannot.

mod arithmetic;
mod characters;
mod control;
mod exceptions;
mod format;
mod io;
mod lists;
mod numbers;
mod sequences;
mod strings;
mod structs;
mod tables;
mod vectors;

pub use control::{LINKING, check_callable, instantiate};

use super::{Extension, Fault, Native, Outcome};

pub static RACKET: Extension = Extension { natives: NATIVES, library: LIBRARY };
pub static BEYOND_RACKET: Extension =
    Extension { natives: &[], library: &[include_str!("../../../scheme/builtins/srfi-1.scm")] };

const NATIVES: &[&[Native]] = &[
    characters::NATIVES,
    control::NATIVES,
    exceptions::NATIVES,
    io::NATIVES,
    lists::NATIVES,
    lists::ACCESSORS,
    numbers::NATIVES,
    sequences::NATIVES,
    strings::NATIVES,
    structs::NATIVES,
    tables::NATIVES,
    vectors::NATIVES,
];

const LIBRARY: &[&str] = &[
    include_str!("../../../scheme/builtins/syntax.scm"),
    include_str!("../../../scheme/builtins/loops.scm"),
    include_str!("../../../scheme/builtins/control.scm"),
    include_str!("../../../scheme/builtins/lists.scm"),
    include_str!("../../../scheme/builtins/collections.scm"),
    include_str!("../../../scheme/builtins/text.scm"),
];

/// Whether each item stands in the relation to the next.
fn chained<T>(first: T, others: Vec<T>, relation: impl Fn(&T, &T) -> bool) -> bool {
    std::iter::once(&first).chain(&others).zip(&others).all(|(a, b)| relation(a, b))
}

fn out_of_range(index: usize, length: usize) -> Fault {
    Fault::refusal(format!("index {index} is out of range for a length of {length}"))
}

/// The part of `items` between two optional bounds.
fn between<T>(items: &[T], start: Option<usize>, end: Option<usize>) -> Outcome<&[T]> {
    let (start, end) = (start.unwrap_or(0), end.unwrap_or(items.len()));
    let refuse = || Fault::refusal(format!("{start} to {end} is out of range for a length of {}", items.len()));
    items.get(start..end).ok_or_else(refuse)
}

/// `count` copies, if there is room for them.
fn repeated<T: Clone>(item: T, count: usize) -> Outcome<Vec<T>> {
    super::limits::make_room(count, size_of::<T>())?;
    Ok(vec![item; count])
}
