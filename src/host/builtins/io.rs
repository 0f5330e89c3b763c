//! Input, output and the clock.

use std::cell::{Ref, RefCell};
use std::io;
use std::time::{Duration, Instant, SystemTime};

use super::format::format;
use crate::host::ports::{Incoming, Input, InputPort, OutputPort};
use crate::host::value::Style;
use crate::host::{Fault, Native, Object, Outcome, Value, natives, runtime};

pub const NATIVES: &[Native] = natives! {
    "display"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Display)?, port)?;
    "write"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Write)?, port)?;
    "print"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Print)?, port)?;
    "displayln" | "pretty-display"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Display)? + "\n"), port)?;
    "writeln" | "pretty-write"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Write)? + "\n"), port)?;
    "println" | "pretty-print"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Print)? + "\n"), port)?;
    "newline"(port: Option<&Value>) => put("\n", port)?;
    "write-char"(character: char, port: Option<&Value>) => put(&character.to_string(), port)?;
    "write-string"(text: String, port: Option<&Value>) => put(&text, port).map(|()| text.chars().count())?;
    "format"(pattern: String, values: &[Value]) => format(&pattern, values)?;
    "printf"(pattern: String, values: &[Value]) => put(&format(&pattern, values)?, None)?;
    "fprintf"(port: &Value, pattern: String, values: &[Value]) => put(&format(&pattern, values)?, Some(port))?;
    "eprintf"(pattern: String, values: &[Value]) => runtime::current().write(&OutputPort::Error, &format(&pattern, values)?)?;
    "flush-output"(_port: Option<Ref<OutputPort>>) => runtime::current().console.borrow_mut().flush()?;

    "read"(port: Option<&Value>) => match get(port, |input| input.datum())? {
        Ok(datum) => or_end(datum.as_ref()),
        Err(problem) => return Err(Fault::refusal(problem.message)),
    };
    "read-line"(port: Option<&Value>, _mode: Option<&Value>) => or_end(get(port, |input| input.line())?);
    "read-char"(port: Option<&Value>) => or_end(get(port, |input| input.character())?);
    "peek-char"(port: Option<&Value>) => or_end(get(port, |input| input.peek())?);
    "eof-object"() => Value::end_of_file();
    "eof-object?"(value: &Value) => value.is_eqv(&Value::end_of_file());

    "current-output-port"(new: Option<&Value>) => parameter::<Ref<OutputPort>>(&runtime::current().current_output, new)?;
    "current-input-port"(new: Option<&Value>) => parameter::<Ref<InputPort>>(&runtime::current().current_input, new)?;
    "current-error-port"() => Object::Output(OutputPort::Error);
    "input-port?"(value: &Value) => value.is::<Ref<InputPort>>();
    "output-port?"(value: &Value) => value.is::<Ref<OutputPort>>();
    "open-input-string"(text: String) => Object::Input(InputPort::Text(RefCell::new(Input::new(text))));
    "open-output-string"() => Object::Output(OutputPort::Text(RefCell::default()));
    "get-output-string"(port: &Value) => match &*port.get::<Ref<OutputPort>>()? {
        OutputPort::Text(text) => text.borrow().clone(),
        _ => return Err(Fault::expected("a port from open-output-string", port)),
    };

    "current-seconds"() => since_epoch().as_secs() as i64;
    "current-milliseconds"() => since_epoch().as_millis() as i64;
    "current-inexact-milliseconds"() => since_epoch().as_secs_f64() * 1000.0;
    "sleep"(seconds: Option<f64>) => sleep(seconds.unwrap_or(0.0))?;
};

fn put(text: &str, port: Option<&Value>) -> Outcome<()> {
    let runtime = runtime::current();
    let port = port.cloned().unwrap_or_else(|| runtime.current_output.borrow().clone());
    runtime.write(&*port.get::<Ref<OutputPort>>()?, text)
}

fn get<T>(port: Option<&Value>, read: impl FnOnce(&mut Incoming) -> io::Result<T>) -> Outcome<T> {
    let runtime = runtime::current();
    let port = port.cloned().unwrap_or_else(|| runtime.current_input.borrow().clone());
    runtime.read(&*port.get::<Ref<InputPort>>()?, read)
}

fn or_end(item: Option<impl Into<Value>>) -> Value {
    item.map_or_else(Value::end_of_file, Into::into)
}

/// Gives the current value, or sets it to a new one of type `T`.
fn parameter<'a, T: crate::host::FromValue<'a>>(current: &RefCell<Value>, new: Option<&'a Value>) -> Outcome {
    let Some(new) = new else { return Ok(current.borrow().clone()) };
    new.get::<T>()?;
    current.replace(new.clone());
    Ok(Value::void())
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn sleep(seconds: f64) -> Outcome<()> {
    let wanted =
        Duration::try_from_secs_f64(seconds).map_err(|_| Fault::expected("seconds, 0 or more", &seconds.into()))?;
    runtime::current().console.borrow_mut().flush()?;
    let start = Instant::now();
    while let Some(left) = wanted.checked_sub(start.elapsed()) {
        std::thread::sleep(left.min(Duration::from_millis(10)));
        runtime::poll()?;
    }
    Ok(())
}
