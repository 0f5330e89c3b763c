//! What `struct` expands to. A function's name comes first, for its errors.

use std::cell::RefCell;
use std::rc::Rc;

use crate::host::value::{List, Struct, StructType, Symbol};
use crate::host::{Exception, Fallible, FromValue, Native, Object, Value, natives};
use crate::syntax::Arity;

pub const NATIVES: &[Native] = natives! {
    "%make-struct-type"(name: Symbol, parent: &Value, fields: List, shows_fields: bool) => {
        let parent = Rc::<StructType>::from_value(parent);
        let fields = parent.iter().flat_map(|parent| &parent.fields).chain(fields.0).cloned().collect();
        let transparent = shows_fields && parent.as_ref().is_none_or(|parent| parent.transparent);
        Object::StructType(Rc::new(StructType { name: name.0.into(), parent, fields, shows_fields, transparent }))
    };
    "%make-struct"(name: &Value, kind: Rc<StructType>, fields: &[Value]) => {
        if fields.len() != kind.fields.len() {
            return Err(Exception::arity(Arity::exactly(kind.fields.len()), fields.len()).by(name));
        }
        Object::Struct(Struct { kind, fields: RefCell::new(fields.to_vec()) })
    };
    "%field-count"(kind: Rc<StructType>) => kind.fields.len();
    "%struct?"(kind: Rc<StructType>, value: &Value) => instance(&kind, value).is_some();
    "%struct-field"(kind: Rc<StructType>, value: &Struct, index: usize, count: usize) => {
        let (name, has) = (&kind.name, kind.fields.len());
        if has != count {
            let message = format!("match: the number of fields of {name} is {has}, but this pattern has {count}");
            return Err(Exception::plain(message));
        }
        value.fields.borrow().get(index).cloned()
    };
    "%struct-ref"(name: &Value, kind: Rc<StructType>, value: &Value, index: usize) => {
        checked(name, &kind, value)?.fields.borrow()[kind.inherited() + index].clone()
    };
    "%struct-set!"(name: &Value, kind: Rc<StructType>, value: &Value, index: usize, new: &Value) => {
        checked(name, &kind, value)?.fields.borrow_mut()[kind.inherited() + index] = new.clone();
        value.note_assignment(new)
    };
    "%struct-copy"(name: Symbol, value: &Value, changed: &Value, news: &[Value]) => {
        copy(name.0, value, changed, news).map_err(|exception| exception.by("struct-copy"))?
    };
    "%comparable-fields"(a: &Value, b: &Value) => match [a, b].map(<&Struct>::from_value) {
        [Some(a), Some(b)] if a.kind.transparent && Rc::ptr_eq(&a.kind, &b.kind) => {
            Some(Value::list([a, b].map(|instance| Value::list(instance.fields.borrow().iter()))))
        }
        _ => None,
    };
    "struct?"(value: &Value) => <&Struct>::from_value(value).is_some_and(|instance| instance.kind.shows_any_fields());
};

fn instance<'a>(kind: &Rc<StructType>, value: &'a Value) -> Option<&'a Struct> {
    <&Struct>::from_value(value).filter(|instance| instance.is_a(kind))
}

fn checked<'a>(name: &Value, kind: &Rc<StructType>, value: &'a Value) -> Fallible<&'a Struct> {
    instance(kind, value).ok_or_else(|| Exception::expected(&format!("a {}", kind.name), value).by(name))
}

/// `changed` has `(field)` or `(field #:parent name)` for each of the new values.
fn copy(name: &str, value: &Value, changed: &Value, news: &[Value]) -> Fallible<Object> {
    let original = value.get::<&Struct>()?;
    let ancestor = |name: &str| {
        let found = original.kind.lineage().find(|kind| kind.name == name);
        found.ok_or_else(|| Exception::expected(&format!("a {name}"), value))
    };
    let kind = ancestor(name)?;
    let mut fields = original.fields.borrow()[..kind.fields.len()].to_vec();
    for ((field, options), new) in changed.items().filter_map(Value::as_pair).zip(news) {
        let owner = ancestor(options.items().last().and_then(Value::as_symbol).unwrap_or(name))?;
        let index = owner.fields.iter().rposition(|known| known.is_eqv(field));
        let slot = index.and_then(|index| fields.get_mut(index));
        *slot.ok_or_else(|| Exception::expected(&format!("a field of {name}"), field))? = new.clone();
    }
    Ok(Object::Struct(Struct { kind: kind.clone(), fields: RefCell::new(fields) }))
}
