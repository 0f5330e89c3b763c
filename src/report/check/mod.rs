//! The checker's verdicts for people, programs, spreadsheets, gradebooks and Gradescope.

pub mod account;
pub mod class;
mod csv_file;
pub mod gradebook;
mod graded;
pub mod gradescope;
pub mod hand_back;
pub mod json;
pub mod sheet;
pub mod text;

pub use graded::Graded;
