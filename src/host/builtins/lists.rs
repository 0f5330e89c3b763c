use smallvec::SmallVec;

use super::common::out_of_range;
use crate::host::value::{List, Pair, safepoint};
use crate::host::{Exception, Fallible, FromValue, Native, Value, context, limits, natives};

/// What a pair takes on the heap.
const PAIR_SIZE: usize = 64;

pub const NATIVES: &[Native] = natives! {
    "cons"(car: Value, cdr: Value) => Value::cons(car, cdr);
    "car"(pair: Pair) => pair.0;
    "cdr"(pair: Pair) => pair.1;
    "rest"(list: &Value) => match list.as_pair() {
        Some((_, rest)) if list.is_list() => rest,
        _ => return Err(Exception::expected("a list with items", list)),
    };
    "null?" | "empty?"(value: &Value) => value.is_null();
    "pair?" | "cons?"(value: &Value) => value.as_pair().is_some();
    "list?"(value: &Value) => value.is_list();
    "list"(items: &[Value]) => Value::list(items);
    "list*"(first: &Value, others: &[Value]) => match others {
        [] => first.clone(),
        [middle @ .., tail] => Value::cons(first.clone(), Value::list_onto(middle.iter(), tail.clone())),
    };
    "make-list"(count: usize, item: &Value) => {
        safepoint::reserve_memory(count, PAIR_SIZE)?;
        Value::list(std::iter::repeat_n(item, count))
    };
    "length"(length: Length) => length.0;
    "append"(lists: &[Value]) => append(lists)?;
    "reverse"(list: &Value) => {
        limits::charge_for_items(list.get::<Length>()?.0);
        list.items().fold(Value::NULL, |rest, item| Value::cons(item.clone(), rest))
    };
    "last"(list: &Value) => {
        limits::charge_for_items(list.get::<Length>()?.0);
        list.items().last().ok_or_else(|| Exception::expected("a list with items", list))?
    };
    "last-pair"(list: &Value) => list.get::<Pair>().map(|_| list.tails().filter(|tail| tail.as_pair().is_some()).last())?;
    "list-ref"(list: &Value, index: usize) => split(list, index)?.as_pair().ok_or_else(|| too_short(list, index))?.0;
    "list-tail" | "drop"(list: &Value, count: usize) => split(list, count)?;
    "take"(list: &Value, count: usize) => front(list, count, Value::NULL)?;
    "take-right"(list: &Value, count: usize) => split(list, all_but(list, count)?)?;
    "drop-right"(list: &Value, count: usize) => front(list, all_but(list, count)?, Value::NULL)?;
    "list-set"(list: &Value, index: usize, item: Value) => {
        let (_, rest) = split(list, index)?.as_pair().ok_or_else(|| too_short(list, index))?;
        front(list, index, Value::cons(item, rest.clone()))?
    };
    "flatten"(tree: &Value) => flatten(tree)?;
    "shuffle"(list: List) => shuffle(list.0);
    "memq"(item: &Value, list: &Value) => find_tail(list, |other| Ok(item.is_eq(other)))?;
    "memv"(item: &Value, list: &Value) => find_tail(list, |other| Ok(item.is_eqv(other)))?;
    "%member"(item: &Value, list: &Value) => {
        find_tail(list, |other| item.is_equal(other)).map_err(|exception| exception.by("member"))?
    };
    "assq"(key: &Value, list: &Value) => find_entry(list, |other| Ok(key.is_eq(other)))?;
    "assv"(key: &Value, list: &Value) => find_entry(list, |other| Ok(key.is_eqv(other)))?;
    "%assoc"(key: &Value, list: &Value) => {
        find_entry(list, |other| key.is_equal(other)).map_err(|exception| exception.by("assoc"))?
    };
    "%check-lists"(name: &Value, lists: &[Value]) => check_lists(lists).map_err(|exception| exception.by(name))?;
};

macro_rules! accessors {
    ($($path:literal)*; $($ordinal:literal $index:literal)*) => {
        natives! {
            $($path(value: &Value) => value.along_path($path).ok_or_else(|| Exception::expected("pairs that have this part", value))?;)*
            $($ordinal(list: &Value) => nth(list, $index)?;)*
        }
    };
}

pub const ACCESSORS: &[Native] = accessors! {
    "caar" "cadr" "cdar" "cddr" "caaar" "caadr" "cadar" "caddr" "cdaar" "cdadr" "cddar" "cdddr"
    "caaaar" "caaadr" "caadar" "caaddr" "cadaar" "cadadr" "caddar" "cadddr"
    "cdaaar" "cdaadr" "cdadar" "cdaddr" "cddaar" "cddadr" "cdddar" "cddddr";
    "first" 0 "second" 1 "third" 2 "fourth" 3 "fifth" 4 "sixth" 5 "seventh" 6 "eighth" 7 "ninth" 8 "tenth" 9
};

