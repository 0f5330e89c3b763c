use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::{BadMove, Board, Cell, Game, Move};
use crate::syntax::{write_character, write_string, write_symbol};
use crate::terminal::clipped;

/// A copy of a Scheme value as it travels to or from a worker, the same under either runtime.
/// It displays as `write` would print it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WireValue {
    Void,
    Boolean(bool),
    Integer(i64),
    Character(char),
    String(String),
    Symbol(String),
    List(Vec<WireValue>),
    /// At least one item, then as the last item a tail that is no list.
    Dotted(Vec<WireValue>),
    Vector(Vec<WireValue>),
    /// A struct with its fields, a `box` with its content, or a `hash` with its entries as pairs in a fixed order.
    /// As an argument it arrives as void.
    Record(String, Vec<WireValue>),
    /// Anything else as it is written: a procedure, or a number that is no small integer. Numbers can be arguments.
    Other(String),
    /// A part beyond [`WireValue::DEPTH_LIMIT`] or [`WireValue::SIZE_LIMIT`].
    Elided,
}

/// A value that cannot be played as a move.
#[derive(Debug, thiserror::Error)]
#[error("{written} {reason}")]
pub struct RefusedMove {
    written: String,
    pub reason: BadMove,
}

impl WireValue {
    pub const DEPTH_LIMIT: usize = 40;
    /// The most parts that are copied of a value, and the most characters of a string.
    pub const SIZE_LIMIT: usize = 100_000;

    /// The value as an argument in a call that can be typed.
    pub fn expression(&self) -> String {
        match self {
            WireValue::Void => "(void)".into(),
            WireValue::Symbol(_) | WireValue::List(_) | WireValue::Dotted(_) | WireValue::Vector(_) => {
                format!("'{self}")
            }
            _ => self.to_string(),
        }
    }

    /// The move that takes a cell.
    pub fn move_to(game: Game, cell: Cell) -> WireValue {
        Move::to(game, cell).into()
    }

    /// The cell that this takes as a move.
    pub fn cell_on(&self, board: &Board) -> Result<Cell, RefusedMove> {
        let refuse = |reason| RefusedMove { written: clipped(&self.to_string(), 80), reason };
        let written = self.as_move().ok_or_else(|| refuse(BadMove::Malformed(board.game().notation())))?;
        board.cell_of(&written).map_err(refuse)
    }

    pub fn as_move(&self) -> Option<Move> {
        let integer = |value: &WireValue| if let WireValue::Integer(number) = value { Some(*number) } else { None };
        match self {
            WireValue::List(items) => items.iter().map(integer).collect::<Option<_>>().map(Move::List),
            other => integer(other).map(Move::Number),
        }
    }
}

impl From<Move> for WireValue {
    fn from(written: Move) -> WireValue {
        match written {
            Move::Number(number) => WireValue::Integer(number),
            Move::List(numbers) => WireValue::List(numbers.into_iter().map(WireValue::Integer).collect()),
        }
    }
}

impl fmt::Display for WireValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = |items: &[WireValue]| items.iter().map(WireValue::to_string).collect::<Vec<_>>().join(" ");
        match self {
            WireValue::Void => f.write_str("#<void>"),
            WireValue::Boolean(truth) => f.write_str(if *truth { "#t" } else { "#f" }),
            WireValue::Integer(number) => number.fmt(f),
            WireValue::Character(character) => write_character(f, *character),
            WireValue::String(text) => write_string(f, text.chars()),
            WireValue::Symbol(name) => write_symbol(f, name),
            WireValue::List(items) => write!(f, "({})", spaced(items)),
            WireValue::Dotted(items) => match items.split_last() {
                Some((tail, items)) => write!(f, "({} . {tail})", spaced(items)),
                None => f.write_str("()"),
            },
            WireValue::Vector(items) => write!(f, "#({})", spaced(items)),
            WireValue::Record(name, fields) => write!(f, "#<{name} {}>", spaced(fields)),
            WireValue::Other(written) => f.write_str(written),
            WireValue::Elided => f.write_str("…"),
        }
    }
}

/// A call as it is typed at the prompt.
pub fn call_text(function: &str, arguments: &[WireValue]) -> String {
    let arguments: String = arguments.iter().map(|argument| format!(" {}", argument.expression())).collect();
    format!("({}{arguments})", WireValue::Symbol(function.into()))
}
