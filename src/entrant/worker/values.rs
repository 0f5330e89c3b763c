//! Between the interpreter's values and their copies. `racket/values.rkt` makes the same copies.

use crate::entrant::WireValue;
use crate::host::{Object, Value, View};
use crate::syntax::Number;
use crate::terminal::clipped;

pub fn export(value: &Value) -> WireValue {
    Copier { parts_left: WireValue::SIZE_LIMIT }.copy(value, 0)
}

pub fn import(value: &WireValue) -> Value {
    match value {
        WireValue::Boolean(truth) => (*truth).into(),
        WireValue::Integer(integer) => (*integer).into(),
        WireValue::Character(character) => (*character).into(),
        WireValue::String(text) => Value::string(text),
        WireValue::Symbol(name) => Value::symbol(name),
        WireValue::List(items) => Value::list(items.iter().map(import)),
        WireValue::Dotted(items) => {
            items.iter().map(import).rev().reduce(|tail, item| Value::cons(item, tail)).unwrap_or(Value::NULL)
        }
        WireValue::Vector(items) => Value::vector(items.iter().map(import).collect()),
        WireValue::Other(text) => match Number::parse(text, 10) {
            Ok(Some(number)) => number.into(),
            _ => Value::void(),
        },
        WireValue::Void | WireValue::Record(..) | WireValue::Elided => Value::void(),
    }
}

struct Copier {
    parts_left: usize,
}

impl Copier {
    fn copy(&mut self, value: &Value, depth: usize) -> WireValue {
        if self.parts_left == 0 || depth > WireValue::DEPTH_LIMIT {
            return WireValue::Elided;
        }
        self.parts_left -= 1;
        match value.view() {
            View::Boolean(truth) => WireValue::Boolean(truth),
            View::Integer(integer) => WireValue::Integer(integer),
            View::Character(character) => WireValue::Character(character),
            View::Symbol(name) => WireValue::Symbol(clipped(name, WireValue::SIZE_LIMIT)),
            View::Null | View::Pair(..) => self.chain(value, depth),
            View::Object(object) => self.object(object, depth).unwrap_or_else(|| WireValue::Other(value.brief())),
            View::Float(_) | View::Procedure => WireValue::Other(value.brief()),
        }
    }

    fn chain(&mut self, mut rest: &Value, depth: usize) -> WireValue {
        let mut items = Vec::new();
        while let Some((item, tail)) = rest.as_pair().filter(|_| self.parts_left > 0) {
            items.push(self.copy(item, depth + 1));
            rest = tail;
        }
        if rest.is_null() {
            return WireValue::List(items);
        }
        items.push(self.copy(rest, depth + 1));
        WireValue::Dotted(items)
    }

    fn object(&mut self, object: &Object, depth: usize) -> Option<WireValue> {
        Some(match object {
            Object::Void | Object::Values(_) => WireValue::Void,
            Object::Text(text) => {
                WireValue::String(text.characters.borrow().iter().take(WireValue::SIZE_LIMIT).collect())
            }
            Object::Vector(vector) => WireValue::Vector(self.each(&vector.items.borrow(), depth)),
            Object::Box(content) => WireValue::Record("box".into(), vec![self.copy(&content.borrow(), depth + 1)]),
            Object::Struct(record) => {
                WireValue::Record(record.kind.name.clone(), self.each(&record.fields.borrow(), depth))
            }
            Object::Table(table) => {
                let entries = table.first_entries(self.parts_left);
                let mut pairs: Vec<_> = entries.into_iter().map(|(key, value)| Value::cons(key, value)).collect();
                pairs.sort_by_cached_key(|pair| pair.as_pair().map(|(key, _)| key.brief()));
                WireValue::Record("hash".into(), self.each(&pairs, depth))
            }
            _ => return None,
        })
    }

    fn each(&mut self, items: &[Value], depth: usize) -> Vec<WireValue> {
        items.iter().map_while(|item| (self.parts_left > 0).then(|| self.copy(item, depth + 1))).collect()
    }
}
