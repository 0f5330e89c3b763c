//! Vectors and boxes.

use std::cell::{RefCell, RefMut};

use super::common::{between, out_of_range, repeated};
use crate::host::value::{List, Vector, safepoint};
use crate::host::{Exception, Fallible, Native, Object, Rest, Value, natives};

pub const NATIVES: &[Native] = natives! {
    "vector?"(value: &Value) => value.is::<&Vector>();
    "vector"(items: &[Value]) => Value::vector(items.to_vec());
    "vector-immutable"(items: &[Value]) => Object::Vector(Vector { items: RefCell::new(items.to_vec()), mutable: false });
    "make-vector"(length: usize, fill: Option<Value>) => Value::vector(repeated(fill.unwrap_or(0_i64.into()), length)?);
    "vector-length"(vector: &Vector) => vector.items.borrow().len();
    "vector-ref"(vector: &Vector, index: usize) => {
        let items = vector.items.borrow();
        items.get(index).ok_or_else(|| out_of_range(index, items.len()))?.clone()
    };
    "vector-set!"(vector: &Value, index: &Value, item: Value) => {
        let (checked, index) = (vector.get()?, index.get()?);
        vector.note_assignment(&item);
        let mut items = borrow_mutable(checked)?;
        let length = items.len();
        *items.get_mut(index).ok_or_else(|| out_of_range(index, length))? = item;
    };
    "vector-fill!"(vector: &Value, item: &Value) => {
        borrow_mutable(vector.get()?)?.fill(item.clone());
        vector.note_assignment(item)
    };
    "vector->list"(vector: &Vector) => Value::list(vector.items.borrow().iter());
    "list->vector"(list: List) => Value::vector(list.0.into_iter().cloned().collect());
    "vector-copy"(vector: &Vector, start: Option<usize>, end: Option<usize>) => {
        Value::vector(between(&vector.items.borrow(), start, end)?.to_vec())
    };
    "vector-copy!"(target: &Value, at: usize, source: &Vector, start: Option<usize>, end: Option<usize>) => {
        let copied = between(&source.items.borrow(), start, end)?.to_vec();
        let (mut items, end) = (borrow_mutable(target.get()?)?, at.saturating_add(copied.len()));
        between(&items, Some(at), Some(end))?;
        items[at..end].clone_from_slice(&copied);
        copied.iter().for_each(|item| target.note_assignment(item));
    };
    "vector-append"(vectors: Rest<&Vector>) => {
        safepoint::reserve_memory(vectors.0.iter().map(|vector| vector.items.borrow().len()).sum(), size_of::<Value>())?;
        Value::vector(vectors.0.iter().flat_map(|vector| vector.items.borrow().clone()).collect())
    };

    "box?"(value: &Value) => value.is::<&RefCell<Value>>();
    "box"(content: Value) => Object::Box(RefCell::new(content));
    "unbox"(holder: &RefCell<Value>) => holder.borrow().clone();
    "set-box!"(holder: &Value, content: &Value) => {
        holder.get::<&RefCell<Value>>()?.replace(content.clone());
        holder.note_assignment(content)
    };
};

fn borrow_mutable(vector: &Vector) -> Fallible<RefMut<'_, Vec<Value>>> {
    let refusal = || Exception::refusal("a literal vector cannot be changed; make it with (vector ...) or vector-copy");
    vector.mutable.then(|| vector.items.borrow_mut()).ok_or_else(refusal)
}
