//! Input, output and the clock.

use std::cell::RefCell;
use std::io;
use std::time::Duration;

use web_time::{Instant, SystemTime};

use super::common::between;
use super::format::{format, format_in};
use crate::host::ports::{Incoming, Input, InputPort, OutputPort};
use crate::host::value::{Spelling, Style, Text, safepoint};
use crate::host::{Exception, Fallible, Native, Object, Value, clock, context, natives, with_console};

pub const NATIVES: &[Native] = natives! {
    "display"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Display)?, port)?;
    "write"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Write)?, port)?;
    "print"(value: &Value, port: Option<&Value>) => put(&value.show(Style::Print)?, port)?;
    "displayln" | "pretty-display"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Display)? + "\n"), port)?;
    "writeln" | "pretty-write"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Write)? + "\n"), port)?;
    "println" | "pretty-print"(value: &Value, port: Option<&Value>) => put(&(value.show(Style::Print)? + "\n"), port)?;
    "newline"(port: Option<&Value>) => put("\n", port)?;
    "write-char"(character: char, port: Option<&Value>) => put(&character.to_string(), port)?;
    "write-string"(text: &Text, port: Option<&Value>, start: Option<usize>, end: Option<usize>) => {
        let part = between(&text.characters.borrow(), start, end)?.to_vec();
        put(&String::from_iter(&part), port).map(|()| part.len())?
    };
    "format"(pattern: String, values: &[Value]) => format(&pattern, values)?;
    "%teaching-format"(pattern: String, values: &Value) => {
        let values: Vec<_> = values.items().cloned().collect();
        format_in(Spelling::Teaching, &pattern, &values).map_err(|exception| exception.by("format"))?
    };
    "printf"(pattern: String, values: &[Value]) => put(&format(&pattern, values)?, None)?;
    "fprintf"(port: &Value, pattern: String, values: &[Value]) => put(&format(&pattern, values)?, Some(port))?;
    "eprintf"(pattern: String, values: &[Value]) => context::current().write(&OutputPort::Error, &format(&pattern, values)?)?;
    "flush-output"(_port: Option<&OutputPort>) => with_console(|console| console.flush())?;

    "%read"(port: &InputPort) => match get(port, |input| Ok(input.datum()?.0))? {
        Some(Ok(Some(ref datum))) if let Some(refusal) = datum.find_refusal() => {
            return Err(unreadable(refusal.children()[1].as_string().unwrap_or_default()));
        }
        Some(Ok(datum)) => or_end(datum.as_ref()),
        Some(Err(problem)) => return Err(unreadable(&problem.message)),
        None => Value::void(),
    };
    "%read-line"(port: &InputPort, mode: &Value) => match line_ends(mode).map_err(|exception| exception.by("read-line"))? {
        ["\n"] => get(port, |input| input.line())?,
        ends => get(port, |input| line_until(ends, input))?,
    }.map_or_else(Value::void, or_end);
    "%read-char"(port: &InputPort) => get(port, |input| input.character())?.map_or_else(Value::void, or_end);
    "%peek-char"(port: &InputPort) => get(port, |input| input.peek())?.map_or_else(Value::void, or_end);
    "eof-object"() => Value::end_of_file();
    "eof-object?"(value: &Value) => value.is_eqv(&Value::end_of_file());

    "current-output-port"(new: Option<&Value>) => parameter::<&OutputPort>(&context::current().current_output, new)?;
    "current-input-port"(new: Option<&Value>) => parameter::<&InputPort>(&context::current().current_input, new)?;
    "current-error-port"() => Object::Output(OutputPort::Error);
    "input-port?"(value: &Value) => value.is::<&InputPort>();
    "output-port?"(value: &Value) => value.is::<&OutputPort>();
    "open-input-string"(text: String, _name: Option<&Value>) => {
        Object::Input(Box::new(InputPort::Text(RefCell::new(Input::new(text)))))
    };
    "open-output-string"(_name: Option<&Value>) => Object::Output(OutputPort::Text(RefCell::default()));
    "get-output-string"(port: &Value) => match port.get::<&OutputPort>()? {
        OutputPort::Text(text) => text.borrow().clone(),
        _ => return Err(Exception::expected("a port from open-output-string", port)),
    };

    "current-seconds"() => since_epoch().as_secs() as i64;
    "current-milliseconds"() => since_epoch().as_millis() as i64;
    "current-inexact-milliseconds"() => since_epoch().as_secs_f64() * 1000.0;
    "current-process-milliseconds"(_scope: Option<&Value>) => clock::cpu_time().as_millis() as i64;
    "sleep"(seconds: Option<f64>) => sleep(seconds.unwrap_or(0.0))?;
};

