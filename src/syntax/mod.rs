//! Scheme text on its way to being run: bytes, text, data with positions, then a few core forms.
//!
//! Nothing here knows how the core forms are evaluated.

mod brackets;
mod core;
mod datum;
mod decode;
mod diagnostic;
mod expand;
mod files;
mod language;
pub mod mistakes;
mod number;
mod program;
mod reader;
mod source;
mod spelling;
mod stack;
mod testing;
mod wxme;

pub use brackets::repairs;
pub use core::{Arity, Clause, Expr, Global, Lambda, Origin, Variable};
pub use datum::{Datum, Identifier, Kind, Name};
pub use decode::{SOURCE_LIMIT, decode, decode_text};
pub use diagnostic::{Diagnostic, Location, Missing};
pub use expand::{
    Call, EntryHook, EntryHooks, Expander, Replaceability, Role, Survey, Target, Use, library_name, unsupported_note,
};
#[cfg(feature = "cli")]
pub use files::FileSystem;
pub use files::{Files, cannot_load};
pub use language::Language;
pub use number::Number;
pub use program::Program;
pub use reader::{DEPTH_LIMIT, Lexeme, ReadError, Reader, TextInput, lexemes};
pub use source::{Edit, Source, Span};
pub use spelling::{nearest, write_character, write_string, write_symbol};
pub use stack::{drop_with_stack, with_stack};

type Result<T> = std::result::Result<T, Diagnostic>;
