//! Calling a student's program, under Steel or Racket.
//!
//! A [`Session`] sends requests to a worker, which holds the program. A [`Launcher`] decides where workers run: each in
//! a confined process, or in this one.

#[cfg(feature = "cli")]
pub mod confined;
mod fault;
mod launcher;
mod limits;
mod loading;
mod names;
mod protocol;
mod session;
mod transport;
mod wire_value;
mod worker;

pub use fault::{Cause, Fault};
pub use launcher::Launcher;
pub use limits::{Limits, Runtime};
pub use loading::{Entrant, FailedForm};
pub use names::Names;
pub use protocol::{BatchedCall, Global, Reply, Returned, State, keep_output};
pub use session::{IdleSession, Session};
pub use wire_value::{WireValue, call_text};

pub use crate::submission::Function;
