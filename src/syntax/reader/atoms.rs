//! Strings, characters, numbers and symbols.

use super::{Reader, Result, TextInput, plain, unfinished};
use crate::syntax::number::NO_COMPLEX;
use crate::syntax::spelling::{CHARACTER_NAMES, STRING_ESCAPES, is_delimiter};
use crate::syntax::{Datum, Identifier, Kind, Number};

/// Racket's `#` notations that the dialect lacks: how each starts, how much of that comes before a datum, and its name.
const UNSUPPORTED: [(&str, usize, &str); 12] = [
    ("#rx", 3, "regular expressions"),
    ("#px", 3, "regular expressions"),
    ("#\"", 1, "byte strings"),
    ("#'", 2, "syntax objects"),
    ("#`", 2, "syntax objects"),
    ("#,@", 3, "syntax objects"),
    ("#,", 2, "syntax objects"),
    ("#hasheqv", 8, "hash table literals"),
    ("#hasheq", 7, "hash table literals"),
    ("#hash", 5, "hash table literals"),
    ("#&", 2, "box literals"),
    ("#s(", 2, "prefab structures"),
];
/// These change how the text after them is read, so they cannot be skipped.
const UNREADABLE: [(&str, &str); 2] = [("#<<", "here strings"), ("#ci", "case-insensitive names")];

impl<F: TextInput> Reader<F> {
    /// Anything without brackets or quotes; `None` is a lone dot.
    pub(super) fn atom(&mut self) -> Result<Option<Kind>> {
        let start = self.offset;
        if self.take("#\\") {
            return self.character(start).map(Some);
        }
        if let Some((opening, length, feature)) = UNSUPPORTED.iter().find(|entry| self.rest().starts_with(entry.0)) {
            self.offset += length;
            self.nested(start, |reader| reader.datum_after(start, opening))?;
            return Ok(Some(self.refusal(start, &format!("{feature} (`{opening}`) are not supported"))));
        }
        if let Some((opening, feature)) = UNREADABLE.iter().find(|(opening, _)| self.rest().starts_with(opening)) {
            self.take(opening);
            return Err(self.problem(start, format!("{feature} (`{opening}`) are not supported")));
        }
        let (word, escaped) = self.word()?;
        let symbol = || Kind::Symbol(Identifier::new(&word));
        Ok(Some(match word.as_str() {
            _ if escaped => symbol(),
            "." => return Ok(None),
            "#t" | "#T" | "#true" => Kind::Boolean(true),
            "#f" | "#F" | "#false" => Kind::Boolean(false),
            "#lang" | "#reader" => {
                return Err(self.problem(start, format!("`{word}` may stand only at the top of a file")));
            }
            _ if word.starts_with("#:") => Kind::Keyword(word[2..].into()),
            _ => match self.number(&word) {
                Ok(Some(number)) => Kind::Number(number),
                Err(NO_COMPLEX) => self.refusal(start, NO_COMPLEX),
                Err(message) => return Err(self.problem(start, message)),
                Ok(None) if word.starts_with('#') && !word.starts_with("#%") => {
                    return Err(self.problem(start, "this use of `#` is not understood"));
                }
                Ok(None) => symbol(),
            },
        }))
    }

    fn number(&self, word: &str) -> std::result::Result<Option<Number>, &'static str> {
        if self.source.language().is_teaching() { Number::parse_exact(word) } else { Number::parse(word, 10) }
    }

    fn refusal(&self, start: usize, message: &str) -> Kind {
        Datum::refusal(message, &self.span_from(start)).kind.clone()
    }

    /// The text up to a delimiter, and whether any of it was protected by `|` or `\`.
    pub(super) fn word(&mut self) -> Result<(String, bool)> {
        let start = self.offset;
        let (mut word, mut escaped, mut barred) = (String::new(), false, false);
        while self.peek_plain().is_some_and(|next| barred || !is_delimiter(next)) {
            match self.advance() {
                Some('|') => {
                    escaped = true;
                    barred = !barred;
                }
                Some('\\') if !barred => {
                    escaped = true;
                    word.extend(self.advance());
                }
                Some(letter) if self.folds_case && !barred => word.extend(letter.to_lowercase()),
                other => word.extend(other),
            }
        }
        if barred { Err(unfinished(start, "the `|` in this name is never closed".into())) } else { Ok((word, escaped)) }
    }

    fn character(&mut self, start: usize) -> Result<Kind> {
        let first = self.advance().ok_or_else(|| unfinished(start, "a character must follow `#\\`".into()))?;
        let mut name = String::from(first);
        while first.is_alphanumeric() && self.peek().is_some_and(char::is_alphanumeric) {
            name.extend(self.advance());
        }
        let coded = |digits: &str, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        let named = || CHARACTER_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|entry| entry.1);
        let character = match first {
            _ if name.len() == first.len_utf8() => Some(first),
            'u' | 'U' | 'x' => coded(&name[1..], 16),
            '0'..='3' if name.len() == 3 => coded(&name, 8),
            _ => named(),
        };
        character.map(Kind::Character).ok_or_else(|| self.problem(start, "there is no character of this name"))
    }

    /// In a string that a straight quote opens, everything stays as typed. One from a word processor is repaired.
    pub(super) fn string(&mut self) -> Result<Kind> {
        let start = self.offset;
        let pasted = self.peek().is_some_and(|opening| plain(opening) != opening);
        self.advance_plain();
        let mut text = String::new();
        loop {
            match if pasted { self.advance_plain() } else { self.advance() } {
                None => return Err(unfinished(start, "this string is never closed".into())),
                Some('"') => return Ok(Kind::String(text.into())),
                Some('\\') => text.extend(self.escape(pasted)?),
                Some(character) => text.push(character),
            }
        }
    }

    /// What follows a backslash in a string. A line break stands for nothing.
    fn escape(&mut self, pasted: bool) -> Result<Option<char>> {
        let start = self.offset - 1;
        let meant = match self.peek() {
            Some('0'..='7') => self.code(8, 3),
            _ => match if pasted { self.advance_plain() } else { self.advance() } {
                None | Some('\n') => return Ok(None),
                Some('x') => self.code(16, 2),
                Some('u') => self.code(16, 4),
                Some('U') => self.code(16, 8),
                Some('\'') => Some('\''),
                Some(letter) => STRING_ESCAPES.iter().find(|(known, _)| *known == letter).map(|entry| entry.1),
            },
        };
        let unknown = || self.problem(start, "this escape is unknown; a backslash itself is written `\\\\`");
        Ok(Some(meant.ok_or_else(unknown)?))
    }

    fn code(&mut self, radix: u32, max_digits: usize) -> Option<char> {
        let length = self.rest().chars().take(max_digits).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&self.rest()[..length], radix).ok();
        self.offset += length;
        code.and_then(char::from_u32)
    }
}
