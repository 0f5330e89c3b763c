//! Functions written in Rust, with their arguments counted and checked from their types.

use std::cell::Cell;

use smallvec::SmallVec;
use steel::rerrs::ErrorKind;
use steel::{SteelErr, SteelVal};

use super::{Exception, Fallible, Value};
use crate::syntax::Arity;

type SteelResult = Result<SteelVal, SteelErr>;

pub struct Native {
    /// Errors use the first.
    pub names: &'static [&'static str],
    pub arity: Arity,
    pub function: fn(&[Value]) -> Fallible,
    /// Whether it may drop what a vector, a box, a struct or a variable held. Compiled code must know.
    pub overwrites: bool,
    /// The same, as Steel calls it.
    pub for_steel: fn(&mut [SteelVal]) -> SteelResult,
}

thread_local! {
    /// The exception that a Steel error in flight stands for. Steel's errors carry only text.
    pub static THROWN: Cell<Option<Exception>> = const { Cell::new(None) };
}

/// A table of natives, each written `"name" | "alias" (parameter: Type, ...) => result;`.
/// The types are [`Parameter`]s. The result is anything that makes a [`Value`], and may use `?`.
/// One that overwrites a value in a vector, a box or a struct must end in `!`: the register machine relies on that.
macro_rules! natives {
    ($($name:literal $(| $alias:literal)* ($($parameter:ident: $kind:ty),*) => $result:expr;)*) => {
        &[$({
            const ARITY: $crate::syntax::Arity = $crate::host::Native::arity(&[$(<$kind as $crate::host::Parameter>::ARITY),*]);
            #[inline(always)]
            #[allow(clippy::unit_arg, clippy::useless_conversion, reason = "a result may have any type")]
            fn body(mut _arguments: &[$crate::host::Value]) -> $crate::host::Fallible {
                $(let $parameter: $kind = $crate::host::Parameter::take(&mut _arguments)?;)*
                Ok(Into::into($result))
            }
            #[inline(always)]
            fn function(arguments: &[$crate::host::Value]) -> $crate::host::Fallible {
                if !ARITY.accepts(arguments.len()) {
                    return Err($crate::host::Exception::arity(ARITY, arguments.len()).by($name));
                }
                body(arguments).map_err(|exception| exception.by($name))
            }
            let overwrites = matches!($name.as_bytes(), [.., b'!']) && !matches!($name.as_bytes(), [b'h', b'a', b's', b'h', ..]);
            let for_steel = |arguments: &mut [_]| $crate::host::Native::call_for_steel(function, arguments);
            $crate::host::Native { names: &[$name $(, $alias)*], arity: ARITY, function, overwrites, for_steel }
        }),*]
    };
}
pub(crate) use natives;

impl Native {
    pub const fn arity(parameters: &[Arity]) -> Arity {
        let [first, others @ ..] = parameters else { return Arity::exactly(0) };
        let others = Native::arity(others);
        let most = if let (Some(one), Some(other)) = (first.most, others.most) { Some(one + other) } else { None };
        Arity { least: first.least + others.least, most }
    }

    #[inline(always)]
    pub fn call_for_steel(function: impl Fn(&[Value]) -> Fallible, arguments: &[SteelVal]) -> SteelResult {
        function(Value::all_in_steel(arguments)).map(Value::into_steel).map_err(throw)
    }
}

#[cold]
fn throw(exception: Exception) -> SteelErr {
    THROWN.set(Some(exception));
    SteelErr::new(ErrorKind::ContractViolation, String::new())
}

/// A type that one argument can have.
pub trait FromValue<'a>: Sized {
    /// As in "expected a pair".
    const EXPECTED: &'static str;

    fn from_value(value: &'a Value) -> Option<Self>;
}

/// A type that takes some of a call's arguments: a [`FromValue`] takes one, an `Option` at most one,
/// and a slice or a [`Rest`] all that remain.
pub trait Parameter<'a>: Sized {
    const ARITY: Arity;

    fn take(arguments: &mut &'a [Value]) -> Fallible<Self>;
}

pub struct Rest<T>(pub SmallVec<[T; 3]>);

impl<'a, T: FromValue<'a>> Parameter<'a> for T {
    const ARITY: Arity = Arity::exactly(1);

    #[inline(always)]
    fn take(arguments: &mut &'a [Value]) -> Fallible<T> {
        arguments.split_off_first().ok_or_else(|| Exception::arity(Self::ARITY, 0))?.get()
    }
}

impl<'a, T: FromValue<'a>> Parameter<'a> for Option<T> {
    const ARITY: Arity = Arity { least: 0, most: Some(1) };

    fn take(arguments: &mut &'a [Value]) -> Fallible<Self> {
        arguments.split_off_first().map(Value::get).transpose()
    }
}

impl<'a> Parameter<'a> for &'a [Value] {
    const ARITY: Arity = Arity::at_least(0);

    #[inline(always)]
    fn take(arguments: &mut &'a [Value]) -> Fallible<Self> {
        Ok(std::mem::take(arguments))
    }
}

impl<'a, T: FromValue<'a>> Parameter<'a> for Rest<T> {
    const ARITY: Arity = Arity::at_least(0);

    #[inline(always)]
    fn take(arguments: &mut &'a [Value]) -> Fallible<Self> {
        let mut rest = SmallVec::new();
        for argument in std::mem::take(arguments) {
            rest.push(argument.get()?);
        }
        Ok(Rest(rest))
    }
}
