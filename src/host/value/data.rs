//! Between values and the reader's data.

use std::cell::RefCell;

use super::{Exception, Fallible, Object, Value, Vector, View, safepoint};
use crate::syntax::{DEPTH_LIMIT, Datum, Identifier, Kind, Span, with_stack};

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Value {
        match &datum.kind {
            Kind::Boolean(truth) => (*truth).into(),
            Kind::Number(number) => Value::numeral(number),
            Kind::Character(character) => (*character).into(),
            Kind::String(text) => Value::string(text),
            Kind::Symbol(identifier) => Value::symbol(&identifier.name),
            Kind::Keyword(name) => Object::Keyword(name.clone()).into(),
            Kind::List(_) | Kind::Dotted(_) => {
                let (items, tail) = datum.split_tail();
                with_stack(|| Value::list_onto(items.iter(), tail.map_or(Value::NULL, Value::from)))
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
        safepoint::reserve_memory(1, size_of::<Datum>())?;
        let inner = |item: &Value| {
            if depth == 0 {
                return Err(Exception::plain("eval: this is nested over the limit of 1,000 deep"));
            }
            with_stack(|| item.to_datum_within(depth - 1, span))
        };
        let kind = match self.view() {
            View::Null => Kind::List([].into()),
            View::Boolean(truth) => Kind::Boolean(truth),
            View::Integer(_) | View::Float(_) | View::Object(Object::Number(_)) => Kind::Number(self.get()?),
            View::Character(character) => Kind::Character(character),
            View::Symbol(name) => Kind::Symbol(Identifier::new(name)),
            View::Pair(..) => {
                let tail = self.tails().last().unwrap_or(self).to_datum_within(depth, span)?;
                return Ok(Datum::dotted(self.items().map(inner).collect::<Fallible<_>>()?, tail, span));
            }
            View::Object(Object::Form(datum)) => return Ok(datum.clone()),
            View::Object(Object::Text(_)) => Kind::String(self.get::<String>()?.into()),
            View::Object(Object::Keyword(name)) => Kind::Keyword(name.clone()),
            View::Object(Object::Vector(vector)) => {
                Kind::Vector(vector.items.borrow().iter().map(inner).collect::<Fallible<_>>()?)
            }
            _ => return Err(Exception::expected("code that could be written as text", self).by("eval")),
        };
        Ok(Datum::new(kind, span))
    }
}
