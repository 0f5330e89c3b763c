//! A student's program in a confined process, under Steel or Racket.
//!
//! [`find`] turns paths into files, [`Options::launcher`] readies a runtime, and [`Session::open`] loads a file.

mod bundle;
mod clock;
mod fault;
mod find;
mod functions;
mod game;
mod launcher;
mod loading;
mod options;
mod process;
mod protocol;
mod racket;
mod session;
mod value;
pub mod worker;

pub use fault::{Cause, Fault};
pub use find::{Found, find, number_repeats, strays};
pub use functions::{PLAYING_FUNCTIONS, function, prefix, prefix_before};
pub use game::Game;
pub use launcher::Launcher;
pub use loading::{Entrant, FailedForm};
pub use options::{Limits, Options, Runtime};
pub use protocol::{Global, Reply, Returned, State, keep_output};
pub use racket::NoRacket;
pub use session::Session;
pub use value::{Value, call_text};
