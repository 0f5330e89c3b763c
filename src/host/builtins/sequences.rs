//! What `for` loops step through: a list, a vector, a string, a [`Slice`], a count or a [`Sequence`]. A position in a list
//! is its tail, in the last two the number itself, and otherwise counts from 0. So a step allocates nothing.

use std::cmp::Ordering;

use super::arithmetic::{add, compare, sign};
use crate::host::value::{Sequence, Slice};
use crate::host::{Exception, Fallible, Native, Object, Value, View, natives};
use crate::syntax::Number::{self, Float, Small};

pub const NATIVES: &[Native] = natives! {
    "in-range"(first: Number, end: Option<Number>, step: Option<Number>) => match end {
        Some(end) => range(first, end, step.unwrap_or(Small(1))),
        None => range(Small(0), first, Small(1)),
    };
    "in-naturals"(start: Option<u64>) => range(Small(start.unwrap_or(0) as i64), Float(f64::INFINITY), Small(1));
    "in-list"(list: &Value) => list.proper_length().map(|_| list).ok_or_else(|| Exception::expected("a list", list))?;
    "%slice"(items: Value, start: i64, end: i64, step: i64) => Object::Slice(Slice { items, start, end, step });
    "%sequence"(value: &Value) => sequence(value)?;
    "%start"(sequence: &Value) => match sequence.as_object() {
        Some(Object::Sequence(range)) => range.start.clone(),
        _ if sequence.is_pair_or_null() => sequence.clone(),
        _ => 0.into(),
    };
    "%more?"(sequence: &Value, position: &Value) => current(sequence, position)?.is_some();
    "%current"(sequence: &Value, position: &Value) => current(sequence, position)?;
    "%advance"(sequence: &Value, position: &Value) => match sequence.as_object() {
        Some(Object::Sequence(range)) => add(&position.get()?, &range.step.get()?)?.into(),
        _ if sequence.is_pair_or_null() => Value::from(position.tails().nth(1)),
        _ => add(&position.get()?, &Small(1))?.into(),
    };
};

fn range(start: Number, end: Number, step: Number) -> Value {
    Object::Sequence(Box::new(Sequence { start: start.into(), end: end.into(), step: step.into() })).into()
}

fn sequence(value: &Value) -> Fallible {
    Ok(match value.view() {
        View::Null | View::Pair(..) if value.is_list() => value.clone(),
        View::Integer(0..) => value.clone(),
        View::Object(Object::Sequence(_) | Object::Vector(_) | Object::Text(_) | Object::Slice(_)) => value.clone(),
        View::Object(Object::Table(table)) => {
            Value::list(table.entries().into_iter().map(|(key, item)| Object::Values(vec![key, item])))
        }
        _ => return Err(Exception::expected("a sequence", value).by("for")),
    })
}

fn current(sequence: &Value, position: &Value) -> Fallible<Option<Value>> {
    let (end, step) = match sequence.as_object() {
        // These are read afresh at each step, since the loop may change them.
        Some(Object::Vector(vector)) => return Ok(vector.items.borrow().get(position.get::<usize>()?).cloned()),
        Some(Object::Text(text)) => {
            return Ok(text.characters.borrow().get(position.get::<usize>()?).copied().map(Value::from));
        }
        Some(Object::Slice(Slice { items, start, end, step })) => {
            let index = start.saturating_add(step.saturating_mul(position.get()?));
            let has_more = if *step < 0 { index > *end } else { index < *end };
            return if has_more { current(items, &index.into()) } else { Ok(None) };
        }
        Some(Object::Sequence(range)) => (range.end.get()?, range.step.get()?),
        _ if sequence.is_pair_or_null() => return Ok(position.items().next().cloned()),
        _ => (sequence.get()?, Small(1)),
    };
    let going_on = if sign(&step) == Some(Ordering::Less) { Ordering::Greater } else { Ordering::Less };
    Ok((compare(&position.get()?, &end) == Some(going_on)).then(|| position.clone()))
}
