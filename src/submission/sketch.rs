//! What a text defines and loads, going by its words alone. That works even if its brackets do not match.

use super::Function;
use crate::syntax::{Lexeme, lexemes};

/// The forms that bring in another file.
pub(super) const LOADERS: [&str; 5] = ["require", "#%require", "include", "load", "load-relative"];

#[derive(PartialEq, Eq)]
pub(super) struct Definition<'a> {
    pub name: &'a str,
    /// All that follows the name.
    pub words: Vec<&'a str>,
    /// Unknown unless it is written as `(define (name ...) ...)`.
    has_parameters: Option<bool>,
}

impl Definition<'_> {
    /// Which of the assignment's functions it is, with its prefix. `(TestWinP)` is none, as it takes no move.
    pub fn function(&self) -> Option<(&str, Function)> {
        // From the end, so that WillWinP is tried before the WinP within it.
        let (prefix, function) =
            Function::ALL.into_iter().rev().find_map(|function| Some((function.prefix_in(self.name)?, function)))?;
        (self.has_parameters != Some(function.arities() == [0])).then_some((prefix, function))
    }
}

/// The definitions that stand within no other.
pub(super) fn definitions(text: &str) -> Vec<Definition<'_>> {
    let (all, mut found) = (words(text), Vec::new());
    let mut rest = &all[..];
    while let Some(start) = (0..rest.len()).find(|&at| starts_definition(&rest[at..])) {
        let form;
        (form, rest) = rest[start..].split_at(extent(&rest[start..]));
        let (name, after, has_parameters) = match &form[2.min(form.len())..] {
            [open, name, after @ ..] if open.opens() => (name, after, after.first().map(|next| !next.closes())),
            [name, after @ ..] => (name, after, None),
            [] => continue,
        };
        found.push(Definition { name: name.text, words: after.iter().map(|word| word.text).collect(), has_parameters });
    }
    found
}

/// The files that a text asks for in the plainest way.
pub(super) fn loads(text: &str) -> Vec<String> {
    let name = |form: &[Lexeme]| {
        let quoted = form[2].text.strip_prefix('"')?.strip_suffix('"')?;
        (form[0].opens() && LOADERS.contains(&form[1].text)).then(|| quoted.into())
    };
    words(text).windows(3).filter_map(name).collect()
}

fn words(text: &str) -> Vec<Lexeme<'_>> {
    // A string that is never closed spoils only its own line.
    let line_by_line = || {
        let placed = |(line, text)| lexemes(text).into_iter().flatten().map(move |word| Lexeme { line, ..word });
        text.lines().enumerate().flat_map(placed).collect()
    };
    lexemes(text).unwrap_or_else(line_by_line)
}

fn starts_definition(words: &[Lexeme]) -> bool {
    matches!(words, [open, head, ..] if open.opens() && matches!(head.text, "define" | "define/contract"))
}

/// How many words the first form has. If a bracket is missing, it ends at the next definition that is not indented.
fn extent(words: &[Lexeme]) -> usize {
    let mut depth = 0;
    for (index, word) in words.iter().enumerate() {
        if index > 0 && word.column <= words[0].indent && starts_definition(&words[index..]) {
            return index;
        }
        depth += i64::from(word.opens()) - i64::from(word.closes());
        if depth == 0 {
            return index + 1;
        }
    }
    words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_found_past_a_missing_bracket_and_an_open_string() {
        let text = "; (define (no) 1)\n(define (a x)\n  (define inner 1) (f x)\n(define b \"open)\n(define (c) 1) (load \"d\")";
        assert_eq!(Vec::from_iter(definitions(text).iter().map(|definition| definition.name)), ["a", "c"]);
        assert_eq!(loads(text), ["d"]);
    }
}
