//! What `for` loops step through. A cursor is a list or a [`Sequence`].

use std::cmp::Ordering;

use super::arithmetic::{add, compare, sign};
use crate::host::value::{List, Sequence, Vector};
use crate::host::{Exception, Fallible, Native, Object, Value, View, natives};
use crate::syntax::Number::{self, Float, Small};

pub const NATIVES: &[Native] = natives! {
    "in-range"(first: Number, end: Option<Number>, step: Option<Number>) => match end {
        Some(end) => range(first, end, step.unwrap_or(Small(1))),
        None => range(Small(0), first, Small(1)),
    };
    "in-naturals"(start: Option<u64>) => range(Small(start.unwrap_or(0) as i64), Float(f64::INFINITY), Small(1));
    "in-list"(list: &Value) => list.get::<List>().map(|_| list)?;
    "%cursor"(sequence: &Value) => cursor(sequence)?;
    "%more?"(cursor: &Value) => current(cursor)?.is_some();
    "%current"(cursor: &Value) => current(cursor)?;
    "%advance"(cursor: &Value) => advance(cursor)?;
};

fn range(next: Number, end: Number, step: Number) -> Value {
    Object::Sequence(Sequence::Range { next, end, step }).into()
}

fn cursor(sequence: &Value) -> Fallible {
    let refusal = || Exception::expected("a sequence", sequence).by("for");
    Ok(match sequence.view() {
        View::Null | View::Pair(..) => sequence.clone(),
        View::Integer(count @ 0..) => range(Small(0), Small(count), Small(1)),
        View::Object(object) => match object {
            Object::Sequence(_) => sequence.clone(),
            Object::Vector(_) => Object::Sequence(Sequence::Vector { vector: sequence.clone(), index: 0 }).into(),
            Object::Text(text) => Value::list(text.characters.borrow().iter().copied()),
            Object::Table(table) => Value::list(
                table.entries.borrow().iter().map(|(key, item)| Object::Values(vec![key.value.clone(), item.clone()])),
            ),
            _ => return Err(refusal()),
        },
        _ => return Err(refusal()),
    })
}

fn current(cursor: &Value) -> Fallible<Option<Value>> {
    Ok(match cursor.as_object() {
        Some(Object::Sequence(Sequence::Range { next, end, step })) => {
            let going_on = if sign(step) == Some(Ordering::Less) { Ordering::Greater } else { Ordering::Less };
            (compare(next, end) == Some(going_on)).then(|| next.clone().into())
        }
        Some(Object::Sequence(Sequence::Vector { vector, index })) => {
            vector.get::<&Vector>()?.items.borrow().get(*index).cloned()
        }
        _ if cursor.is_null() => None,
        _ => Some(
            cursor.items().next().ok_or_else(|| Exception::expected("the rest of a list", cursor).by("for"))?.clone(),
        ),
    })
}

fn advance(cursor: &Value) -> Fallible {
    Ok(match cursor.as_object() {
        Some(Object::Sequence(Sequence::Range { next, end, step })) => {
            range(add(next, step)?, end.clone(), step.clone())
        }
        Some(Object::Sequence(Sequence::Vector { vector, index })) => {
            Object::Sequence(Sequence::Vector { vector: vector.clone(), index: index + 1 }).into()
        }
        _ => cursor.tails().nth(1).into(),
    })
}