/// The length of a proper list.
struct Length(usize);

impl FromValue<'_> for Length {
    const EXPECTED: &'static str = "a list";

    fn from_value(value: &Value) -> Option<Length> {
        value.proper_length().map(Length)
    }
}

#[inline(always)]
fn nth(list: &Value, index: usize) -> Fallible<&Value> {
    let pair = list.tails().nth(index).and_then(Value::as_pair).filter(|_| list.is_list());
    Ok(pair.ok_or_else(|| Exception::expected(&format!("a list of {} or more items", index + 1), list))?.0)
}

#[cold]
fn too_short(list: &Value, index: usize) -> Exception {
    if !list.is_pair_or_null() {
        return Exception::expected("a list", list);
    }
    let mut exception = out_of_range(index, list.items().count());
    exception.0.error.diagnostic.message += &format!(", in {}", list.brief());
    exception
}

fn split(list: &Value, count: usize) -> Fallible<&Value> {
    limits::charge_for_items(count);
    let mut rest = list;
    for _ in 0..count {
        rest = rest.as_pair().ok_or_else(|| too_short(list, count))?.1;
    }
    Ok(rest)
}

fn front(list: &Value, count: usize, tail: Value) -> Fallible {
    split(list, count)?;
    Ok(copy_onto(list, count, tail))
}

fn copy_onto(list: &Value, count: usize, tail: Value) -> Value {
    let mut items = SmallVec::<[&Value; 64]>::with_capacity(count);
    items.extend(list.items().take(count));
    Value::list_onto(items.iter().copied(), tail)
}

fn all_but(list: &Value, count: usize) -> Fallible<usize> {
    list.items().count().checked_sub(count).ok_or_else(|| too_short(list, count))
}

fn append(lists: &[Value]) -> Fallible {
    let [copied @ .., shared] = lists else { return Ok(Value::NULL) };
    copied.iter().try_rfold(shared.clone(), |tail, list| {
        let Length(length) = list.get()?;
        safepoint::reserve_memory(length, PAIR_SIZE)?;
        Ok(copy_onto(list, length, tail))
    })
}

fn flatten(tree: &Value) -> Fallible {
    let (mut leaves, mut waiting) = (Vec::new(), vec![tree]);
    while let Some(mut next) = waiting.pop() {
        while let Some((car, cdr)) = next.as_pair() {
            safepoint::tick()?;
            if car.as_pair().is_some() {
                waiting.push(cdr);
                next = car;
                continue;
            }
            leaves.push(car);
            next = cdr;
        }
        leaves.push(next);
    }
    safepoint::reserve_memory(leaves.len(), PAIR_SIZE)?;
    Ok(Value::list(leaves.into_iter().filter(|leaf| !leaf.is_null())))
}

/// Draws its numbers in the order that Racket's does.
fn shuffle(mut items: Vec<&Value>) -> Value {
    for index in 0..items.len() {
        items.swap(index, context::random_below(index as u64 + 1) as usize);
    }
    Value::list(items)
}

#[inline(always)]
fn find_tail(list: &Value, is_wanted: impl Fn(&Value) -> Fallible<bool>) -> Fallible<Option<&Value>> {
    let (mut tail, mut passed) = (list, 0);
    while let Some((item, rest)) = tail.as_pair() {
        if is_wanted(item)? {
            break;
        }
        (tail, passed) = (rest, passed + 1);
    }
    limits::charge_for_items(passed);
    match tail.as_pair() {
        Some(_) => Ok(Some(tail)),
        None if tail.is_null() => Ok(None),
        None => Err(Exception::expected("a list", list)),
    }
}

fn find_entry(list: &Value, is_wanted: impl Fn(&Value) -> Fallible<bool>) -> Fallible<Option<&Value>> {
    Ok(find_tail(list, |entry| is_wanted(entry.get::<Pair>()?.0))?.and_then(|tail| tail.items().next()))
}

fn check_lists(lists: &[Value]) -> Fallible<bool> {
    let mut first = None;
    for list in lists {
        let Length(other) = list.get()?;
        let first = *first.get_or_insert(other);
        if other != first {
            return Err(Exception::refusal(format!("expected lists of one length, given lengths {first} and {other}")));
        }
    }
    Ok(true)
}
