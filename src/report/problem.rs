//! An error for the page's editor.

use serde::Serialize;

use crate::syntax::{Diagnostic, Location};

/// An error as the command prints it, with the place that it blames.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Problem {
    text: String,
    place: Option<Place>,
}

/// Lines and columns count from 1, and columns and lengths are in characters. Column 0 stands for the whole line.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
    length: usize,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Problem {
        let text = diagnostic.to_string();
        let place = diagnostic.location.map(|at| match diagnostic.likely_line {
            Some(line) => Place { file: at.file, line: line as usize, column: 0, length: 0 },
            None => Place::from(*at),
        });
        Problem { text, place }
    }
}

impl From<Location> for Place {
    fn from(at: Location) -> Place {
        Place { length: at.width(), file: at.file, line: at.line, column: at.column }
    }
}
