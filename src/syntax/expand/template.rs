//! Building forms in Rust.

use crate::syntax::datum::Mark;
use crate::syntax::{Datum, Identifier, Kind, Number, Span};

/// A form at a span. `"name"` is the built-in of that name, `datum` and `{expression}` insert
/// one datum, `[data]` inserts several, and parentheses make a list.
macro_rules! form {
    ($span:expr, ()) => { $crate::syntax::Datum::list([], &$span) };
    ($span:expr, ($($item:tt)*)) => {{
        let mut items: Vec<$crate::syntax::Datum> = Vec::new();
        $($crate::syntax::expand::template::form!(@add items, $span, $item);)*
        $crate::syntax::Datum::list(items, &$span)
    }};
    ($span:expr, $name:literal) => { $crate::syntax::expand::template::built_in($name, &$span) };
    ($span:expr, {$datum:expr}) => { $crate::syntax::Datum::clone(&$datum) };
    ($span:expr, $datum:ident) => { $crate::syntax::Datum::clone(&$datum) };
    (@add $items:ident, $span:expr, [$data:expr]) => { $items.extend($data.iter().cloned()) };
    (@add $items:ident, $span:expr, $item:tt) => { $items.extend([$crate::syntax::expand::template::form!($span, $item)]) };
}
pub(super) use form;

pub fn built_in(name: &str, span: &Span) -> Datum {
    Datum::new(Kind::Symbol(Identifier { name: name.into(), mark: Mark::BUILT_IN }), span)
}

pub fn count(number: usize, span: &Span) -> Datum {
    Datum::new(Kind::Number(Number::Small(number as i64)), span)
}

pub fn boolean(truth: bool, span: &Span) -> Datum {
    Datum::new(Kind::Boolean(truth), span)
}

/// A name in the scope of `base`, made from it by a pattern in which `{}` stands for it.
pub fn derived(base: &Datum, pattern: &str) -> Datum {
    base.map_identifiers(&|old| Identifier { name: pattern.replacen("{}", &old.name, 1).into(), ..*old })
}
