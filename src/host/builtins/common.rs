//! What the natives of several types share.

use crate::host::value::safepoint;
use crate::host::{Exception, Fallible};

/// Whether each item stands in the relation to the next.
#[inline(always)]
pub fn chained<T>(first: T, others: &[T], relation: impl Fn(&T, &T) -> bool) -> bool {
    others.first().is_none_or(|second| relation(&first, second)) && others.array_windows().all(|[a, b]| relation(a, b))
}

pub fn out_of_range(index: usize, length: usize) -> Exception {
    Exception::refusal(format!("index {index} is out of range for a length of {length}"))
}

/// The part of `items` between two optional bounds.
pub fn between<T>(items: &[T], start: Option<usize>, end: Option<usize>) -> Fallible<&[T]> {
    let (start, end) = (start.unwrap_or(0), end.unwrap_or(items.len()));
    let refuse = || Exception::refusal(format!("{start} to {end} is out of range for a length of {}", items.len()));
    items.get(start..end).ok_or_else(refuse)
}

/// `count` copies, if there is room for them.
pub fn repeated<T: Clone>(item: T, count: usize) -> Fallible<Vec<T>> {
    safepoint::reserve_memory(count, size_of::<T>())?;
    Ok(vec![item; count])
}
