//! `display`, `write` and `print`.

use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::{Object, Procedure, Value, View};
use crate::host::{Fallible, FromValue, context, limits};
use crate::syntax::{Number, write_character, write_string, write_symbol};

/// The most bytes of a value that an error message shows.
const BRIEF_LENGTH: usize = 240;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Display,
    Write,
    /// As an expression that would make the value.
    Print,
    /// `Print`, under a quote.
    Quoted,
}

/// Printing keeps its own stack, so that no depth of nesting overflows the thread's.
enum Task {
    Show(Value, Style),
    Say(&'static str),
    /// The contents of the container at this address have been shown.
    Leave(Option<usize>),
}

struct Printer<'a, W> {
    out: &'a mut W,
    tasks: Vec<Task>,
    /// The containers that are being shown, to notice one that holds itself.
    open: FxHashSet<Option<usize>>,
}

impl Value {
    pub(in crate::host) fn show(&self, style: Style) -> Fallible<String> {
        let mut text = String::new();
        // Writing to a string fails only when the program is being stopped.
        self.show_on(&mut text, style).or_else(|_| context::poll())?;
        limits::burn_for_items(text.len());
        Ok(text)
    }

    /// The `write` form, cut to fit in a message.
    pub(crate) fn brief(&self) -> String {
        let mut text = Capped(String::new());
        if self.show_on(&mut text, Style::Write).is_err() {
            text.0.push('…');
        }
        text.0
    }

    fn show_on(&self, out: &mut impl Write, style: Style) -> fmt::Result {
        let mut printer = Printer { out, tasks: vec![Task::Show(self.clone(), style)], open: FxHashSet::default() };
        let mut shown = 0_u32;
        while let Some(task) = printer.tasks.pop() {
            match task {
                Task::Show(value, style) => printer.value(&value, style)?,
                Task::Say(text) => printer.out.write_str(text)?,
                Task::Leave(address) => drop(printer.open.remove(&address)),
            }
            shown = shown.wrapping_add(1);
            if shown.is_multiple_of(1 << 16) {
                context::poll().map_err(|_| fmt::Error)?;
            }
        }
        Ok(())
    }

    /// Whether `print` can show it under a quote, which it cannot do with a transparent struct.
    fn is_quotable(&self) -> bool {
        let mut waiting = vec![self.clone()];
        // The bound keeps a value that holds itself from being searched for ever.
        for _ in 0..100_000 {
            let Some(next) = waiting.pop() else { break };
            waiting.extend(next.as_pair().into_iter().flat_map(|(car, cdr)| [cdr.clone(), car.clone()]));
            match next.as_object() {
                Some(Object::Struct(instance)) if instance.kind.transparent => return false,
                Some(Object::Vector(vector)) => waiting.extend(vector.items.borrow().iter().take(64).cloned()),
                _ => {}
            }
        }
        true
    }
}

