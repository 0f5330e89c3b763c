//! From text to data with positions.

mod atoms;
mod lexemes;

use std::ops::Range;
use std::rc::Rc;

pub use lexemes::{Lexeme, column_after, lexemes};

use super::{Datum, Identifier, Kind, Source, Span, with_stack};

/// How deep data may nest.
pub const DEPTH_LIMIT: usize = 1_000;

/// Text that may arrive a line at a time.
pub trait TextInput {
    fn text(&self) -> &str;

    /// Appends more text, if there is any.
    fn extend(&mut self) -> bool {
        false
    }
}

impl TextInput for &str {
    fn text(&self) -> &str {
        self
    }
}

/// Why text is no datum.
#[derive(Debug)]
pub struct ReadError {
    pub message: String,
    pub bytes: Range<usize>,
    /// More text could complete it.
    pub unfinished: bool,
}

type Result<T> = std::result::Result<T, ReadError>;

/// A word processor's character that was read as the plain one that it replaced.
#[derive(Clone, Copy, Debug)]
pub struct Repair {
    pub offset: usize,
    pub plain: char,
}

enum Token {
    Datum(Datum),
    Close(char),
    Dot,
    End,
}

pub struct Reader<F> {
    feed: F,
    source: Rc<Source>,
    pub offset: usize,
    depth: usize,
    /// Whether names are read in lower case, as DrRacket's header may ask.
    pub(super) folds_case: bool,
    pub(super) repairs: Vec<Repair>,
}

impl<'a> Reader<&'a str> {
    pub fn of(source: &'a Rc<Source>) -> Self {
        Reader { source: source.clone(), ..Reader::without_spans(source.text(), 0) }
    }

    /// Why a whole text cannot be read, if it cannot.
    pub fn first_error(text: &'a str) -> Option<ReadError> {
        let mut reader = Reader::without_spans(text, 0);
        reader.header().err().or_else(|| std::iter::from_fn(|| reader.read().transpose()).find_map(Result::err))
    }
}

impl<F: TextInput> Reader<F> {
    /// Reads from `offset` on. The data's spans point nowhere.
    pub fn without_spans(feed: F, offset: usize) -> Self {
        Reader { feed, source: Source::library(""), offset, depth: 0, folds_case: false, repairs: Vec::new() }
    }

