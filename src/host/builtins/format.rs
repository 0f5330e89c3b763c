//! The `~` directives of `format`, `printf` and `error`.

use crate::host::value::{Spelling, Style, safepoint};
use crate::host::{Exception, Fallible, Value};
use crate::syntax::Number;

pub fn format(pattern: &str, values: &[Value]) -> Fallible<String> {
    format_in(Spelling::Racket, pattern, values)
}

pub fn format_in(spelling: Spelling, pattern: &str, values: &[Value]) -> Fallible<String> {
    let (mut text, mut unused) = (String::new(), values.iter());
    let mut characters = pattern.chars().peekable();
    let mismatch =
        || Exception::refusal(format!("the format {pattern:?} does not fit the {} values given", values.len()));
    while let Some(character) = characters.next() {
        if character != '~' {
            text.push(character);
            continue;
        }
        let mut next = || unused.next().ok_or_else(mismatch);
        let has_dot = characters.next_if_eq(&'.').is_some();
        let fitted = |shown| if has_dot { cut_short(shown) } else { shown };
        match characters.next().map(|directive| directive.to_ascii_lowercase()) {
            Some('~') => text.push('~'),
            Some('n' | '%') => text.push('\n'),
            Some('a') => text += &fitted(next()?.show_in(spelling, Style::Display)?),
            Some('s') => text += &fitted(next()?.show_in(spelling, Style::Write)?),
            Some('v') => text += &fitted(next()?.show_in(spelling, Style::Print)?),
            Some('e') => text += &cut_short(next()?.show_in(spelling, Style::Print)?),
            Some('c') => text.push(next()?.get()?),
            Some('b') => text += &super::numbers::spell(&next()?.get::<Number>()?, 2)?,
            Some('o') => text += &super::numbers::spell(&next()?.get::<Number>()?, 8)?,
            Some('x') => text += &super::numbers::spell(&next()?.get::<Number>()?, 16)?,
            Some(blank) if blank.is_whitespace() => {
                let mut breaks = usize::from(blank == '\n');
                while let Some(skipped) =
                    characters.next_if(|&next| next.is_whitespace() && (next, breaks) != ('\n', 1))
                {
                    breaks += usize::from(skipped == '\n');
                }
            }
            other => {
                let directive = other.unwrap_or(' ');
                return Err(Exception::refusal(format!("~{directive} is no directive; write ~~ for a tilde")));
            }
        }
        safepoint::reserve_memory(text.len(), size_of::<char>())?;
    }
    if unused.next().is_some() { Err(mismatch()) } else { Ok(text) }
}

fn cut_short(text: String) -> String {
    const ERROR_PRINT_WIDTH: usize = 256;
    if text.chars().count() <= ERROR_PRINT_WIDTH {
        return text;
    }
    text.chars().take(ERROR_PRINT_WIDTH - 3).chain("...".chars()).collect()
}
