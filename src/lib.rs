//! A Scheme host for the 4×4×4 tic-tac-toe assignment, with its boards and its engine.

pub mod board;
pub mod embed;
pub mod engine;

// Public only for the page and the fuzz targets. Any release may change them.
#[doc(hidden)]
pub mod fuzzing;
#[doc(hidden)]
pub mod workflow;

mod check;
#[cfg(feature = "cli")]
mod cli;
mod course;
mod entrant;
mod host;
mod players;
mod report;
mod story;
mod submission;
mod syntax;
#[cfg(feature = "cli")]
mod system;
mod terminal;
mod tournament;

pub use course::primitives;
pub use host::CountingAllocator;

/// The `qubic` binary's entry point. It is not part of the library's API.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub use cli::main;
