//! The checker's verdicts for people, programs, spreadsheets and Gradescope.

pub mod gradescope;
pub mod json;
pub mod sheet;
pub mod text;
