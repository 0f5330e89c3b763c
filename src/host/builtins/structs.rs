//! What `struct` expands to. A function's name comes first, for its errors.

use std::cell::RefCell;
use std::rc::Rc;

use crate::host::value::{List, Struct, StructType, Symbol};
use crate::host::{Exception, Fallible, FromValue, Native, Object, Value, natives};
use crate::syntax::Arity;

pub const NATIVES: &[Native] = natives! {
    "%make-struct-type"(name: Symbol, parent: &Value, fields: List, transparent: bool) => {
        let parent = Rc::<StructType>::from_value(parent);
        let fields = parent.iter().flat_map(|parent| &parent.fields).chain(fields.0).cloned().collect();
        Object::StructType(Rc::new(StructType { name: name.0.into(), parent, fields, transparent }))
    };
    "%make-struct"(name: &Value, kind: Rc<StructType>, fields: List) => {
        if fields.0.len() != kind.fields.len() {
            return Err(Exception::arity(Arity::exactly(kind.fields.len()), fields.0.len()).by(name));
        }
        Object::Struct(Struct { kind, fields: RefCell::new(fields.0.into_iter().cloned().collect()) })
    };
    "%struct?"(kind: Rc<StructType>, value: &Value) => instance(&kind, value).is_some();
    "%struct-fields"(kind: Rc<StructType>, value: &Struct) => Value::list(&value.fields.borrow()[..kind.fields.len()]);
    "%struct-ref"(name: &Value, kind: Rc<StructType>, value: &Value, index: usize) => {
        checked(name, &kind, value)?.fields.borrow()[inherited(&kind) + index].clone()
    };
    "%struct-set!"(name: &Value, kind: Rc<StructType>, value: &Value, index: usize, new: Value) => {
        checked(name, &kind, value)?.fields.borrow_mut()[inherited(&kind) + index] = new;
    };
    "%struct-copy"(name: Symbol, value: &Value, changes: &[Value]) => copy(name.0, value, changes).map_err(|exception| exception.by("struct-copy"))?;
    "struct?"(value: &Value) => <&Struct>::from_value(value).is_some_and(|instance| instance.kind.transparent);
};

fn lineage(kind: &Rc<StructType>) -> impl Iterator<Item = &Rc<StructType>> {
    std::iter::successors(Some(kind), |kind| kind.parent.as_ref())
}

fn inherited(kind: &StructType) -> usize {
    kind.parent.as_ref().map_or(0, |parent| parent.fields.len())
}

fn instance<'a>(kind: &Rc<StructType>, value: &'a Value) -> Option<&'a Struct> {
    <&Struct>::from_value(value).filter(|instance| lineage(&instance.kind).any(|ancestor| Rc::ptr_eq(ancestor, kind)))
}

fn checked<'a>(name: &Value, kind: &Rc<StructType>, value: &'a Value) -> Fallible<&'a Struct> {
    instance(kind, value).ok_or_else(|| Exception::expected(&format!("a {}", kind.name), value).by(name))
}

/// `changes` has field names and their new values in turn.
fn copy(name: &str, value: &Value, changes: &[Value]) -> Fallible<Object> {
    let original = value.get::<&Struct>()?;
    let kind = lineage(&original.kind)
        .find(|kind| kind.name == name)
        .ok_or_else(|| Exception::expected(&format!("a {name}"), value))?;
    let mut fields = original.fields.borrow()[..kind.fields.len()].to_vec();
    for [field, new] in changes.as_chunks().0 {
        let index = kind.fields.iter().rposition(|known| known.is_eqv(field));
        fields[index.ok_or_else(|| Exception::expected(&format!("a field of {name}"), field))?] = new.clone();
    }
    Ok(Object::Struct(Struct { kind: kind.clone(), fields: RefCell::new(fields) }))
}
