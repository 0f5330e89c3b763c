//! Between values and the reader's data.

use std::cell::RefCell;

use super::{Object, Value, Vector, View};
use crate::host::{Exception, Fallible, limits};
use crate::syntax::{DEPTH_LIMIT, Datum, Identifier, Kind, Span, with_stack};

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Value {
        match &datum.kind {
            Kind::Boolean(truth) => (*truth).into(),
            Kind::Number(number) => number.clone().into(),
            Kind::Character(character) => (*character).into(),
            Kind::String(text) => Value::string(text),
            Kind::Symbol(identifier) => Value::symbol(&identifier.name),
            Kind::Keyword(name) => Object::Keyword(name.clone()).into(),
            Kind::List(_) | Kind::Dotted(_) => {
                let (items, tail) = datum.split_tail();
                with_stack(|| Value::list_onto(items, tail.map_or(Value::NULL, Value::from)))
            }
            Kind::Vector(items) => {
                let items = RefCell::new(with_stack(|| items.iter().map(Value::from).collect()));
                Object::Vector(Vector { items, mutable: false }).into()
            }
        }
    }
}

impl Value {
    /// The value as code, every part of which stands at `span`.
    pub(in crate::host) fn to_datum(&self, span: &Span) -> Fallible<Datum> {
        self.to_datum_within(DEPTH_LIMIT, span)
    }

    fn to_datum_within(&self, depth: usize, span: &Span) -> Fallible<Datum> {
        limits::make_room(1, size_of::<Datum>())?;
        let inner = |item: &Value| {
            let depth = depth
                .checked_sub(1)
                .ok_or_else(|| Exception::plain("eval: this is nested over the limit of 1,000 deep"))?;
            with_stack(|| item.to_datum_within(depth, span))
        };
        let not_code = || Exception::expected("code that could be written as text", self).by("eval");
        let kind = match self.view() {
            View::Null => Kind::List([].into()),
            View::Boolean(truth) => Kind::Boolean(truth),
            View::Integer(_) | View::Float(_) => Kind::Number(self.get()?),
            View::Character(character) => Kind::Character(character),
            View::Symbol(name) => Kind::Symbol(Identifier::new(name)),
            View::Pair(..) => {
                let tail = self.tails().last().unwrap_or(self).to_datum_within(depth, span)?;
                return Ok(Datum::dotted(self.items().map(inner).collect::<Fallible<_>>()?, tail, span));
            }
            View::Procedure => return Err(not_code()),
            View::Object(object) => match object {
                Object::Form(datum) => return Ok(datum.clone()),
                Object::Number(number) => Kind::Number(number.clone()),
                Object::Text(_) => Kind::String(self.get::<String>()?.into()),
                Object::Keyword(name) => Kind::Keyword(name.clone()),
                Object::Vector(vector) => {
                    Kind::Vector(vector.items.borrow().iter().map(inner).collect::<Fallible<_>>()?)
                }
                _ => return Err(not_code()),
            },
        };
        Ok(Datum::new(kind, span))
    }
}
