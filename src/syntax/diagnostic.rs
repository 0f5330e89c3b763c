use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{clipped, printable, printable_lines};

/// How many characters of a long line are shown before, within and after the marked part.
const CONTEXT: usize = 100;

/// A place in a user's text, with enough of its line to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The line, cut in three: before, within and after the marked part.
    pub excerpt: [String; 3],
}

impl Location {
    pub fn new(file: &str, line: usize, [before, marked, after]: [&str; 3]) -> Location {
        let column = before.chars().count() + 1;
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => format!("…{}", &before[start..]),
            None => before.into(),
        };
        Location {
            file: file.into(),
            line,
            column,
            excerpt: [before, clipped(marked, CONTEXT), clipped(after, CONTEXT)],
        }
    }

    /// How many characters are marked, from the column on.
    pub fn width(&self) -> usize {
        self.excerpt[1].chars().count()
    }

    /// The line with its number, and under it carets at the marked part.
    pub fn marked_line(&self) -> String {
        let [before, marked, after] = self.excerpt.each_ref().map(|part| printable(&part.replace('\t', "    ")));
        let (gutter, carets) = (" ".repeat(self.line.to_string().len()), "^".repeat(marked.width().max(1)));
        format!("{} | {before}{marked}{after}\n{gutter} | {}{carets}", self.line, " ".repeat(before.width()))
    }

    /// The text of the line.
    pub fn source_line(&self) -> String {
        self.excerpt.concat().trim().into()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// An error or a warning about a user's program. It displays as text that is safe on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub location: Option<Box<Location>>,
    /// The user's function in which it arose.
    pub function: Option<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    /// Where a bracket is probably missing or extra, which the reader noticed only at the `location`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likely_line: Option<u32>,
    #[serde(skip)]
    pub missing: Option<Box<Missing>>,
}

/// What a program asked for and did not get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    /// A name that is not defined.
    Name(String),
    /// The path of a file that an entrant was not given.
    File(String),
    /// Something that Racket has and the dialect leaves out.
    Feature,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            message: message.into(),
            location: None,
            function: None,
            notes: Vec::new(),
            likely_line: None,
            missing: None,
        }
    }

    pub fn undefined(name: &str) -> Diagnostic {
        Diagnostic::new(format!("{name} is not defined")).about(Missing::Name(name.into()))
    }

    /// Says that the program is refused for our lack, and for no fault of its own.
    pub fn unsupported(self) -> Diagnostic {
        self.about(Missing::Feature)
    }

    pub fn is_unsupported(&self) -> bool {
        self.missing.as_deref() == Some(&Missing::Feature)
    }

    pub(super) fn about(self, missing: Missing) -> Diagnostic {
        Diagnostic { missing: Some(Box::new(missing)), ..self }
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.line)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable_lines(&self.message))?;
        let number = self.line().map_or(" ".into(), |line| line.to_string());
        let gutter = " ".repeat(number.len());
        if let Some(location) = &self.location {
            write!(f, "\n{gutter}--> {location}")?;
            if let Some(function) = &self.function {
                write!(f, ", in {}", printable(function))?;
            }
            write!(f, "\n{}", location.marked_line())?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{gutter} = {}", printable(note)))
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Source, Span};

    #[test]
    fn the_caret_stands_under_the_marked_text_whatever_precedes_it() {
        let source = Source::typed("f.scm", 9, "\n\t'井 (car x) y".into());
        let shown = Span::new(&source, 7..14).diagnostic("bad").with_note("a hint").to_string();
        assert_eq!(shown, "bad\n  --> f.scm:10:5\n10 |     '井 (car x) y\n   |         ^^^^^^^\n   = a hint");
    }

    #[test]
    fn a_very_long_line_is_cut_around_the_marked_text() {
        let source = Source::typed("f.scm", 1, "x".repeat(10_000));
        assert!(Span::new(&source, 5_000..5_001).diagnostic("bad").to_string().len() < 400);
    }
}
