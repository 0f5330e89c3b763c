//! The checker's verdicts for people, programs, spreadsheets, the page and Gradescope.

#[cfg(feature = "cli")]
pub mod gradescope;
#[cfg(feature = "cli")]
pub mod json;
pub mod scorecard;
pub mod sheet;
#[cfg(feature = "cli")]
pub mod summary;
pub mod text;
