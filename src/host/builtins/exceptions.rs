//! Raising and catching. A caught error is an [`Object::Exception`], which keeps its place in case it is raised again.

use super::format::format;
use crate::host::value::ExceptionKind::{self, Contract, DivisionByZero, Thrown};
use crate::host::value::{Style, Symbol};
use crate::host::{ErrorKind, Exception, Fallible, FromValue, Native, Object, Value, natives};
use crate::syntax::Diagnostic;

pub const NATIVES: &[Native] = natives! {
    "error" | "raise-user-error"(first: &Value, others: &[Value]) => fail(Exception::plain(message(first, others)?))?;
    "raise"(value: &Value, _barrier: Option<&Value>) => fail(match <&Exception>::from_value(value) {
        Some(caught) => caught.clone(),
        None => {
            let message = format!("uncaught exception: {}", value.brief());
            Exception::new(Thrown(value.clone()), Diagnostic::new(message))
        }
    })?;
    "raise-argument-error"(name: Symbol, expected: String, first: &Value, arguments: &[Value]) => {
        let given = if arguments.is_empty() { first } else { arguments.get(first.get::<usize>()?).unwrap_or(first) };
        fail(Exception::expected(&expected, given).by(name.0))?
    };
    "%contract-error"(name: Symbol, pattern: String, values: &[Value]) => {
        fail(Exception::refusal(format(&pattern, values)?).by(name.0))?
    };
    "exn:fail" | "make-exn:fail"(message: String, _marks: &Value) => Object::Exception(Exception::plain(message));
    "exn:fail:contract" | "make-exn:fail:contract"(message: String, _marks: &Value) => {
        Object::Exception(Exception::new(Contract, Diagnostic::new(message)))
    };
    "current-continuation-marks"() => ();
    "exit"(status: Option<&Value>) => {
        let status = status.and_then(Value::as_integer).and_then(|code| u8::try_from(code).ok()).unwrap_or(0);
        fail(ErrorKind::Exit(status).into())?
    };
    "%refuse"(message: String) => fail(Diagnostic::new(message).unsupported().into())?;
    "%failure"(outcome: &Value) => match outcome.as_pair() {
        Some((mark, exception)) if matches!(mark.as_object(), Some(Object::Undefined)) => Some(exception),
        _ => None,
    };
    "%raised-value"(exception: &Value) => exception.get::<&Exception>()?.thrown().unwrap_or(exception);
    "exn?" | "exn:fail?"(value: &Value) => value.is::<&Exception>();
    "exn:fail:contract?"(value: &Value) => matches!(kind_of(value), Some(Contract | DivisionByZero));
    "exn:fail:contract:divide-by-zero?"(value: &Value) => matches!(kind_of(value), Some(DivisionByZero));
    "exn-message"(exception: &Exception) => exception.0.error.diagnostic.message.clone();
};

fn fail(exception: Exception) -> Fallible {
    Err(exception)
}

fn kind_of(value: &Value) -> Option<&ExceptionKind> {
    Some(&<&Exception>::from_value(value)?.0.kind)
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
