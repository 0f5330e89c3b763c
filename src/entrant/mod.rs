//! Calling a student's program, under Steel or Racket.
//!
//! A [`Session`] sends requests to a worker, which holds the program. A [`Launcher`] decides where workers run: each in
//! a confined process, or in this one.

#[cfg(feature = "cli")]
pub mod confined;
mod fault;
mod guard;
mod launcher;
mod loading;
mod names;
mod program;
mod protocol;
mod session;
#[cfg(test)]
mod tests;
mod wire_value;
mod worker;

pub use fault::{Fault, FaultKind, WorkerFailure};
pub use launcher::{Allowance, Launcher, Limits, Runtime};
pub use names::Names;
pub use program::{Entrant, FailedForm};
pub use protocol::{Call, Reply, State, keep_output};
pub use session::{IdleSession, Session};
pub use wire_value::{RefusedMove, WireValue, call_text};

pub use crate::course::Function;
pub use crate::host::Global;
