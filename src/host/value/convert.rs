//! Between values and Rust's types.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use steel::SteelVal;

use super::{Object, Struct, StructType, Table, Text, Value, Vector, View};
use crate::host::ports::{InputPort, OutputPort};
use crate::host::{Fault, FromValue};
use crate::syntax::Number;

/// The car and the cdr.
pub struct Pair<'a>(pub &'a Value, pub &'a Value);
/// The items of a proper list.
pub struct List<'a>(pub Vec<&'a Value>);
pub struct Symbol<'a>(pub &'a str);
pub struct Procedure<'a>(pub &'a Value);

macro_rules! from_value {
    ($($kind:ty, $expected:literal, |$value:ident| $conversion:expr;)*) => {$(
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
        Ref::filter_map(
            $value.as_object()?,
            |object| if let Object::$variant(part) = object { Some(part) } else { None },
        )
        .ok()
    };
}

from_value! {
    &'a Value, "a value", |value| Some(value);
    Value, "a value", |value| Some(value.clone());
    bool, "#t or #f", |value| if let View::Boolean(truth) = value.view() { Some(truth) } else { None };
    i64, "an exact integer", |value| value.as_integer();
    usize, "an exact integer, 0 or more", |value| usize::try_from(value.as_integer()?).ok();
    char, "a character", |value| if let View::Character(character) = value.view() { Some(character) } else { None };
    f64, "a number", |value| Number::from_value(value).map(|number| number.to_float());
    Number, "a number", |value| match value.view() {
        View::Integer(integer) => Some(Number::Small(integer)),
        View::Float(float) => Some(Number::Float(float)),
        _ => part!(value, Number).as_deref().cloned(),
    };
    String, "a string", |value| Some(part!(value, Text)?.characters.borrow().iter().collect());
    Pair<'a>, "a pair", |value| value.as_pair().map(|(car, cdr)| Pair(car, cdr));
    List<'a>, "a list", |value| value.tails().last()?.is_null().then(|| List(value.items().collect()));
    Symbol<'a>, "a symbol", |value| if let View::Symbol(name) = value.view() { Some(Symbol(name)) } else { None };
    Procedure<'a>, "a function", |value| matches!(value.view(), View::Procedure).then_some(Procedure(value));
    Ref<'a, Text>, "a string", |value| part!(value, Text);
    Ref<'a, Vector>, "a vector", |value| part!(value, Vector);
    Ref<'a, Table>, "a hash table", |value| part!(value, Table);
    Ref<'a, RefCell<Value>>, "a box", |value| part!(value, Box);
    Ref<'a, Struct>, "a struct", |value| part!(value, Struct);
    Rc<StructType>, "a struct type", |value| part!(value, StructType).as_deref().cloned();
    Ref<'a, Fault>, "an exception", |value| part!(value, Exception);
    Ref<'a, InputPort>, "an input port", |value| part!(value, Input);
    Ref<'a, OutputPort>, "an output port", |value| part!(value, Output);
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
    bool, |truth| Value(SteelVal::BoolV(truth));
    i64, |integer| Value(SteelVal::IntV(integer as isize));
    usize, |count| Value(SteelVal::IntV(count as isize));
    f64, |float| Value(SteelVal::NumV(float));
    char, |character| Value(SteelVal::CharV(character));
    Vec<char>, |characters| Object::Text(Text { characters: RefCell::new(characters), mutable: true }).into();
    String, |text| text.chars().collect::<Vec<_>>().into();
}

/// Nothing is `#f`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(false.into(), Into::into)
    }
}
