//! Between the interpreter's values and their copies. `racket/values.rkt` makes the same copies.

use crate::entrant::Value;
use crate::host::{self, Object, View};
use crate::syntax::Number;
use crate::terminal::clipped;

pub fn export(value: &host::Value) -> Value {
    Copier { room: Value::SIZE_LIMIT }.copy(value, 0)
}

pub fn import(value: &Value) -> host::Value {
    match value {
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(integer) => (*integer).into(),
        Value::Character(character) => (*character).into(),
        Value::String(text) => host::Value::string(text),
        Value::Symbol(name) => host::Value::symbol(name),
        Value::List(items) => host::Value::list(items.iter().map(import)),
        Value::Dotted(items) => items
            .iter()
            .map(import)
            .rev()
            .reduce(|tail, item| host::Value::cons(item, tail))
            .unwrap_or(host::Value::NULL),
        Value::Vector(items) => host::Value::vector(items.iter().map(import).collect()),
        Value::Other(text) => Number::parse(text, 10).ok().flatten().map_or_else(host::Value::void, Into::into),
        Value::Void | Value::Record(..) | Value::Elided => host::Value::void(),
    }
}

struct Copier {
    /// How many more parts may be copied.
    room: usize,
}

impl Copier {
    fn copy(&mut self, value: &host::Value, depth: usize) -> Value {
        if self.room == 0 || depth > Value::DEPTH_LIMIT {
            return Value::Elided;
        }
        self.room -= 1;
        match value.view() {
            View::Boolean(truth) => Value::Boolean(truth),
            View::Integer(integer) => Value::Integer(integer),
            View::Character(character) => Value::Character(character),
            View::Symbol(name) => Value::Symbol(clipped(name, Value::SIZE_LIMIT)),
            View::Null | View::Pair(..) => self.chain(value, depth),
            View::Object(object) => self.object(&object, depth).unwrap_or_else(|| Value::Other(value.brief())),
            View::Float(_) | View::Procedure => Value::Other(value.brief()),
        }
    }

    fn chain(&mut self, mut rest: &host::Value, depth: usize) -> Value {
        let mut items = Vec::new();
        while let Some((item, tail)) = rest.as_pair().filter(|_| self.room > 0) {
            items.push(self.copy(item, depth + 1));
            rest = tail;
        }
        if rest.is_null() {
            return Value::List(items);
        }
        items.push(self.copy(rest, depth + 1));
        Value::Dotted(items)
    }

    fn object(&mut self, object: &Object, depth: usize) -> Option<Value> {
        Some(match object {
            Object::Void | Object::Values(_) => Value::Void,
            Object::Text(text) => Value::String(text.characters.borrow().iter().take(Value::SIZE_LIMIT).collect()),
            Object::Vector(vector) => Value::Vector(self.each(&vector.items.borrow(), depth)),
            Object::Box(content) => Value::Record("box".into(), vec![self.copy(&content.borrow(), depth + 1)]),
            Object::Struct(record) => {
                Value::Record(record.kind.name.clone(), self.each(&record.fields.borrow(), depth))
            }
            Object::Table(table) => {
                let entries = table.entries.borrow();
                let pairs =
                    entries.iter().take(self.room).map(|(key, it)| host::Value::cons(key.value.clone(), it.clone()));
                let mut pairs: Vec<_> = pairs.collect();
                pairs.sort_by_cached_key(|pair| pair.as_pair().map(|(key, _)| key.brief()));
                Value::Record("hash".into(), self.each(&pairs, depth))
            }
            _ => return None,
        })
    }

    fn each(&mut self, items: &[host::Value], depth: usize) -> Vec<Value> {
        items.iter().map_while(|item| (self.room > 0).then(|| self.copy(item, depth + 1))).collect()
    }
}
