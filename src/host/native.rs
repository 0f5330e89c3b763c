//! Functions written in Rust, with their arguments counted and checked from their types.

use bytemuck::TransparentWrapper;
use steel::{SteelErr, SteelVal};

use super::{Exception, Fallible, Value, context};
use crate::syntax::Arity;

pub struct Native {
    /// Errors use the first.
    pub names: &'static [&'static str],
    pub arity: Arity,
    pub function: fn(&mut [SteelVal]) -> Result<SteelVal, SteelErr>,
}

/// A table of natives, each written `"name" | "alias" (parameter: Type, ...) => result;`.
/// The types are [`Parameter`]s. The result is anything that makes a [`Value`], and may use `?`.
macro_rules! natives {
    ($($name:literal $(| $alias:literal)* ($($parameter:ident: $kind:ty),*) => $result:expr;)*) => {
        &[$({
            const ARITY: $crate::syntax::Arity = $crate::host::Native::arity(&[$(<$kind as $crate::host::Parameter>::ARITY),*]);
            $crate::host::Native {
                names: &[$name $(, $alias)*],
                arity: ARITY,
                function: |raw| $crate::host::Native::invoke($name, ARITY, raw, |_arguments| {
                    $(let $parameter: $kind = $crate::host::Parameter::take(_arguments)?;)*
                    $crate::host::Native::finish($result)
                }),
            }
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
    pub fn invoke(
        name: &str,
        arity: Arity,
        arguments: &[SteelVal],
        body: impl FnOnce(&mut &[Value]) -> Fallible,
    ) -> Result<SteelVal, SteelErr> {
        let count = arguments.len();
        let outcome = if arity.accepts(count) {
            body(&mut Value::wrap_slice(arguments))
        } else {
            Err(Exception::arity(arity, count))
        };
        outcome.map(Value::peel).map_err(|exception| context::throw(exception.by(name)))
    }

    #[inline(always)]
    pub fn finish(result: impl Into<Value>) -> Fallible {
        Ok(result.into())
    }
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

pub struct Rest<T>(pub Vec<T>);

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

    fn take(arguments: &mut &'a [Value]) -> Fallible<Self> {
        std::mem::take(arguments).iter().map(Value::get).collect::<Fallible<_>>().map(Rest)
    }
}
