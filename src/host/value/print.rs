//! `display`, `write` and `print`.

use std::fmt::{self, Write};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;
use rustc_hash::FxHashSet;

use super::{Equivalence, Fallible, FromValue, Object, Procedure, Struct, Table, Value, View, safepoint};
use crate::host::limits;
use crate::syntax::{Language, Number, write_character, write_string, write_symbol};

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

/// Whose way of printing it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Racket,
    /// That of the teaching languages: `#true`, and for `print`, `(list 1 (make-posn 2 3))`.
    Teaching,
    /// That of Beginning Student, which prints `(cons 1 '())` for a list.
    Beginning,
}

/// Printing keeps its own stack, so that no depth of nesting overflows the thread's.
enum Task {
    Show(Value, Style),
    Text(&'static str),
    /// The contents of the container at this address have been shown.
    Leave(Option<usize>),
}

struct Printer<'a, W> {
    out: &'a mut W,
    spelling: Spelling,
    most_items: usize,
    tasks: Vec<Task>,
    /// The containers that are being shown, to notice one that holds itself.
    open: FxHashSet<Option<usize>>,
}

impl Value {
    pub(in crate::host) fn show(&self, style: Style) -> Fallible<String> {
        self.show_in(Spelling::Racket, style)
    }

    /// As the result of a top-level form in this language.
    pub(in crate::host) fn show_result(&self, language: Language) -> Fallible<String> {
        match language {
            Language::Beginning => self.show_in(Spelling::Beginning, Style::Print),
            _ if language.is_teaching() => self.show_in(Spelling::Teaching, Style::Print),
            _ => self.show(Style::Write),
        }
    }

    pub(in crate::host) fn show_in(&self, spelling: Spelling, style: Style) -> Fallible<String> {
        let mut text = String::new();
        // Writing to a string fails only when the program is being stopped.
        self.show_on(&mut text, spelling, style, usize::MAX).or_else(|_| safepoint::poll())?;
        limits::charge_for_items(text.len());
        Ok(text)
    }

    /// The `write` form, cut to fit in a message.
    pub(crate) fn brief(&self) -> String {
        self.brief_within(BRIEF_LENGTH)
    }

    pub(crate) fn brief_within(&self, bytes: usize) -> String {
        let mut text = Capped(String::new(), bytes);
        if self.show_on(&mut text, Spelling::Racket, Style::Write, bytes).is_err() {
            text.0.push('…');
        }
        text.0
    }

    /// It looks at no more of a list than its first `most_items`.
    fn show_on(&self, out: &mut impl Write, spelling: Spelling, style: Style, most_items: usize) -> fmt::Result {
        let tasks = vec![Task::Show(self.clone(), style)];
        let mut printer = Printer { out, spelling, most_items, tasks, open: FxHashSet::default() };
        let mut shown = 0_u32;
        while let Some(task) = printer.tasks.pop() {
            match task {
                Task::Show(value, style) => printer.value(&value, style)?,
                Task::Text(text) => printer.out.write_str(text)?,
                Task::Leave(address) => drop(printer.open.remove(&address)),
            }
            shown = shown.wrapping_add(1);
            if shown.is_multiple_of(1 << 16) {
                safepoint::poll().map_err(|_| fmt::Error)?;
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
            match next.as_object() {
                None if let Some((car, cdr)) = next.as_pair() => waiting.extend([cdr.clone(), car.clone()]),
                Some(Object::Struct(instance)) if instance.kind.shows_any_fields() => return false,
                Some(Object::Vector(vector)) => waiting.extend(vector.items.borrow().iter().take(64).cloned()),
                Some(Object::Box(content)) => waiting.push(content.borrow().clone()),
                Some(Object::Table(table)) => {
                    waiting.extend(table.first_entries(64).into_iter().flat_map(<[Value; 2]>::from))
                }
                _ => {}
            }
        }
        true
    }
}

/// The `write` form.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.show_on(f, Spelling::Racket, Style::Write, usize::MAX).or_else(|_| f.write_str("…"))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A text, and the most bytes that it may have.
struct Capped(String, usize);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(self.1.saturating_sub(self.0.len()));
        self.0.push_str(&text[..room]);
        if room < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl<W: Write> Printer<'_, W> {
    fn value(&mut self, value: &Value, style: Style) -> fmt::Result {
        let is_teaching = self.spelling != Spelling::Racket;
        let can_quote =
            || if is_teaching { value.is_null() || value.as_symbol().is_some() } else { value.is_quotable() };
        if style == Style::Print && needs_quote(value) && can_quote() {
            self.tasks.push(Task::Show(value.clone(), Style::Quoted));
            return self.out.write_char('\'');
        }
        match value.view() {
            View::Null => self.out.write_str("()"),
            View::Boolean(truth) if is_teaching => write!(self.out, "#{truth}"),
            View::Boolean(truth) => self.out.write_str(if truth { "#t" } else { "#f" }),
            View::Integer(integer) => write!(self.out, "{integer}"),
            View::Float(float) if is_teaching && style == Style::Print => {
                write!(self.out, "#i{}", Number::Float(float))
            }
            View::Object(Object::Number(Number::Ratio(ratio)))
                if is_teaching
                    && style == Style::Print
                    && let Some(decimal) = exact_decimal(ratio) =>
            {
                self.out.write_str(&decimal)
            }
            View::Object(Object::Void) if is_teaching && style == Style::Print => self.out.write_str("(void)"),
            View::Pair(car, cdr) if (self.spelling, style) == (Spelling::Beginning, Style::Print) => {
                self.tasks.push(Task::Text(")"));
                self.spaced(vec![car.clone(), cdr.clone()], style);
                self.out.write_str("(cons ")
            }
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
        if let (Style::Quoted, Some(mark), Some((quoted, end))) = (style, abbreviation(car), cdr.as_pair())
            && end.is_null()
        {
            self.tasks.push(Task::Show(quoted.clone(), style));
            return self.out.write_str(mark);
        }
        let tail = if pair.is_list() { None } else { pair.tails().last() };
        self.tasks.push(Task::Text(")"));
        if let Some(tail) = tail {
            self.tasks.push(Task::Show(tail.clone(), style));
            self.tasks.push(Task::Text(if style == Style::Print { " " } else { " . " }));
        }
        self.spaced(pair.items().take(self.most_items).cloned().collect(), style);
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
            if index > 0 {
                self.tasks.push(Task::Text(" "));
            }
        }
    }

