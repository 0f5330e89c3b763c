//! Text as a flat run of brackets and atoms, for code that must make sense of brackets that do not match.

use super::Reader;

/// A bracket, a quotation mark or an atom, with its place on the page.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    /// Empty for a closing bracket of any kind, which a repair has added.
    pub text: &'a str,
    /// Counted from 0, like the column.
    pub line: usize,
    pub column: usize,
    /// The column of the first lexeme on its line.
    pub indent: usize,
}

impl Lexeme<'_> {
    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}" | "")
    }

    /// Where it starts in the text that it was found in.
    pub fn offset_in(&self, text: &str) -> usize {
        self.text.as_ptr().addr() - text.as_ptr().addr()
    }

    pub fn starts_line(&self) -> bool {
        self.column == self.indent
    }
}

/// The column after this text, which starts in `column`. A tab is taken to be four wide.
pub fn column_after(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, character| match character {
        '\n' => 0,
        '\t' => column / 4 * 4 + 4,
        _ => column + 1,
    })
}

/// All the lexemes after any header, unless an atom or a comment cannot be read.
pub fn lexemes(text: &str) -> Option<Vec<Lexeme<'_>>> {
    let (mut reader, mut found) = (Reader::without_spans(text, 0), Vec::<Lexeme>::new());
    let (mut line, mut column, mut counted) = (0, 0, 0);
    reader.header().ok()?;
    loop {
        reader.skip_blanks().ok()?;
        let start = reader.offset;
        match reader.peek_plain() {
            None => return Some(found),
            Some('(' | '[' | '{' | ')' | ']' | '}' | '\'' | '`' | ',') => _ = reader.advance(),
            // A vector's `#` marks data, as a quotation mark does.
            Some('#') if reader.rest()[1..].starts_with(['(', '[', '{']) => _ = reader.advance(),
            Some(_) => _ = reader.token().ok()?,
        }
        line += text[counted..start].matches('\n').count();
        column = column_after(column, &text[counted..start]);
        counted = start;
        let indent = found.last().filter(|last| last.line == line).map_or(column, |last| last.indent);
        found.push(Lexeme { text: &text[start..reader.offset], line, column, indent });
    }
}
