//! A Scheme host for the 4×4×4 tic-tac-toe assignment, with its boards and its engine.

#![allow(missing_docs)]
// Some code, such as the prover, serves only a command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod board;
pub mod embed;
pub mod engine;

// Public only for our own tests and the page. Any release may change them.
#[doc(hidden)]
pub mod entrant;
#[doc(hidden)]
pub mod internals;
#[doc(hidden)]
pub mod players;
#[doc(hidden)]
pub mod submission;

mod check;
#[cfg(feature = "cli")]
mod cli;
mod course;
mod host;
mod report;
mod story;
mod syntax;
#[cfg(feature = "cli")]
mod system;
mod terminal;
mod tournament;

pub use host::CountingAllocator;

/// The `qubic` binary's entry point. It is not part of the library's API.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub use cli::main;
