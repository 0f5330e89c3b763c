//! What a course calls the assignment's functions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Function;

/// What stands for a student's initials.
pub const PLACEHOLDER: &str = "XXX";

/// The names that an instructor has changed, each under its original. None has the prefix.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spelling(pub BTreeMap<String, String>);

impl Spelling {
    /// Those that can be changed.
    pub fn originals() -> impl Iterator<Item = String> {
        Function::ALL.iter().map(ToString::to_string).chain(["Game".into(), "ChooseMove".into()])
    }

    pub fn of(&self, original: impl ToString) -> String {
        let original = original.to_string();
        self.0.get(&original).cloned().unwrap_or(original)
    }

    /// The prefix and the function of a name that ends in a function's, in any letter case.
    pub fn split<'a>(&self, name: &'a str) -> Option<(&'a str, Function)> {
        let split = |function| {
            let ending = self.of(function);
            let (prefix, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            rest.eq_ignore_ascii_case(&ending).then_some((prefix, function))
        };
        // WillWinP ends in WinP too.
        Function::ALL.into_iter().filter_map(split).min_by_key(|(prefix, _)| prefix.len())
    }

    /// A text that was written with XXX and the original names, as it is for one student of this course.
    pub fn respell(&self, text: &str, prefix: &str) -> String {
        let mut respelt = String::new();
        for piece in text.split_inclusive(|character| !is_name_character(character)) {
            let word = piece.trim_end_matches(|character| !is_name_character(character));
            match word.strip_prefix(PLACEHOLDER) {
                Some(original) => respelt += &format!("{prefix}{}{}", self.of(original), &piece[word.len()..]),
                None => respelt += piece,
            }
        }
        respelt
    }
}

/// Whether it can stand in a name, and ends no sentence.
pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "-_?!*+/<>=$%&^~".contains(character)
}