fn put(text: &str, port: Option<&Value>) -> Fallible<()> {
    let context = context::current();
    let port = port.cloned().unwrap_or_else(|| context.current_output.borrow().clone());
    context.write(port.get::<&OutputPort>()?, text)
}

/// `None` if the console has no line yet, and cannot wait for one.
fn get<T>(port: &InputPort, read: impl FnOnce(&mut Incoming) -> io::Result<T>) -> Fallible<Option<T>> {
    context::current().read(port, |input| match read(input) {
        Err(error) if input.can_pause() && error.kind() == io::ErrorKind::WouldBlock => Ok(None),
        outcome => outcome.map(Some),
    })
}

fn unreadable(reason: &str) -> Exception {
    Exception::plain(format!("read: {reason}"))
}

/// What ends a line in one of `read-line`'s modes, longest first.
fn line_ends(mode: &Value) -> Fallible<&'static [&'static str]> {
    match mode.as_symbol() {
        Some("linefeed") => Ok(&["\n"]),
        Some("return") => Ok(&["\r"]),
        Some("return-linefeed") => Ok(&["\r\n"]),
        Some("any") => Ok(&["\r\n", "\r", "\n"]),
        Some("any-one") => Ok(&["\r", "\n"]),
        _ => Err(Exception::expected("'linefeed, 'return, 'return-linefeed, 'any or 'any-one", mode)),
    }
}

fn line_until(ends: &[&str], input: &mut Incoming) -> io::Result<Option<String>> {
    let mut line = String::new();
    while let Some(character) = input.character()? {
        line.push(character);
        if character == '\r' && ends[0] == "\r\n" && input.peek()? == Some('\n') {
            continue;
        }
        if let Some(content) = ends.iter().find_map(|end| line.strip_suffix(end)) {
            return Ok(Some(content.into()));
        }
    }
    Ok((!line.is_empty()).then_some(line))
}

fn or_end(item: Option<impl Into<Value>>) -> Value {
    item.map_or_else(Value::end_of_file, Into::into)
}

/// Gives the current value, or sets it to a new one of type `T`.
fn parameter<'a, T: crate::host::FromValue<'a>>(current: &RefCell<Value>, new: Option<&'a Value>) -> Fallible {
    let Some(new) = new else { return Ok(current.borrow().clone()) };
    new.get::<T>()?;
    current.replace(new.clone());
    Ok(Value::void())
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn sleep(seconds: f64) -> Fallible<()> {
    let wanted =
        Duration::try_from_secs_f64(seconds).map_err(|_| Exception::expected("seconds, 0 or more", &seconds.into()))?;
    if context::current().limits.goes_by_work.get() {
        return Ok(());
    }
    with_console(|console| console.flush())?;
    let start = Instant::now();
    while let Some(left) = wanted.checked_sub(start.elapsed()) {
        // A browser has no way to block, so there this spins.
        if cfg!(not(target_family = "wasm")) {
            std::thread::sleep(left.min(Duration::from_millis(10)));
        }
        safepoint::poll()?;
    }
    Ok(())
}