    /// The next datum, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Datum>> {
        match self.token()? {
            Token::Datum(datum) => Ok(Some(datum)),
            Token::End => Ok(None),
            Token::Close(bracket) => Err(self.problem(self.offset - 1, format!("this `{bracket}` closes nothing"))),
            Token::Dot => Err(self.misplaced_dot()),
        }
    }

    /// Takes a `#lang` line or DrRacket's `#reader` line, if one comes next, and gives the language's name.
    pub fn header(&mut self) -> Result<Option<(String, Span)>> {
        self.skip_blanks()?;
        let start = self.offset;
        let language = if self.take("#lang") || self.take("#!") {
            self.skip_blanks()?;
            self.word()?.0
        } else if self.take("#reader") {
            let reader = self.datum_after(start, "#reader")?;
            let settings = self.datum_after(start, "#reader")?;
            self.folds_case =
                settings.children().iter().any(|setting| setting.to_string() == "(read-case-sensitive #f)");
            reader.children().get(1).and_then(Datum::as_string).unwrap_or_default().into()
        } else {
            return Ok(None);
        };
        Ok(Some((language, self.span_from(start))))
    }

    fn token(&mut self) -> Result<Token> {
        self.skip_blanks()?;
        let start = self.offset;
        let Some(first) = self.peek_plain() else { return Ok(Token::End) };
        let kind = match first {
            ')' | ']' | '}' => {
                self.advance();
                return Ok(Token::Close(first));
            }
            '(' | '[' | '{' => self.nested(start, |reader| reader.list(start))?,
            '\'' | '`' | ',' => self.nested(start, |reader| reader.abbreviation(start))?,
            '"' => self.string()?,
            '#' if ["#(", "#[", "#{"].iter().any(|opening| self.rest().starts_with(opening)) => {
                self.advance();
                match self.nested(start, |reader| reader.list(start))? {
                    Kind::List(items) => Kind::Vector(items),
                    _ => return Err(self.problem(start, "a vector cannot have a dot")),
                }
            }
            _ => match self.atom()? {
                Some(kind) => kind,
                None => return Ok(Token::Dot),
            },
        };
        Ok(Token::Datum(Datum { kind, span: self.span_from(start) }))
    }

    fn nested<T>(&mut self, start: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEPTH_LIMIT {
            return Err(self.problem(start, "this is nested over the limit of 1,000 deep"));
        }
        self.depth += 1;
        let inside = with_stack(|| read(self));
        self.depth -= 1;
        inside
    }

    fn list(&mut self, start: usize) -> Result<Kind> {
        let open = self.advance().unwrap_or('(');
        let close = match open {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        let (mut items, mut tail, mut is_infix) = (Vec::new(), None, false);
        loop {
            match self.token()? {
                Token::Datum(item) if tail.is_none() => items.push(item),
                Token::Dot if tail.is_none() && !is_infix && !items.is_empty() => {
                    tail = Some(self.datum_after(self.offset - 1, ".")?)
                }
                // `(a . < . b)` means `(< a b)`.
                Token::Dot if !is_infix && let Some(operator) = tail.take() => {
                    items.insert(0, operator);
                    items.push(self.datum_after(self.offset - 1, ".")?);
                    is_infix = true;
                }
                Token::Datum(_) | Token::Dot => return Err(self.misplaced_dot()),
                Token::Close(bracket) if bracket == close => break,
                Token::Close(bracket) => {
                    let message = format!("expected `{close}` to close `{open}`, found `{bracket}`");
                    return Err(self.problem(self.offset - 1, message));
                }
                Token::End => return Err(unfinished(start, format!("this `{open}` is never closed"))),
            }
        }
        Ok(match tail {
            Some(tail) => Datum::dotted(items, tail, &self.span_from(start)).kind.clone(),
            None => Kind::List(items.into()),
        })
    }

    fn abbreviation(&mut self, start: usize) -> Result<Kind> {
        let name = match self.advance_plain() {
            Some('\'') => "quote",
            Some('`') => "quasiquote",
            _ if self.take("@") => "unquote-splicing",
            _ => "unquote",
        };
        let head = Datum { kind: Kind::Symbol(Identifier::new(name)), span: self.span_from(start) };
        Ok(Kind::List([head, self.datum_after(start, name)?].into()))
    }

    fn datum_after(&mut self, start: usize, what: &str) -> Result<Datum> {
        let message = || format!("something must follow this `{what}`");
        match self.token()? {
            Token::Datum(datum) => Ok(datum),
            Token::End => Err(unfinished(start, message())),
            Token::Close(_) | Token::Dot => Err(self.problem(start, message())),
        }
    }

    fn skip_blanks(&mut self) -> Result<()> {
        while let Some(next) = self.peek_plain() {
            let start = self.offset;
            if next.is_whitespace() {
                self.advance_plain();
            } else if next == ';' || (next == '#' && (self.take("#!/") || self.take("#! "))) {
                while self.advance().is_some_and(|character| character != '\n') {}
            } else if next == '#' && self.take("#|") {
                self.skip_block_comment(start)?;
            } else if next == '#' && self.take("#;") {
                self.nested(start, |reader| reader.datum_after(start, "#;"))?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn skip_block_comment(&mut self, start: usize) -> Result<()> {
        let mut open = 1;
        while open > 0 {
            if self.peek().is_none() {
                return Err(unfinished(start, "this `#|` comment is never closed".into()));
            } else if self.take("|#") {
                open -= 1;
            } else if self.take("#|") {
                open += 1;
            } else {
                self.advance();
            }
        }
        Ok(())
    }

    fn rest(&self) -> &str {
        &self.feed.text()[self.offset..]
    }

    fn peek(&mut self) -> Option<char> {
        while self.rest().is_empty() && self.feed.extend() {}
        self.rest().chars().next()
    }

    fn advance(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.offset += character.len_utf8())
    }

    fn peek_plain(&mut self) -> Option<char> {
        self.peek().map(plain)
    }

    fn advance_plain(&mut self) -> Option<char> {
        let offset = self.offset;
        let typed = self.advance()?;
        if plain(typed) != typed {
            self.repairs.push(Repair { offset, plain: plain(typed) });
        }
        Some(plain(typed))
    }

    fn take(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.offset += if found { expected.len() } else { 0 };
        found
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(&self.source, if self.source.text().is_empty() { 0..0 } else { start..self.offset })
    }

    fn problem(&self, start: usize, message: impl Into<String>) -> ReadError {
        ReadError { message: message.into(), bytes: start..self.offset, unfinished: false }
    }

    fn misplaced_dot(&self) -> ReadError {
        let last = self.feed.text().floor_char_boundary(self.offset - 1);
        self.problem(last, "a dot may stand only before the last item of a list")
    }
}

fn unfinished(start: usize, message: String) -> ReadError {
    ReadError { message, bytes: start..start, unfinished: true }
}

/// The character that was typed before a word processor replaced it.
fn plain(character: char) -> char {
    match character {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '\u{a0}' | '\u{2007}' | '\u{202f}' | '\u{200b}' | '\u{feff}' => ' ',
        other => other,
    }
}
