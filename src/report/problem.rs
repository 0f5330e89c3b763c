//! An error for the page's editor.

use serde::Serialize;

use crate::syntax::Diagnostic;

/// An error as the command prints it, with the place that it blames.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Problem {
    text: String,
    place: Option<Place>,
}

/// Lines and columns count from 1, and columns and lengths are in characters.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct Place {
    file: String,
    line: usize,
    column: usize,
    length: usize,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Problem {
        let text = diagnostic.to_string();
        let place =
            diagnostic.location.map(|at| Place { length: at.width(), file: at.file, line: at.line, column: at.column });
        Problem { text, place }
    }
}
