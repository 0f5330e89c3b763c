//! Scheme values, as they are laid out in Steel's.
//!
//! Lists are chains of Steel's two-cell pairs, never its own lists, whose `eq?` and `equal?` differ from Racket's.
//! Steel makes a pair only in front of something that is no list, so its void stands for the empty list.
//! Whatever Steel lacks, or treats in its own way, is an [`Object`].

mod convert;
mod cycles;
mod data;
mod equality;
mod exception;
mod free;
mod native;
mod object;
mod order;
mod persistent;
mod print;
mod procedure;
mod raw;
pub mod safepoint;
mod table;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use steel::SteelVal;
use steel::gc::Gc;
use steel::rvals::as_underlying_type;

pub use convert::{List, Pair, Symbol};
pub use cycles::{Holder, Tracer};
pub use equality::{Equivalence, Key};
pub use exception::{Exception, ExceptionKind, Fallible, MaybeSite, SourceSite};
pub use free::{Heap, collect_garbage};
pub(crate) use native::natives;
pub use native::{FromValue, Native, Parameter, Rest, THROWN};
pub use object::{Object, Sequence, Slice, Struct, StructType, Text, Vector};
pub use print::{Spelling, Style};
pub use procedure::{Calls, Closure, Code, Primitive, PrimitiveFunction, Procedure};
pub use raw::{Slot, Value, check_layout};
pub use table::Table;

use crate::syntax::Number;
use free::HeapObject;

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
    Object(&'a Object),
}

// Values pass between the interpreters of a thread, so these must be the same in all of them.
thread_local! {
    static VOID: Value = Object::Void.into();
    static END_OF_FILE: Value = Object::EndOfFile.into();
    static SYMBOLS: RefCell<InternTable> = RefCell::default();
    static LITERALS: RefCell<InternTable> = RefCell::default();
    static NUMERALS: RefCell<InternTable> = RefCell::default();
}

#[derive(Default)]
struct InternTable(FxHashMap<Box<str>, Value>);

impl InternTable {
    fn get(&mut self, text: &str, make: impl FnOnce() -> Value) -> Value {
        if let Some(value) = self.0.get(text) {
            return value.clone();
        }
        // Before the table grows, it forgets the values that nothing else holds.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, value| match value.as_steel() {
                SteelVal::SymbolV(name) => Rc::strong_count(name) > 1,
                other => matches!(other, SteelVal::Custom(custom) if Gc::strong_count(custom) > 1),
            });
            self.0.reserve(self.0.len());
        }
        self.0.entry(text.into()).or_insert_with(make).clone()
    }
}

impl Value {
    /// What a form gives when it has no result, as `(void)` does.
    pub fn void() -> Value {
        VOID.with(Value::clone)
    }

    /// What stands for an argument that was freed to make room. It is no character that a program would have.
    pub(crate) fn gone() -> Value {
        char::MAX.into()
    }

    pub(crate) fn end_of_file() -> Value {
        END_OF_FILE.with(Value::clone)
    }

    /// The symbol of this name.
    pub fn symbol(name: &str) -> Value {
        SYMBOLS.with_borrow_mut(|symbols| symbols.get(name, || Value::uninterned_symbol(name)))
    }

    pub(super) fn uninterned_symbol(name: &str) -> Value {
        Value::from_steel(SteelVal::SymbolV(name.into()))
    }

    /// An immutable string that is `eq?` to every literal of the same text, as in Racket.
    pub fn string(text: &str) -> Value {
        let make = || Object::Text(Text { characters: RefCell::new(text.chars().collect()), mutable: false }).into();
        LITERALS.with_borrow_mut(|literals| literals.get(text, make))
    }

    /// A number that is `eq?` to every literal of the same value, as in Racket.
    fn numeral(number: &Number) -> Value {
        if let Number::Small(integer) = number {
            return (*integer).into();
        }
        NUMERALS.with_borrow_mut(|numerals| numerals.get(&number.to_string(), || number.clone().into()))
    }

    /// A list of these items.
    pub fn list(items: impl IntoIterator<Item = impl Into<Value>, IntoIter: DoubleEndedIterator>) -> Value {
        Value::list_onto(items.into_iter(), Value::NULL)
    }

    pub(super) fn list_onto(items: impl DoubleEndedIterator<Item = impl Into<Value>>, tail: Value) -> Value {
        items.rfold(tail, |rest, item| Value::cons(item.into(), rest))
    }

    /// A mutable vector.
    pub fn vector(items: Vec<Value>) -> Value {
        Object::Vector(Vector { items: RefCell::new(items), mutable: true }).into()
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        match self.as_steel() {
            SteelVal::Void => View::Null,
            SteelVal::BoolV(truth) => View::Boolean(*truth),
            SteelVal::IntV(integer) => View::Integer(*integer as i64),
            SteelVal::CharV(character) => View::Character(*character),
            SteelVal::SymbolV(name) => View::Symbol(name),
            SteelVal::Pair(pair) => View::Pair(Value::in_steel(pair.car_ref()), Value::in_steel(pair.cdr_ref())),
            _ => match self.as_object() {
                Some(Object::Number(Number::Small(integer))) => View::Integer(*integer),
                Some(Object::Number(Number::Float(float))) => View::Float(*float),
                Some(Object::Procedure(_)) | None => View::Procedure,
                Some(object) => View::Object(object),
            },
        }
    }

