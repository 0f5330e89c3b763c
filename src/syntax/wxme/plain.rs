//! Plain text for what an editor shows otherwise.

use crate::syntax::lexemes;

/// These mark a picture, and a box that is no comment, until the text around them is known. Each reads as a name.
pub const PICTURE: &str = " \u{fffc} ";
pub const BOX: &str = " \u{fffb} ";

/// The same code with no line breaks, and so with no comments, as a collapsed expression takes one line.
pub fn on_one_line(code: &str) -> String {
    let Some(lexemes) = lexemes(code) else { return code.into() };
    let (mut line, mut end) = (String::new(), 0);
    for lexeme in lexemes {
        let start = lexeme.offset_in(code);
        if start > end {
            line.push(' ');
        }
        end = start + lexeme.text.len();
        match lexeme.text {
            "#\\\n" => line.push_str("#\\newline"),
            // A backslash may have escaped a line break, which is then left as it is.
            text if text.starts_with('"') && !text.contains("\\\n") => line.push_str(&text.replace('\n', "\\n")),
            text => line.push_str(text),
        }
    }
    line
}

/// Drops each mark, except within a form. There it is an operand, so an expression takes its place.
pub fn without_marks(text: &str) -> String {
    let (mut plain, mut copied) = (String::new(), 0);
    let (mut depth, mut pictures) = (0, 0);
    for lexeme in lexemes(text).unwrap_or_default() {
        depth += i64::from(lexeme.opens()) - i64::from(lexeme.closes());
        let expression = if depth > 0 && lexeme.text == PICTURE.trim() {
            pictures += 1;
            format!("\"[picture {pictures}]\"")
        } else if depth > 0 && lexeme.text == BOX.trim() {
            "(error \"this kind of DrRacket box is not supported\")".into()
        } else {
            continue;
        };
        let start = lexeme.offset_in(text);
        plain += &text[copied..start];
        plain += &expression;
        copied = start + lexeme.text.len();
    }
    plain += &text[copied..];
    plain.replace(PICTURE.trim(), "").replace(BOX.trim(), "")
}