/// The `write` form.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.show_on(f, Style::Write).or_else(|_| f.write_str("…"))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct Capped(String);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(BRIEF_LENGTH.saturating_sub(self.0.len()));
        self.0.push_str(&text[..room]);
        if room < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl<W: Write> Printer<'_, W> {
    fn value(&mut self, value: &Value, style: Style) -> fmt::Result {
        if style == Style::Print && needs_quote(value) && value.is_quotable() {
            self.tasks.push(Task::Show(value.clone(), Style::Quoted));
            return self.out.write_char('\'');
        }
        match value.view() {
            View::Null => self.out.write_str("()"),
            View::Boolean(truth) => self.out.write_str(if truth { "#t" } else { "#f" }),
            View::Integer(integer) => write!(self.out, "{integer}"),
            View::Float(float) => write!(self.out, "{}", Number::Float(float)),
            View::Character(character) if style == Style::Display => self.out.write_char(character),
            View::Character(character) => write_character(self.out, character),
            View::Symbol(name) if style == Style::Display => self.out.write_str(name),
            View::Symbol(name) => write_symbol(self.out, name),
            View::Pair(car, cdr) => self.pair(value, car, cdr, style),
            View::Procedure => match <&Procedure>::from_value(value).and_then(Procedure::name) {
                Some(name) => write!(self.out, "#<procedure:{name}>"),
                None => self.out.write_str("#<procedure>"),
            },
            View::Object(_) if self.open.contains(&value.address()) => self.out.write_str("#<cycle>"),
            View::Object(object) => self.object(value, object, style),
        }
    }

    fn pair(&mut self, pair: &Value, car: &Value, cdr: &Value, style: Style) -> fmt::Result {
        if let (Style::Quoted, View::Symbol("quote"), Some((quoted, end))) = (style, car.view(), cdr.as_pair())
            && end.is_null()
        {
            self.tasks.push(Task::Show(quoted.clone(), style));
            return self.out.write_char('\'');
        }
        let tail = pair.tails().last().filter(|tail| !tail.is_null());
        self.tasks.push(Task::Say(")"));
        if let Some(tail) = tail {
            self.tasks
                .extend([Task::Show(tail.clone(), style), Task::Say(if style == Style::Print { " " } else { " . " })]);
        }
        self.spaced(pair.items().cloned().collect(), style);
        self.out.write_str(match (style, tail) {
            (Style::Print, None) => "(list ",
            (Style::Print, Some(_)) if cdr.as_pair().is_some() => "(list* ",
            (Style::Print, Some(_)) => "(cons ",
            _ => "(",
        })
    }

    fn spaced(&mut self, items: Vec<Value>, style: Style) {
        for (index, item) in items.into_iter().enumerate().rev() {
            self.tasks.push(Task::Show(item, style));
            self.tasks.extend((index > 0).then_some(Task::Say(" ")));
        }
    }

    fn container(
        &mut self,
        value: &Value,
        [opening, closing]: [&str; 2],
        items: Vec<Value>,
        style: Style,
    ) -> fmt::Result {
        self.open.insert(value.address());
        self.tasks.push(Task::Leave(value.address()));
        self.tasks.extend((!closing.is_empty()).then_some(Task::Say(")")));
        let opening = if items.is_empty() { opening.trim_end() } else { opening };
        self.spaced(items, style);
        self.out.write_str(opening)
    }

    fn object(&mut self, value: &Value, object: &Object, style: Style) -> fmt::Result {
        let opaque = match object {
            Object::Number(number) => return write!(self.out, "{number}"),
            Object::Keyword(name) => return write!(self.out, "#:{name}"),
            Object::Text(text) if style == Style::Display => {
                return text.characters.borrow().iter().try_for_each(|character| self.out.write_char(*character));
            }
            Object::Text(text) => return write_string(self.out, text.characters.borrow().iter().copied()),
            Object::Vector(vector) => {
                let opening = if style == Style::Print { "(vector " } else { "#(" };
                return self.container(value, [opening, ")"], vector.items.borrow().clone(), style);
            }
            Object::Box(content) => return self.container(value, ["#&", ""], vec![content.borrow().clone()], style),
            Object::Table(table) => {
                let entries = table
                    .entries
                    .borrow()
                    .iter()
                    .map(|(key, item)| Value::cons(key.value.clone(), item.clone()))
                    .collect();
                let opening = if table.sameness == super::Sameness::Equal { "#hash(" } else { "#hasheq(" };
                return self.container(value, [opening, ")"], entries, style);
            }
            Object::Struct(instance) if instance.kind.transparent => {
                let opening =
                    format!("{}{} ", if style == Style::Print { "(" } else { "#(struct:" }, instance.kind.name);
                return self.container(value, [&opening, ")"], instance.fields.borrow().clone(), style);
            }
            Object::Values(values) => return self.container(value, ["", ""], values.clone(), style),
            Object::Struct(instance) => &instance.kind.name,
            Object::Procedure(_) => "procedure",
            Object::Void => "void",
            Object::EndOfFile => "eof",
            Object::Undefined => "undefined",
            Object::StructType(_) => "struct-type",
            Object::Sequence(_) => "stream",
            Object::Exception(_) => "exn:fail",
            Object::Input(_) => "input-port",
            Object::Output(_) => "output-port",
            Object::Form(_) => "syntax",
        };
        write!(self.out, "#<{opaque}>")
    }
}

fn needs_quote(value: &Value) -> bool {
    match value.view() {
        View::Null | View::Symbol(_) | View::Pair(..) => true,
        View::Object(object) => {
            matches!(*object, Object::Vector(_) | Object::Box(_) | Object::Table(_) | Object::Keyword(_))
        }
        _ => false,
    }
}
