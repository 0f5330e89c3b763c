//! Scheme values, as they are laid out in Steel's.
//!
//! Lists are chains of Steel's two-cell pairs, never its own lists, whose `eq?` and `equal?` differ from Racket's.
//! Steel makes a pair only in front of something that is no list, so its void stands for the empty list.
//! Whatever Steel lacks, or treats in its own way, is an [`Object`].

mod convert;
mod data;
mod equality;
mod object;
mod print;

use std::cell::{Ref, RefCell};

use bytemuck::TransparentWrapper;
use rustc_hash::FxHashMap;
use steel::SteelVal;
use steel::gc::Gc;
use steel::rvals::{Custom, as_underlying_type};

pub use convert::{List, Pair, Procedure, Symbol};
pub use equality::{Key, Sameness};
pub use object::{Object, Sequence, Struct, StructType, Table, Text, Vector};
pub use print::Style;

use super::{Fault, FromValue, Outcome};
use crate::syntax::Number;

#[derive(Clone, TransparentWrapper)]
#[repr(transparent)]
pub struct Value(pub(super) SteelVal);

/// What a value is.
pub enum View<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Character(char),
    Symbol(&'a str),
    Pair(&'a Value, &'a Value),
    Procedure,
    Object(Ref<'a, Object>),
}

impl Custom for Object {}

thread_local! {
    static VOID: Value = Object::Void.into();
    static END_OF_FILE: Value = Object::EndOfFile.into();
    static SYMBOLS: RefCell<FxHashMap<Box<str>, Value>> = RefCell::default();
    static LITERALS: RefCell<FxHashMap<Box<str>, Value>> = RefCell::default();
}

fn intern(table: &mut FxHashMap<Box<str>, Value>, text: &str, make: impl FnOnce() -> Value) -> Value {
    table.get(text).cloned().unwrap_or_else(|| table.entry(text.into()).or_insert_with(make).clone())
}

impl Value {
    pub const NULL: Value = Value(SteelVal::Void);

    pub fn void() -> Value {
        VOID.with(Value::clone)
    }

    pub fn end_of_file() -> Value {
        END_OF_FILE.with(Value::clone)
    }

    pub fn symbol(name: &str) -> Value {
        SYMBOLS.with_borrow_mut(|symbols| intern(symbols, name, || Value::uninterned_symbol(name)))
    }

    pub(super) fn uninterned_symbol(name: &str) -> Value {
        Value(SteelVal::SymbolV(name.into()))
    }

    /// An immutable string that is `eq?` to every literal of the same text, as in Racket.
    pub fn string(text: &str) -> Value {
        let make = || Object::Text(Text { characters: RefCell::new(text.chars().collect()), mutable: false }).into();
        LITERALS.with_borrow_mut(|literals| intern(literals, text, make))
    }

    #[inline]
    pub fn cons(mut car: Value, mut cdr: Value) -> Value {
        Value(steel::primitives::lists::cons(&mut car.0, &mut cdr.0).expect("any two values make a pair"))
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Value>, IntoIter: DoubleEndedIterator>) -> Value {
        Value::list_onto(items, Value::NULL)
    }

    pub fn list_onto(
        items: impl IntoIterator<Item = impl Into<Value>, IntoIter: DoubleEndedIterator>,
        tail: Value,
    ) -> Value {
        items.into_iter().rfold(tail, |rest, item| Value::cons(item.into(), rest))
    }

    pub fn vector(items: Vec<Value>) -> Value {
        Object::Vector(Vector { items: RefCell::new(items), mutable: true }).into()
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            SteelVal::Void => View::Null,
            SteelVal::BoolV(truth) => View::Boolean(*truth),
            SteelVal::IntV(integer) => View::Integer(*integer as i64),
            SteelVal::NumV(float) => View::Float(*float),
            SteelVal::CharV(character) => View::Character(*character),
            SteelVal::SymbolV(name) => View::Symbol(name),
            SteelVal::Pair(pair) => View::Pair(Value::wrap_ref(pair.car_ref()), Value::wrap_ref(pair.cdr_ref())),
            _ => self.as_object().map_or(View::Procedure, View::Object),
        }
    }

    /// The value as a `T`, or an error that says what was expected.
    #[inline(always)]
    pub fn get<'a, T: FromValue<'a>>(&'a self) -> Outcome<T> {
        T::from_value(self).ok_or_else(|| Fault::expected(T::EXPECTED, self))
    }

    pub fn is<'a, T: FromValue<'a>>(&'a self) -> bool {
        T::from_value(self).is_some()
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.0, SteelVal::Void)
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        !matches!(self.0, SteelVal::BoolV(false))
    }

    pub fn is_void(&self) -> bool {
        self.as_object().is_some_and(|object| matches!(*object, Object::Void))
    }

    #[inline]
    pub fn as_pair(&self) -> Option<(&Value, &Value)> {
        let SteelVal::Pair(pair) = &self.0 else { return None };
        Some((Value::wrap_ref(pair.car_ref()), Value::wrap_ref(pair.cdr_ref())))
    }

    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        if let SteelVal::IntV(integer) = self.0 { Some(integer as i64) } else { None }
    }

    pub fn as_object(&self) -> Option<Ref<'_, Object>> {
        let SteelVal::Custom(custom) = &self.0 else { return None };
        Ref::filter_map(custom.borrow(), |custom| as_underlying_type(custom.as_ref())).ok()
    }

    /// The value itself, then each `cdr` in turn, up to and including the first that is no pair.
    pub fn tails(&self) -> impl Iterator<Item = &Value> {
        std::iter::successors(Some(self), |tail| Some(tail.as_pair()?.1))
    }

    /// The items of a list, or those before the dot.
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.tails().filter_map(|tail| Some(tail.as_pair()?.0))
    }

    /// The values that this one stands for: itself, unless it came from `values`.
    pub fn results(&self) -> Vec<Value> {
        match self.as_object().as_deref() {
            Some(Object::Values(values)) => values.clone(),
            _ => vec![self.clone()],
        }
    }

    /// What tells a value on the heap from all others.
    pub(super) fn address(&self) -> Option<usize> {
        match &self.0 {
            SteelVal::Pair(pair) => Some(pair.as_ptr() as usize),
            SteelVal::SymbolV(name) => Some(std::ptr::from_ref::<String>(name) as usize),
            SteelVal::Custom(custom) => Some(custom.as_ptr() as usize),
            SteelVal::Closure(closure) => Some(closure.as_ptr() as usize),
            SteelVal::MutFunc(function) => Some(*function as usize),
            _ => None,
        }
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Value {
        Value(SteelVal::Custom(Gc::new_mut(Box::new(object))))
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        match number {
            Number::Small(integer) => integer.into(),
            Number::Float(float) => float.into(),
            large => Object::Number(large).into(),
        }
    }
}
