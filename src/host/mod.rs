//! Runs Scheme on Steel's virtual machine with Racket's behaviour. It knows no game.
//!
//! `lower` turns the expander's forms into the functions of `ir`. `machine` gives each to Steel when it is first
//! called, as a short text of `lambda`, `if`, `let`, `begin` and calls. Every value is built, compared and printed by
//! the natives here. `compiler` takes over the functions that prove hot.

mod allocator;
mod backtrace;
mod builtins;
mod clock;
mod compiler;
mod context;
mod error;
mod explain;
mod frames;
mod interpreter;
mod ir;
mod limits;
mod lower;
mod machine;
mod native;
mod pause;
mod ports;
mod profile;
mod reload;
mod unchecked;
mod value;

pub use allocator::{CountingAllocator, unmetered};
pub use backtrace::{CallFrame, backtrace_notes};
pub use builtins::{Extension, built_in_names, instantiate};
pub use clock::cpu_time;
pub use compiler::Compilation;
pub use context::{interrupter, poll, random_below, with_console};
pub use error::{Error, ErrorKind, Exception, Fallible};
pub use interpreter::{Interpreter, Options};
pub use limits::{DEFAULT_MEMORY_LIMIT, Interrupter};
pub(crate) use native::natives;
pub use native::{FromValue, Native, Parameter, Rest};
pub use pause::{Evaluation, Paused};
pub use ports::{Console, too_long};
pub use reload::file_to_reload;
pub use value::{List, Object, Symbol, Value, View};
