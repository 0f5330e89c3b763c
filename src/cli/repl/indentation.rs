//! Where the next line of an unfinished entry starts.

use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext, RepeatCount};

use crate::syntax::{Lexeme, lexemes};

pub const PROMPT: &str = "> ";

/// Makes Enter, at the end of an entry with an open bracket, start an indented line.
pub struct Indenter;

impl ConditionalEventHandler for Indenter {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let column = next_column(context.line()).filter(|_| context.pos() == context.line().len())?;
        Some(Cmd::Insert(1, format!("\n{:column$}", "")))
    }
}

/// As in DrRacket: a body goes two columns in, and any other item under the first operand.
fn next_column(entry: &str) -> Option<usize> {
    // The first line stands to the right of the prompt.
    let text = format!("{:1$}{entry}", "", PROMPT.len());
    let all = lexemes(&text)?;
    let mut open = Vec::new();
    for (index, lexeme) in all.iter().enumerate() {
        if lexeme.opens() {
            open.push(index);
        } else if lexeme.closes() {
            open.pop()?;
        }
    }
    let has_body = |head: &Lexeme| {
        let is_loop = matches!(head.text.split(['/', '*']).next(), Some("for" | "let" | "letrec" | "match"));
        is_loop
            || head.text.starts_with("define")
            || "lambda λ begin when unless case do local".split(' ').any(|form| form == head.text)
    };
    Some(match &all[open.pop()?..] {
        [bracket, head, ..] if has_body(head) => bracket.column + 2,
        [_, head, operand, ..] if !head.opens() && head.text != "'" && operand.line == head.line => operand.column,
        [bracket, ..] => bracket.column + 1,
        [] => 0,
    })
}

#[cfg(test)]
mod tests {
    use super::next_column;

    #[test]
    fn a_line_starts_where_drracket_would_put_it() {
        for (entry, column) in [
            ("(define (f x)", Some(4)),
            ("(define (f x)\n    (if (null? x) ; (", Some(8)),
            ("(cond [(f \")\") 1]", Some(8)),
            ("(let ([a 1]", Some(8)),
            ("(format", Some(3)),
            ("(f 1)", None),
            ("(f \"open", None),
        ] {
            assert_eq!(next_column(entry), column, "{entry}");
        }
    }
}
