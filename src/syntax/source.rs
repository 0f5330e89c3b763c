use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Diagnostic, Language, Location};

/// A named piece of Scheme text whose lines end in `\n`.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: Cow<'static, str>,
    provenance: Provenance,
    /// Known once its header has been read.
    pub(super) language: Cell<Language>,
    line_starts: OnceCell<Vec<usize>>,
}

#[derive(Debug)]
enum Provenance {
    File(PathBuf),
    Typed { first_line: usize },
    Library,
}

impl Source {
    fn new(name: String, text: Cow<'static, str>, provenance: Provenance) -> Rc<Source> {
        Rc::new(Source { name, text, provenance, language: Cell::default(), line_starts: OnceCell::new() })
    }

    pub fn file(path: &Path, text: String) -> Rc<Source> {
        Source::new(path.display().to_string(), text.into(), Provenance::File(path.into()))
    }

    /// Text from a prompt, a pipe or an argument.
    pub fn typed(name: &str, first_line: usize, text: String) -> Rc<Source> {
        Source::new(name.into(), text.into(), Provenance::Typed { first_line })
    }

    /// Text that is part of the binary. Errors point past it, at the user's call.
    pub fn library(text: &'static str) -> Rc<Source> {
        Source::new("library".into(), text.into(), Provenance::Library)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn language(&self) -> Language {
        self.language.get()
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.provenance {
            Provenance::File(path) => Some(path),
            _ => None,
        }
    }

    /// The number of the line that holds an offset, and that line's extent.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks()).collect());
        let index = starts.partition_point(|&start| start <= offset) - 1;
        let end = starts.get(index + 1).map_or(self.text.len(), |next| next - 1);
        let first_line = if let Provenance::Typed { first_line } = self.provenance { first_line } else { 1 };
        (first_line + index, starts[index]..end)
    }
}

/// What is to stand in place of some bytes of a text.
#[derive(Clone, Debug)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.bytes.start], &self.text, &text[self.bytes.end..]].concat()
    }
}

/// A stretch of a source, in bytes.
#[derive(Clone, Debug)]
pub struct Span {
    source: Rc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Rc<Source>, bytes: Range<usize>) -> Span {
        Span { source: source.clone(), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The span of data that no text stands behind.
    pub fn nowhere() -> Span {
        Span::new(&Source::library(""), 0..0)
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    /// Its text after an edit within it.
    pub fn edited(&self, Edit { bytes, text }: &Edit) -> String {
        let (whole, own) = (self.source.text(), self.bytes());
        [&whole[own.start..bytes.start], text, &whole[bytes.end..own.end]].concat()
    }

    pub fn contains(&self, other: &Span) -> bool {
        Rc::ptr_eq(&self.source, &other.source) && self.start <= other.start && other.end <= self.end
    }

    pub fn is_library(&self) -> bool {
        matches!(self.source.provenance, Provenance::Library)
    }

    pub fn line(&self) -> usize {
        self.source.line_at(self.bytes().start).0
    }

    /// Where the span starts, unless that is in our own text.
    pub fn location(&self) -> Option<Location> {
        let Range { start, end } = self.bytes();
        let (number, line) = self.source.line_at(start);
        let text = self.source.text();
        let end = end.min(line.end);
        let parts = || [&text[line.start..start], &text[start..end], &text[end..line.end]];
        (!self.is_library()).then(|| Location::new(&self.source.name, number, parts()))
    }

    /// A message about this span.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { location: self.location().map(Box::new), ..Diagnostic::new(message) }
    }
}
