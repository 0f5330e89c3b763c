//! Raising and catching. A caught error is an [`Object::Exception`], which keeps its place in case it is raised again.

use std::cell::Ref;

use steel::SteelErr;
use steel::rvals::FromSteelVal;

use super::format::format;
use crate::host::error::Cause;
use crate::host::value::{Style, Symbol};
use crate::host::{ErrorKind, Fault, FromValue, Native, Object, Outcome, Value, natives, runtime};

pub const NATIVES: &[Native] = natives! {
    "error" | "raise-user-error"(first: &Value, others: &[Value]) => fail(Fault::plain(message(first, others)?))?;
    "raise"(value: &Value) => fail(match Ref::<Fault>::from_value(value) {
        Some(caught) => caught.clone(),
        None => Fault::new(ErrorKind::Raised, Cause::Thrown(value.clone()), format!("uncaught exception: {}", value.brief())),
    })?;
    "raise-argument-error"(name: Symbol, expected: String, given: &Value) => fail(Fault::expected(&expected, given).by(name.0))?;
    "exit"(status: Option<&Value>) => {
        let status = status.and_then(Value::as_integer).and_then(|it| u8::try_from(it).ok()).unwrap_or(0);
        fail(Fault::new(ErrorKind::Exit(status), Cause::Plain, "the program called exit"))?
    };
    "%refuse"(message: String) => fail(Fault::plain(message))?;
    "%caught"(error: &Value) => caught(error)?;
    "%raised-value"(exception: &Value) => match &exception.get::<Ref<Fault>>()?.0.cause {
        Cause::Thrown(value) => value.clone(),
        _ => exception.clone(),
    };
    "exn?" | "exn:fail?"(value: &Value) => value.is::<Ref<Fault>>();
    "exn:fail:contract?"(value: &Value) => has_cause(value, |cause| matches!(cause, Cause::Contract | Cause::DivisionByZero));
    "exn:fail:contract:divide-by-zero?"(value: &Value) => has_cause(value, |cause| matches!(cause, Cause::DivisionByZero));
    "exn-message"(exception: Ref<Fault>) => exception.0.error.diagnostic.message.clone();
};

fn fail(fault: Fault) -> Outcome {
    Err(fault)
}

fn has_cause(value: &Value, test: impl Fn(&Cause) -> bool) -> bool {
    Ref::<Fault>::from_value(value).is_some_and(|fault| test(&fault.0.cause))
}

/// From `(error 'name)`, `(error 'name "format" value ...)` or `(error "message" value ...)`.
fn message(first: &Value, others: &[Value]) -> Outcome<String> {
    match (Symbol::from_value(first), others) {
        (Some(Symbol(name)), []) => Ok(format!("error: {name}")),
        (Some(Symbol(name)), [pattern, values @ ..]) => {
            Ok(format!("{name}: {}", format(&pattern.get::<String>()?, values)?))
        }
        (None, _) => {
            others.iter().try_fold(first.get()?, |text: String, value| Ok(text + " " + &value.show(Style::Print)?))
        }
    }
}

/// The exception for what Steel gave a handler. What a program may not catch goes on its way.
fn caught(error: &Value) -> Outcome<Object> {
    let error = SteelErr::from_steelval(&error.0).map_err(|_| Fault::expected("an error", error))?;
    let fault = runtime::current().explain(&error, &|_| None);
    if fault.0.error.kind == ErrorKind::Raised { Ok(Object::Exception(fault)) } else { Err(fault) }
}
