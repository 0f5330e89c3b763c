//! A Scheme host for the 4×4×4 tic-tac-toe assignment, with its boards and its engine.

pub mod board;
pub mod engine;

// Public only for our own tests and the page. Any release may change them.
#[doc(hidden)]
pub mod entrant;
#[doc(hidden)]
pub mod players;
#[doc(hidden)]
pub mod submission;

mod check;
mod cli;
mod course;
mod host;
mod report;
mod syntax;
mod terminal;
mod tournament;

/// The `qubic` binary's allocator. It is not part of the library's API.
#[doc(hidden)]
pub use host::CountingAllocator;

/// The `qubic` binary's entry point. It is not part of the library's API.
#[doc(hidden)]
pub use cli::main;