    /// The value as a `T`, or an error that says what was expected.
    #[inline(always)]
    pub(crate) fn get<'a, T: FromValue<'a>>(&'a self) -> Fallible<T> {
        T::from_value(self).ok_or_else(|| Exception::expected(T::EXPECTED, self))
    }

    pub(crate) fn is<'a, T: FromValue<'a>>(&'a self) -> bool {
        T::from_value(self).is_some()
    }

    /// Whether it is the empty list.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.as_steel(), SteelVal::Void)
    }

    #[inline(always)]
    pub(crate) fn is_pair_or_null(&self) -> bool {
        matches!(self.as_steel(), SteelVal::Pair(_) | SteelVal::Void)
    }

    /// Whether it is anything but `#f`.
    #[inline]
    pub fn is_true(&self) -> bool {
        !matches!(self.as_steel(), SteelVal::BoolV(false))
    }

    /// Whether it is [`Value::void`].
    pub fn is_void(&self) -> bool {
        matches!(self.as_object(), Some(Object::Void))
    }

    /// The `car` and the `cdr` of a pair.
    #[inline]
    pub fn as_pair(&self) -> Option<(&Value, &Value)> {
        let SteelVal::Pair(pair) = self.as_steel() else { return None };
        Some((Value::in_steel(pair.car_ref()), Value::in_steel(pair.cdr_ref())))
    }

    /// An exact integer, if it fits.
    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        match *self.as_steel() {
            SteelVal::IntV(integer) => Some(integer as i64),
            // Steel's integers are one word wide.
            _ if isize::BITS == i64::BITS => None,
            _ if let View::Integer(integer) = self.view() => Some(integer),
            _ => None,
        }
    }

    /// An integer that Steel holds as it is.
    #[inline(always)]
    pub(super) fn as_word(&self) -> Option<isize> {
        if let SteelVal::IntV(integer) = *self.as_steel() { Some(integer) } else { None }
    }

    /// Takes the steps that a name like `cadr` spells.
    #[inline(always)]
    pub(super) fn along_path(&self, name: &str) -> Option<&Value> {
        let mut letters = name.as_bytes()[1..name.len() - 1].iter().rev();
        letters.try_fold(self, |at, letter| at.as_pair().map(|(car, cdr)| if *letter == b'a' { car } else { cdr }))
    }

    /// Any number, rounded if need be.
    pub fn as_float(&self) -> Option<f64> {
        FromValue::from_value(self)
    }

    /// A symbol's name.
    pub fn as_symbol(&self) -> Option<&str> {
        Symbol::from_value(self).map(|symbol| symbol.0)
    }

    /// A copy of a string's text.
    pub fn as_string(&self) -> Option<String> {
        FromValue::from_value(self)
    }

    /// Asking Steel would cost two calls through a pointer.
    #[inline(always)]
    pub(crate) fn as_object(&self) -> Option<&Object> {
        let SteelVal::Custom(custom) = self.as_steel() else { return None };
        // SAFETY: the only custom type in a `Value` is `HeapObject`. Steel borrows one mutably only to free it.
        unsafe {
            let contents = &**custom.as_ref().as_ptr();
            debug_assert!(as_underlying_type::<HeapObject>(contents).is_some());
            Some(&(*std::ptr::from_ref(contents).cast::<HeapObject>()).0)
        }
    }

    #[inline(always)]
    pub(super) fn as_closure(&self) -> Option<&Closure> {
        if let Object::Procedure(Procedure::Closure(closure)) = self.as_object()? { Some(closure) } else { None }
    }

    /// The value itself, then each `cdr` in turn, up to and including the first that is no pair.
    pub(crate) fn tails(&self) -> impl Iterator<Item = &Value> {
        std::iter::successors(Some(self), |tail| Some(tail.as_pair()?.1))
    }

    /// The items of a list, or those before the dot.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        let mut rest = self;
        std::iter::from_fn(move || rest.as_pair().inspect(|(_, cdr)| rest = cdr).map(|(car, _)| car))
    }

    #[inline(always)]
    pub(super) fn is_list(&self) -> bool {
        self.proper_length().is_some()
    }

    /// The values that this one stands for: itself, unless it came from `values`.
    pub(crate) fn results(&self) -> Vec<Value> {
        match self.as_object() {
            Some(Object::Values(values)) => values.clone(),
            _ => vec![self.clone()],
        }
    }

    /// What tells a value on the heap from all others.
    pub(super) fn address(&self) -> Option<usize> {
        match self.as_steel() {
            SteelVal::Pair(pair) => Some(pair.as_ptr() as usize),
            SteelVal::SymbolV(name) => Some(std::ptr::from_ref::<String>(name) as usize),
            SteelVal::Custom(custom) => Some(custom.as_ptr() as usize),
            _ => None,
        }
    }
}
