//! Between values and Rust's types.

use std::cell::RefCell;
use std::rc::Rc;

use steel::SteelVal;
use steel::gc::Gc;

use super::{
    Closure, Exception, FromValue, HeapObject, Object, Procedure, Struct, StructType, Table, Text, Value, Vector, View,
};
use crate::host::limits;
use crate::host::ports::{InputPort, OutputPort};
use crate::syntax::Number;

/// The car and the cdr.
pub struct Pair<'a>(pub &'a Value, pub &'a Value);
/// The items of a proper list.
pub struct List<'a>(pub Vec<&'a Value>);
pub struct Symbol<'a>(pub &'a str);

macro_rules! from_value {
    ($($kind:ty, $expected:expr, |$value:ident| $conversion:expr;)*) => {$(
        impl<'a> FromValue<'a> for $kind {
            const EXPECTED: &'static str = $expected;

            #[inline(always)]
            fn from_value($value: &'a Value) -> Option<Self> {
                $conversion
            }
        }
    )*};
}

macro_rules! part {
    ($value:ident, $variant:ident) => {
        if let Object::$variant(part) = $value.as_object()? { Some(part) } else { None }
    };
}

from_value! {
    &'a Value, "a value", |value| Some(value);
    Value, "a value", |value| Some(value.clone());
    bool, "#t or #f", |value| if let View::Boolean(truth) = value.view() { Some(truth) } else { None };
    i64, "an exact integer", |value| value.as_integer();
    u64, "an exact integer, 0 or more", |value| u64::try_from(value.as_integer()?).ok();
    // On 32 bits a larger count or index is as much too large as `usize::MAX` is.
    usize, u64::EXPECTED, |value| u64::from_value(value).map(|count| count.try_into().unwrap_or(usize::MAX));
    char, "a character", |value| if let View::Character(character) = value.view() { Some(character) } else { None };
    f64, "a number", |value| Number::from_value(value).map(|number| number.to_float());
    Number, "a number", |value| match value.view() {
        View::Integer(integer) => Some(Number::Small(integer)),
        _ => part!(value, Number).cloned(),
    };
    String, "a string", |value| Some(part!(value, Text)?.characters.borrow().iter().collect());
    Pair<'a>, "a pair", |value| value.as_pair().map(|(car, cdr)| Pair(car, cdr));
    List<'a>, "a list", |value| value.proper_length().map(|length| {
        limits::charge_for_items(length);
        let mut items = Vec::with_capacity(length);
        items.extend(value.items());
        List(items)
    });
    Symbol<'a>, "a symbol", |value| if let View::Symbol(name) = value.view() { Some(Symbol(name)) } else { None };
    &'a Procedure, "a function", |value| part!(value, Procedure);
    &'a Closure, "a function", |value| value.as_closure();
    &'a Text, "a string", |value| part!(value, Text);
    &'a Vector, "a vector", |value| part!(value, Vector);
    &'a Table, "a hash table", |value| part!(value, Table).map(Box::as_ref);
    &'a RefCell<Value>, "a box", |value| part!(value, Box);
    &'a Struct, "a struct", |value| part!(value, Struct);
    Rc<StructType>, "a struct type", |value| part!(value, StructType).cloned();
    &'a Exception, "an exception", |value| part!(value, Exception);
    &'a InputPort, "an input port", |value| part!(value, Input).map(Box::as_ref);
    &'a OutputPort, "an output port", |value| part!(value, Output);
}

macro_rules! into_value {
    ($($kind:ty, |$from:pat_param| $conversion:expr;)*) => {$(
        impl From<$kind> for Value {
            #[inline(always)]
            fn from($from: $kind) -> Value {
                $conversion
            }
        }
    )*};
}

into_value! {
    (), |()| Value::void();
    &Value, |value| value.clone();
    bool, |truth| Value::from_steel(SteelVal::BoolV(truth));
    i64, |integer| match isize::try_from(integer) {
        Ok(word) => Value::from_steel(SteelVal::IntV(word)),
        Err(_) => Object::Number(Number::Small(integer)).into(),
    };
    usize, |count| (count as i64).into();
    i32, |integer| i64::from(integer).into();
    &str, |text| Value::string(text);
    f64, |float| Object::Number(Number::Float(float)).into();
    char, |character| Value::from_steel(SteelVal::CharV(character));
    Vec<char>, |characters| Object::Text(Text { characters: RefCell::new(characters), mutable: true }).into();
    String, |text| text.chars().collect::<Vec<_>>().into();
    Procedure, |procedure| Object::Procedure(procedure).into();
    Table, |table| Object::Table(Box::new(table)).into();
    Closure, |closure| Procedure::Closure(closure).into();
    Number, |number| match number {
        Number::Small(integer) => integer.into(),
        other => Object::Number(other).into(),
    };
}

impl From<Object> for Value {
    fn from(object: Object) -> Value {
        Value::from_steel(SteelVal::Custom(Gc::new_mut(Box::new(HeapObject(object)))))
    }
}

/// Nothing is `#f`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(false.into(), Into::into)
    }
}
