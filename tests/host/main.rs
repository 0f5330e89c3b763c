//! The Scheme host, the prelude and the console game, through the binary.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod console;
mod dialect;
mod editing;
mod embedding;
mod files;
mod generated;
mod limits;
mod manual;
mod mistakes;
mod players;
mod prelude;
mod student_tests;
#[cfg(unix)]
mod terminal;
