//! The calls that `explain` has recorded, as the rows of the page's tree.

use serde::Serialize;

use super::problem::Place;
use crate::host::CallTree;
use crate::terminal::printable;

const ROWS_AT_ONCE: usize = 50;

/// One call, with its arguments as they would be typed.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CallRow {
    number: usize,
    call: String,
    /// There is none if it never returned.
    result: Option<String>,
    /// The expression that gave the result.
    place: Option<Place>,
    /// How many rows stand under it.
    inner: usize,
    /// Whether it made calls that were not kept.
    is_cut: bool,
    /// Whether it is the last that its caller made.
    is_last: bool,
}

impl CallRow {
    /// Some of those under a call, after the first `skipped`. Call 0 is the whole expression.
    pub(crate) fn under(tree: &CallTree, number: usize, skipped: usize) -> Vec<CallRow> {
        let Some(numbers) = tree.inner.get(number) else { return Vec::new() };
        let row = |&number: &usize| {
            let call = &tree.calls[number];
            CallRow {
                number,
                call: printable(&call.text(usize::MAX)),
                result: call.result.as_deref().map(printable),
                place: call.place.location().map(Place::from),
                inner: tree.inner[number].len(),
                is_cut: call.is_cut,
                is_last: numbers.last() == Some(&number),
            }
        };
        numbers.iter().skip(skipped).take(ROWS_AT_ONCE).map(row).collect()
    }
}
