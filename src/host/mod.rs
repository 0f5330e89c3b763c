//! Runs Scheme on Steel's virtual machine with Racket's behaviour. It knows no game.
//!
//! Steel sees only lowered code: `lambda`, `if`, `let`, `begin`, `set!` of globals and calls, over names that we
//! made up. Every value is built, compared and printed by the natives here.

mod builtins;
mod error;
mod explain;
mod interpreter;
mod limits;
mod lower;
mod machine;
mod native;
mod ports;
mod runtime;
mod value;

pub use builtins::instantiate;
pub use error::{Error, ErrorKind, Fault};
pub use interpreter::{Extension, Interpreter, Options, built_in_names};
pub use limits::{CountingAllocator, DEFAULT_MEMORY_LIMIT, Interrupter, on_large_stack, unmetered};
pub use machine::ignore_steel_settings;
pub(crate) use native::natives;
pub use native::{FromValue, Native, Outcome, Parameter, Rest};
pub use ports::{Console, StandardConsole};
pub use runtime::{interrupter, random_below};
pub use value::{List, Object, Symbol, Value, View};
