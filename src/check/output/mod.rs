//! Verdicts for people, programs, spreadsheets and Gradescope.

mod gradescope;
mod json;
mod sheet;
mod text;

use std::io::{self, Write};
use std::time::Duration;

use super::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with calls that show it, and a summary table for several files
    Text,
    /// The same findings for a program to read
    Json,
    /// A grade sheet with a row for each file
    Csv,
    /// The results.json of one submission
    Gradescope,
}

impl Format {
    pub fn write(self, out: &mut impl Write, verdicts: &[Verdict], elapsed: Duration) -> io::Result<()> {
        match self {
            Format::Text => text::write(out, verdicts),
            Format::Json => writeln!(out, "{:#}", json::document(verdicts)),
            Format::Csv => out.write_all(&sheet::grades(verdicts)?),
            Format::Gradescope => writeln!(out, "{:#}", gradescope::results(verdicts, elapsed)),
        }
    }
}
