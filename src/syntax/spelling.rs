//! How characters, strings and symbols are spelt so that the reader gives them back, and how names are misspelt.

use std::fmt::{self, Write};

use super::Number;

/// The first name of a character is the one that is written.
pub const CHARACTER_NAMES: [(&str, char); 12] = [
    ("space", ' '),
    ("newline", '\n'),
    ("linefeed", '\n'),
    ("tab", '\t'),
    ("return", '\r'),
    ("nul", '\0'),
    ("null", '\0'),
    ("backspace", '\x08'),
    ("vtab", '\x0b'),
    ("page", '\x0c'),
    ("rubout", '\x7f'),
    ("delete", '\x7f'),
];

/// The letter after a backslash in a string, and what it stands for.
pub const STRING_ESCAPES: [(char, char); 10] = [
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('e', '\x1b'),
    ('"', '"'),
    ('\\', '\\'),
];

pub fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || "()[]{}\",'`;".contains(character)
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{feff}')
}

pub fn write_character(out: &mut impl Write, character: char) -> fmt::Result {
    match CHARACTER_NAMES.iter().find(|(_, named)| *named == character) {
        Some((name, _)) => write!(out, "#\\{name}"),
        None if is_invisible(character) || character.is_whitespace() => write!(out, "#\\u{:04X}", u32::from(character)),
        None => write!(out, "#\\{character}"),
    }
}

pub fn write_string(out: &mut impl Write, characters: impl Iterator<Item = char>) -> fmt::Result {
    out.write_char('"')?;
    for character in characters {
        match STRING_ESCAPES.iter().find(|(_, meant)| *meant == character) {
            Some((letter, _)) => write!(out, "\\{letter}"),
            None if is_invisible(character) => write!(out, "\\u{:04X}", u32::from(character)),
            None => out.write_char(character),
        }?;
    }
    out.write_char('"')
}

pub fn write_symbol(out: &mut impl Write, name: &str) -> fmt::Result {
    let is_special = |character| is_delimiter(character) || character == '\\' || character == '|';
    let reads_otherwise = matches!(name, "" | ".")
        || (name.starts_with('#') && !name.starts_with("#%"))
        || !matches!(Number::parse(name, 10), Ok(None));
    if name.contains('|') {
        name.chars()
            .try_for_each(|character| write!(out, "{}{character}", if is_special(character) { "\\" } else { "" }))
    } else if reads_otherwise || name.contains(is_special) {
        write!(out, "|{name}|")
    } else {
        out.write_str(name)
    }
}

/// The candidate that `name` is most likely a typo of. The earliest of equally near ones wins.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = name.to_lowercase();
    let length = wanted.chars().count();
    let allowed = match length {
        0..=2 => 0,
        3..=7 => 1,
        8..=13 => 2,
        _ => 3,
    };
    // A short word with one letter changed is usually another word: `col` is no typo of `cos`.
    let letters = |word: &str| word.to_lowercase().chars().collect::<std::collections::BTreeSet<_>>();
    let is_another_word =
        |other: &str| length <= 4 && other.chars().count() == length && letters(other) != letters(name);
    let plausible = candidates
        .into_iter()
        .filter(|other| *other != name && !is_another_word(other) && other.len().abs_diff(name.len()) <= allowed + 2);
    let distances = plausible.map(|other| (strsim::osa_distance(&wanted, &other.to_lowercase()), other));
    distances.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_near_names_are_suggested() {
        let names = ["XXXWinP", "XXXWillWinP", "car", "y", "recur", "cos"];
        let guesses = ["xxxwinp", "XXXWilWinP", "cra", "x", "board", "return", "col"].map(|typo| nearest(typo, names));
        assert_eq!(guesses, [Some("XXXWinP"), Some("XXXWillWinP"), Some("car"), None, None, None, None]);
    }
}
