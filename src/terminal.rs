//! Text for a terminal: cut or wrapped to fit, and unable to steer it.

use std::fmt;

use anstyle_parse::{Params, Parser, Perform};

/// Advice that names a flag or a terminal's key, or what stands for it in the page, which has neither.
pub const fn command_or_page(command: &'static str, page: &'static str) -> &'static str {
    if cfg!(feature = "cli") { command } else { page }
}

/// One line of text, with every control character spelt out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line
}

/// Like [`printable`], for text whose line breaks are meant.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// The first `limit` characters, with an ellipsis if there were more.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Lines of at most `width` bytes, each with as many of the words as fit. A word is never broken.
pub fn filled<'a>(words: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// Whether a character moves the cursor, starts a sequence or turns the writing direction round.
pub fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A part of a program's output that is safe to pass on.
pub enum Piece {
    /// A visible character, a tab or a line break.
    Character(char),
    /// The parameters of a sequence that sets a colour or a style. Each is a code with the parts that colons join to it.
    Style(Vec<Vec<u16>>),
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Piece::Character(character) => write!(f, "{character}"),
            Piece::Style(parameters) => {
                let spell = |parts: &Vec<u16>| parts.iter().map(u16::to_string).collect::<Vec<_>>().join(":");
                write!(f, "\x1b[{}m", parameters.iter().map(spell).collect::<Vec<_>>().join(";"))
            }
        }
    }
}

/// Reads a program's output, and drops every control sequence but the styles. One may be split between two calls.
#[derive(Default)]
pub struct Scanner(Parser);

impl Scanner {
    pub fn scan(&mut self, output: &str) -> Vec<Piece> {
        let mut pieces = Pieces(Vec::new());
        for byte in output.bytes() {
            self.0.advance(&mut pieces, byte);
        }
        pieces.0
    }
}

struct Pieces(Vec<Piece>);

impl Perform for Pieces {
    fn print(&mut self, character: char) {
        if !steers(character) {
            self.0.push(Piece::Character(character));
        }
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\n' | b'\t') {
            self.0.push(Piece::Character(byte.into()));
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], overflowed: bool, action: u8) {
        if action == b'm' && intermediates.is_empty() && !overflowed {
            self.0.push(Piece::Style(parameters.iter().map(Vec::from).collect()));
        }
    }
}

/// The pieces as text, after which the colours are switched off.
pub fn joined(pieces: &[Piece]) -> String {
    let text: String = pieces.iter().map(Piece::to_string).collect();
    if pieces.iter().any(|piece| matches!(piece, Piece::Style(_))) { text + "\x1b[0m" } else { text }
}

/// A program's output with its colours, tabs and line breaks, and no other control sequence.
pub fn colours_only(output: &str) -> String {
    joined(&Scanner::default().scan(output))
}

pub fn without_colours(output: &str) -> String {
    let pieces = Scanner::default().scan(output);
    pieces.iter().filter(|piece| matches!(piece, Piece::Character(_))).map(Piece::to_string).collect()
}

/// Such as "1 game" or "2 games".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}●"), "a\\u{1b}[2J\\n\\u{202e}●");
    }

    #[test]
    fn colours_pass_and_are_switched_off_at_the_end() {
        let output = "\x1b[2J\x1b]0;title\x07\x1b[1;31m●\r\x08\u{9b}\n\x1b[>4;2m";
        assert_eq!(colours_only(output), "\x1b[1;31m●\n\x1b[0m");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!((clipped("●○●", 2), clipped("●○", 2)), ("●○…".into(), "●○".into()));
    }
}
