//! Runs Scheme on Steel's virtual machine with Racket's behaviour. It knows no game.
//!
//! The modules stand in layers, which docs/architecture.md lists.

mod allocator;
mod backtrace;
mod builtins;
mod call_tree;
mod calls;
mod clock;
mod context;
mod error;
mod frames;
mod interpreter;
mod ir;
mod limits;
mod locate;
mod lower;
mod namespace;
mod on_steel;
mod pause;
mod ports;
mod profile;
mod recording;
mod register_machine;
mod reload;
#[cfg(test)]
mod tests;
mod value;

pub use allocator::{CountingAllocator, unmetered};
pub use backtrace::{CallFrame, backtrace_notes};
pub use builtins::{Extension, built_in_names, instantiate};
pub use call_tree::CallTree;
pub use clock::cpu_time;
pub use context::{Compilation, interrupter, random_below, read_source, with_console, with_extension_state};
pub use error::{Error, ErrorKind};
pub use interpreter::{Global, Interpreter};
pub use limits::Interrupter;
pub use pause::{Evaluation, Paused};
pub use ports::Console;
#[cfg(feature = "cli")]
pub use ports::input_too_long;
pub use reload::{file_to_reload, files, forget_deleted, start_afresh};
pub(crate) use value::natives;
pub use value::safepoint::poll;
pub use value::{Exception, Fallible, FromValue, List, Native, Object, Parameter, Rest, Symbol, Value, View};