    /// Shows the items after an opening, and closes its bracket if it has one.
    fn container(&mut self, value: &Value, opening: &str, items: Vec<Value>, style: Style) -> fmt::Result {
        self.open.insert(value.address());
        self.tasks.push(Task::Leave(value.address()));
        if opening.contains('(') {
            self.tasks.push(Task::Text(")"));
        }
        let opening = if items.is_empty() { opening.trim_end() } else { opening };
        self.spaced(items, style);
        self.out.write_str(opening)
    }

    fn table(&mut self, value: &Value, table: &Table, style: Style) -> fmt::Result {
        let name = match table.equivalence {
            Equivalence::Eq => "hasheq",
            Equivalence::Eqv => "hasheqv",
            Equivalence::Equal => "hash",
        };
        // Racket sorts a table for printing only if all its keys are symbols.
        let sorts = table.entries().iter().all(|(key, _)| key.as_symbol().is_some());
        let entries = if sorts { table.sorted_entries() } else { table.entries() };
        if style == Style::Print {
            let items = entries.into_iter().flat_map(|(key, item)| [key, item]).collect();
            return self.container(value, &format!("({name} "), items, style);
        }
        self.container(value, &format!("#{name}("), Vec::new(), style)?;
        for (index, (key, item)) in entries.into_iter().enumerate().rev() {
            self.tasks.extend([Task::Text(")"), Task::Show(item, style), Task::Text(" . "), Task::Show(key, style)]);
            self.tasks.push(Task::Text(if index == 0 { "(" } else { " (" }));
        }
        Ok(())
    }

    /// Three dots stand for the fields of ancestors that hide theirs.
    fn record(&mut self, value: &Value, instance: &Struct, style: Style) -> fmt::Result {
        self.open.insert(value.address());
        self.tasks.extend([Task::Leave(value.address()), Task::Text(")")]);
        let mut was_shown = true;
        for kind in instance.kind.lineage() {
            if kind.shows_fields {
                for field in instance.fields.borrow()[kind.inherited()..kind.fields.len()].iter().rev() {
                    self.tasks.extend([Task::Show(field.clone(), style), Task::Text(" ")]);
                }
            } else if was_shown {
                self.tasks.push(Task::Text(" ..."));
            }
            was_shown = kind.shows_fields;
        }
        let opening = match (style, self.spelling) {
            (Style::Print, Spelling::Racket) => "(",
            (Style::Print, _) => "(make-",
            _ => "#(struct:",
        };
        write!(self.out, "{opening}{}", instance.kind.name)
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
                return self.container(value, opening, vector.items.borrow().clone(), style);
            }
            Object::Box(content) => {
                let opening = if style == Style::Print { "(box " } else { "#&" };
                return self.container(value, opening, vec![content.borrow().clone()], style);
            }
            Object::Table(table) => return self.table(value, table, style),
            Object::Struct(instance) if instance.kind.shows_any_fields() => return self.record(value, instance, style),
            Object::Values(values) => return self.container(value, "", values.clone(), style),
            Object::Struct(instance) => &instance.kind.name,
            Object::Procedure(_) => "procedure",
            Object::Void => "void",
            Object::EndOfFile => "eof",
            Object::Undefined => "undefined",
            Object::StructType(_) => "struct-type",
            Object::Sequence(_) => "stream",
            Object::Slice(_) => "sequence",
            Object::Generator(_) => "pseudo-random-generator",
            Object::Exception(_) => "exn:fail",
            Object::Input(_) => "input-port",
            Object::Output(_) => "output-port",
            Object::Form(_) => "syntax",
        };
        write!(self.out, "#<{opaque}>")
    }
}

/// A fraction as a decimal, if a short one is exact.
fn exact_decimal(ratio: &BigRational) -> Option<String> {
    let scaled = |places| ratio.abs() * BigInt::from(10).pow(places);
    let places = (1..=25).find(|&places| scaled(places).is_integer())?;
    let mut digits = format!("{:0>1$}", scaled(places).to_integer().to_string(), places as usize + 1);
    digits.insert(digits.len() - places as usize, '.');
    Some(if ratio.is_negative() { format!("-{digits}") } else { digits })
}

fn abbreviation(head: &Value) -> Option<&'static str> {
    match head.as_symbol()? {
        "quote" => Some("'"),
        "quasiquote" => Some("`"),
        "unquote" => Some(","),
        "unquote-splicing" => Some(",@"),
        _ => None,
    }
}

fn needs_quote(value: &Value) -> bool {
    matches!(value.view(), View::Null | View::Symbol(_) | View::Pair(..))
        || matches!(value.as_object(), Some(Object::Vector(_) | Object::Box(_) | Object::Table(_) | Object::Keyword(_)))
}
