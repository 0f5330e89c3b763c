//! The Scheme host, the prelude and the console game, through the binary.

#[path = "../common/mod.rs"]
mod common;

mod allocator;
mod commands;
mod compiling;
mod console;
mod dialect;
mod editing;
mod embedding;
mod explaining;
mod files;
mod generated;
mod internal_errors;
mod limits;
mod manual;
mod memory;
mod mistakes;
mod players;
mod prelude;
mod stock_steel;
mod student_tests;
#[cfg(unix)]
mod terminal;

/// The values of `--compile`.
const MODES: [&str; 3] = ["off", "hot", "all"];

fn run_file_in(mode: &str, program: &str) -> common::Run {
    common::qubic_in(common::folder(&[("case.scm", program)]), &["run", "--compile", mode, "case.scm"])
}
