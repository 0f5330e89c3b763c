//! One file of Scheme. What it defines and loads is told from its lexemes, so its brackets need not match.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use super::skipped::FileError;
use crate::course::{Function, Spelling};
use crate::syntax::{Lexeme, Program, Reader, Source, Span, decode, lexemes};

/// The forms that bring in another file.
const LOADERS: [&str; 5] = ["require", "#%require", "include", "load", "load-relative"];

pub(super) struct SchemeFile {
    /// It has no path, as a helper goes by whatever name a program asks for.
    source: Rc<Source>,
    /// Those that stand within no other.
    pub definitions: Vec<Definition>,
    /// The name of each file that it asks for, and where.
    pub loads: Vec<(String, Span)>,
    /// That of the course for which it is read.
    pub spelling: Spelling,
    program: OnceCell<Option<Program>>,
}

#[derive(Default, PartialEq, Eq)]
pub(super) struct Definition {
    pub name: String,
    /// The lexemes after the name, with a NUL between them.
    pub body: String,
    /// Unknown unless it is written as `(define (name ...) ...)`.
    pub has_parameters: Option<bool>,
}

impl SchemeFile {
    pub fn decode(bytes: &[u8], spelling: &Spelling) -> Result<Rc<SchemeFile>, FileError> {
        let text = decode(bytes).map_err(|why| FileError::Unreadable(why.to_string()))?;
        Ok(Rc::new(SchemeFile { spelling: spelling.clone(), ..SchemeFile::new(text) }))
    }

    pub fn new(text: String) -> SchemeFile {
        let source = Source::file(Path::new(""), text);
        // A string that is never closed spoils only its own line.
        let line_by_line = || source.text().lines().filter_map(lexemes).flatten().collect();
        let all = lexemes(source.text()).unwrap_or_else(line_by_line);
        let (spelling, program) = Default::default();
        let definitions = definitions(&all);
        SchemeFile { loads: loads(&source, &all, &definitions), definitions, source, spelling, program }
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Its forms, unless our reader refuses it. The worker reports that, or runs it if Racket's reader takes it.
    pub fn program(&self) -> Option<&Program> {
        self.program.get_or_init(|| Program::read(&self.source).ok()).as_ref()
    }
}

impl Definition {
    /// Its prefix, and which of the assignment's functions it is. `(TestWinP)` is none, as it takes no move.
    pub fn function(&self, spelling: &Spelling) -> Option<(&str, Function)> {
        let (prefix, function) = spelling.split(&self.name)?;
        let takes_move = function.arities() != [0];
        self.has_parameters.is_none_or(|has_parameters| has_parameters == takes_move).then_some((prefix, function))
    }

    pub fn lexemes(&self) -> impl Iterator<Item = &str> {
        self.body.split('\0')
    }
}

fn definitions(mut rest: &[Lexeme]) -> Vec<Definition> {
    let mut found = Vec::new();
    while let Some(start) = (0..rest.len()).find(|&at| starts_definition(&rest[at..])) {
        let end = start + form_length(&rest[start..]);
        let form = &rest[start..end];
        rest = &rest[end..];
        let (name, body, has_parameters) = match form {
            [_, _, open, name, body @ ..] if open.opens() => (name, body, body.first().map(|next| !next.closes())),
            [_, _, name, body @ ..] => (name, body, None),
            _ => continue,
        };
        let body: Vec<&str> = body.iter().map(|lexeme| lexeme.text).collect();
        found.push(Definition { name: name.text.into(), body: body.join("\0"), has_parameters });
    }
    found
}

fn starts_definition(lexemes: &[Lexeme]) -> bool {
    matches!(lexemes, [open, head, ..] if open.opens() && matches!(head.text, "define" | "define/contract"))
}

/// How many lexemes the first form has. If a bracket is missing, it ends at the next definition that is not indented.
fn form_length(lexemes: &[Lexeme]) -> usize {
    let mut depth = 0;
    for (index, lexeme) in lexemes.iter().enumerate() {
        if index > 0 && lexeme.column <= lexemes[0].indent && starts_definition(&lexemes[index..]) {
            return index;
        }
        depth += i64::from(lexeme.opens()) - i64::from(lexeme.closes());
        if depth == 0 {
            return index + 1;
        }
    }
    lexemes.len()
}

/// Every string within a loader's form, except in one such as `(lib "list.ss")`, which is Racket's own.
fn loads(source: &Rc<Source>, lexemes: &[Lexeme], definitions: &[Definition]) -> Vec<(String, Span)> {
    let is_own = |loader: &&str| definitions.iter().any(|definition| definition.name == *loader);
    let own_loaders: Vec<_> = LOADERS.into_iter().filter(is_own).collect();
    let mut found = Vec::new();
    // For each list that is open, whether its strings name files.
    let mut open_lists = Vec::new();
    for (index, lexeme) in lexemes.iter().enumerate() {
        let names_files = open_lists.last() == Some(&true);
        if lexeme.opens() {
            let head = lexemes.get(index + 1).map_or("", |head| head.text);
            // A file that defines a `require` of its own may still use Racket's at its top.
            let is_loader = LOADERS.contains(&head) && (open_lists.is_empty() || !own_loaders.contains(&head));
            open_lists.push(is_loader || names_files && !matches!(head, "lib" | "planet"));
        } else if lexeme.closes() {
            open_lists.pop();
        } else if names_files
            && let Ok(Some(datum)) = Reader::without_spans(lexeme.text, 0).read()
            && let Some(name) = datum.as_string()
        {
            let start = lexeme.offset_in(source.text());
            found.push((name.into(), Span::new(source, start..start + lexeme.text.len())));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_and_loads_are_found_past_a_missing_bracket_and_an_open_string() {
        let text = "; (define (no) 1)\n(define (a x)\n  (define inner 1) (f x)\n(define b \"open)\n\
            (define (c) \"no\") (load \"d\") (require (lib \"no\") (only-in “e” f))";
        let file = SchemeFile::new(text.into());
        assert!(file.definitions.iter().map(|definition| &definition.name).eq(["a", "c"]));
        assert!(file.loads.iter().map(|(name, _)| name).eq(["d", "e"]));
    }

    #[test]
    fn a_files_own_require_names_no_file() {
        let file =
            SchemeFile::new("(require \"a\") (define (require ok why) ok) (define (f) (require 1 \"b\"))".into());
        assert!(file.loads.iter().map(|(name, _)| name).eq(["a"]));
    }
}
