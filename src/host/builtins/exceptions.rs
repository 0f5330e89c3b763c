//! Raising and catching. A caught error is an [`crate::host::Object::Exception`], which keeps its place in case it is raised again.

use super::format::format;
use crate::host::error::ExceptionKind;
use crate::host::value::{Style, Symbol};
use crate::host::{ErrorKind, Exception, Fallible, FromValue, Native, Object, Value, natives};

pub const NATIVES: &[Native] = natives! {
    "error" | "raise-user-error"(first: &Value, others: &[Value]) => fail(Exception::plain(message(first, others)?))?;
    "raise"(value: &Value, _barrier: Option<&Value>) => fail(match <&Exception>::from_value(value) {
        Some(caught) => caught.clone(),
        None => Exception::new(ErrorKind::Raised, ExceptionKind::Thrown(value.clone()), format!("uncaught exception: {}", value.brief())),
    })?;
    "raise-argument-error"(name: Symbol, expected: String, first: &Value, arguments: &[Value]) => {
        let given = if arguments.is_empty() { first } else { arguments.get(first.get::<usize>()?).unwrap_or(first) };
        fail(Exception::expected(&expected, given).by(name.0))?
    };
    "%contract-error"(name: Symbol, pattern: String, values: &[Value]) => fail(Exception::refusal(format(&pattern, values)?).by(name.0))?;
    "exn:fail" | "make-exn:fail"(message: String, _marks: &Value) => Object::Exception(Exception::plain(message));
    "exn:fail:contract" | "make-exn:fail:contract"(message: String, _marks: &Value) => {
        Object::Exception(Exception::new(ErrorKind::Raised, ExceptionKind::Contract, message))
    };
    "current-continuation-marks"() => ();
    "exit"(status: Option<&Value>) => {
        let status = status.and_then(Value::as_integer).and_then(|code| u8::try_from(code).ok()).unwrap_or(0);
        fail(Exception::new(ErrorKind::Exit(status), ExceptionKind::Plain, "the program called exit"))?
    };
    "%refuse"(message: String) => fail(Exception::plain(message))?;
    "%raised-value"(exception: &Value) => match &exception.get::<&Exception>()?.0.kind {
        ExceptionKind::Thrown(value) => value.clone(),
        _ => exception.clone(),
    };
    "exn?" | "exn:fail?"(value: &Value) => value.is::<&Exception>();
    "exn:fail:contract?"(value: &Value) => has_kind(value, |kind| matches!(kind, ExceptionKind::Contract | ExceptionKind::DivisionByZero));
    "exn:fail:contract:divide-by-zero?"(value: &Value) => has_kind(value, |kind| matches!(kind, ExceptionKind::DivisionByZero));
    "exn-message"(exception: &Exception) => exception.0.error.diagnostic.message.clone();
};

fn fail(exception: Exception) -> Fallible {
    Err(exception)
}

fn has_kind(value: &Value, test: impl Fn(&ExceptionKind) -> bool) -> bool {
    <&Exception>::from_value(value).is_some_and(|exception| test(&exception.0.kind))
}

/// From `(error 'name)`, `(error 'name "format" value ...)` or `(error "message" value ...)`.
fn message(first: &Value, others: &[Value]) -> Fallible<String> {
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
