//! Finds the line on which a closing quote is missing. The reader takes all up to the next quote for the string.

use std::rc::Rc;

use crate::syntax::{Diagnostic, Edit, Reader, Source, Span};

/// Each repair is tried by reading the whole text again.
const TEXT_LIMIT: usize = 256 << 10;
const REPAIR_LIMIT: usize = 60;

/// The first quote whose addition lets the whole text be read, on a line with an odd number of them.
pub fn repair(text: &str) -> Option<Edit> {
    let mut places = Vec::new();
    for line in text.split('\n').filter(|_| text.len() <= TEXT_LIMIT) {
        let is_quote = |&(at, _): &(usize, &str)| !line[..at].ends_with('\\');
        let quotes: Vec<_> = line.match_indices('"').filter(is_quote).collect();
        if quotes.len() % 2 == 1 {
            let brackets = line.match_indices([')', ']']).map(|(at, _)| at).filter(|&at| at > quotes[0].0);
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            places.extend(brackets.chain([line.len()]).map(|at| start + at));
        }
    }
    let mut repairs = places.into_iter().take(REPAIR_LIMIT).map(|at| Edit { bytes: at..at, text: "\"".into() });
    repairs.find(|repair| Reader::first_error(&repair.applied_to(text)).is_none())
}

/// The error for a text that a quote would repair, at the quote that opens the string.
pub fn unclosed_string(source: &Rc<Source>) -> Option<Diagnostic> {
    let end = repair(source.text())?.bytes.start;
    let start = source.text()[..end].rfind('"')?;
    let string = Span::new(source, start..end);
    let note = format!("a quote is probably missing on line {}", string.line());
    Some(string.diagnostic("this string is never closed").with_note(note))
}
