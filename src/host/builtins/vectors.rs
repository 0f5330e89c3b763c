//! Vectors and boxes.

use std::cell::{Ref, RefCell, RefMut};

use super::{between, out_of_range, repeated};
use crate::host::value::{List, Vector};
use crate::host::{Fault, Native, Object, Outcome, Rest, Value, limits, natives};

pub const NATIVES: &[Native] = natives! {
    "vector?"(value: &Value) => value.is::<Ref<Vector>>();
    "vector"(items: &[Value]) => Value::vector(items.to_vec());
    "vector-immutable"(items: &[Value]) => Object::Vector(Vector { items: RefCell::new(items.to_vec()), mutable: false });
    "make-vector"(length: usize, fill: Option<Value>) => Value::vector(repeated(fill.unwrap_or(0_i64.into()), length)?);
    "vector-length"(vector: Ref<Vector>) => vector.items.borrow().len();
    "vector-ref"(vector: Ref<Vector>, index: usize) => {
        let items = vector.items.borrow();
        items.get(index).ok_or_else(|| out_of_range(index, items.len()))?.clone()
    };
    "vector-set!"(vector: Ref<Vector>, index: usize, item: Value) => {
        let mut items = changeable(&vector)?;
        let length = items.len();
        *items.get_mut(index).ok_or_else(|| out_of_range(index, length))? = item;
    };
    "vector-fill!"(vector: Ref<Vector>, item: Value) => changeable(&vector)?.fill(item);
    "vector->list"(vector: Ref<Vector>) => Value::list(vector.items.borrow().iter());
    "list->vector"(list: List) => Value::vector(list.0.into_iter().cloned().collect());
    "vector-copy"(vector: Ref<Vector>, start: Option<usize>, end: Option<usize>) => {
        Value::vector(between(&vector.items.borrow(), start, end)?.to_vec())
    };
    "vector-copy!"(target: Ref<Vector>, at: usize, source: Ref<Vector>, start: Option<usize>, end: Option<usize>) => {
        let copied = between(&source.items.borrow(), start, end)?.to_vec();
        let (mut items, end) = (changeable(&target)?, at.saturating_add(copied.len()));
        between(&items, Some(at), Some(end))?;
        items[at..end].clone_from_slice(&copied);
    };
    "vector-append"(vectors: Rest<Ref<Vector>>) => {
        limits::make_room(vectors.0.iter().map(|vector| vector.items.borrow().len()).sum(), size_of::<Value>())?;
        Value::vector(vectors.0.iter().flat_map(|vector| vector.items.borrow().clone()).collect())
    };

    "box?"(value: &Value) => value.is::<Ref<RefCell<Value>>>();
    "box"(content: Value) => Object::Box(RefCell::new(content));
    "unbox"(holder: Ref<RefCell<Value>>) => holder.borrow().clone();
    "set-box!"(holder: Ref<RefCell<Value>>, content: Value) => drop(holder.replace(content));
};

fn changeable(vector: &Vector) -> Outcome<RefMut<'_, Vec<Value>>> {
    let refusal = || Fault::refusal("a literal vector cannot be changed; make it with (vector ...) or vector-copy");
    vector.mutable.then(|| vector.items.borrow_mut()).ok_or_else(refusal)
}
