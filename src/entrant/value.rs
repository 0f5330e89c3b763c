use std::fmt;

use serde::{Deserialize, Serialize};

use crate::syntax::{write_character, write_string, write_symbol};

/// A copy of a Scheme value, the same under either runtime. It displays as `write` would print it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Void,
    Boolean(bool),
    Integer(i64),
    Character(char),
    String(String),
    Symbol(String),
    List(Vec<Value>),
    /// At least one item, then as the last item a tail that is no list.
    Dotted(Vec<Value>),
    Vector(Vec<Value>),
    /// A struct with its fields, a `box` with its content, or a `hash` with its entries as pairs in a fixed order.
    /// As an argument it arrives as void.
    Record(String, Vec<Value>),
    /// Anything else as it is written: a procedure, or a number that is no small integer. Numbers can be arguments.
    Other(String),
    /// A part beyond [`Value::DEPTH_LIMIT`] or [`Value::SIZE_LIMIT`].
    Elided,
}

impl Value {
    pub const DEPTH_LIMIT: usize = 40;
    /// The most parts that are copied of a value, and the most characters of a string.
    pub const SIZE_LIMIT: usize = 100_000;

    /// The value as an argument in a call that can be typed.
    pub fn expression(&self) -> String {
        match self {
            Value::Void => "(void)".into(),
            Value::Symbol(_) | Value::List(_) | Value::Dotted(_) | Value::Vector(_) => format!("'{self}"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
        match self {
            Value::Void => f.write_str("#<void>"),
            Value::Boolean(truth) => f.write_str(if *truth { "#t" } else { "#f" }),
            Value::Integer(number) => number.fmt(f),
            Value::Character(character) => write_character(f, *character),
            Value::String(text) => write_string(f, text.chars()),
            Value::Symbol(name) => write_symbol(f, name),
            Value::List(items) => write!(f, "({})", spaced(items)),
            Value::Dotted(items) => match items.split_last() {
                Some((tail, items)) => write!(f, "({} . {tail})", spaced(items)),
                None => f.write_str("()"),
            },
            Value::Vector(items) => write!(f, "#({})", spaced(items)),
            Value::Record(name, fields) => write!(f, "#<{name} {}>", spaced(fields)),
            Value::Other(written) => f.write_str(written),
            Value::Elided => f.write_str("…"),
        }
    }
}

/// A call as it is typed at the prompt.
pub fn call_text(function: &str, arguments: &[Value]) -> String {
    let arguments: String = arguments.iter().map(|argument| format!(" {}", argument.expression())).collect();
    format!("({}{arguments})", Value::Symbol(function.into()))
}
