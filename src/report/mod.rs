//! Renders finished results: as text, JSON, spreadsheets and a web page, and as data for the page to draw.
//!
//! Nothing here reads or decides. Other people's text arrives as it is, and is escaped where it is written.

mod bracket;
pub mod call_rows;
pub mod check;
pub mod colours;
mod forfeits;
pub mod html;
pub mod match_;
pub mod problem;
pub mod replay;
mod results;
pub mod spreadsheet;

// For the command alone.
#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod story;
#[cfg(feature = "cli")]
mod table;
#[cfg(feature = "cli")]
pub mod text;
