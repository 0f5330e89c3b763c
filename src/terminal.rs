//! Text for a terminal: cut or wrapped to fit, and unable to steer it.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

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

/// A program's output with its colours, tabs and line breaks, and no other control sequence.
pub fn colours_only(output: &str) -> String {
    let mut filter = Filter { text: String::new(), coloured: false };
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    output.bytes().for_each(|byte| parser.advance(&mut filter, byte));
    if filter.coloured {
        filter.text.push_str("\x1b[0m");
    }
    filter.text
}

/// Whether a character moves the cursor, starts a sequence or turns the writing direction round.
pub fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

struct Filter {
    text: String,
    coloured: bool,
}

impl Perform for Filter {
    fn print(&mut self, character: char) {
        if !steers(character) {
            self.text.push(character);
        }
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\n' | b'\t') {
            self.text.push(char::from(byte));
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], overflowed: bool, action: u8) {
        if action == b'm' && intermediates.is_empty() && !overflowed {
            let spell = |parts: &[u16]| parts.iter().map(u16::to_string).collect::<Vec<_>>().join(":");
            self.text += &format!("\x1b[{}m", parameters.iter().map(spell).collect::<Vec<_>>().join(";"));
            self.coloured = true;
        }
    }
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
