//! A Scheme host for the 4×4×4 tic-tac-toe assignment, with its boards and its engine.

pub mod board;
pub mod engine;
mod check;
mod course;
mod entrant;
mod host;
mod players;
mod report;
mod syntax;
mod terminal;
mod tournament;
