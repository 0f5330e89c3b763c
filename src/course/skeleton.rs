//! What `qubic new` prints: `scheme/skeleton.scm` with its `{holes}` filled in for an assignment.

use std::str::FromStr;

use super::{Assignment, Function, PLACEHOLDER};
use crate::terminal::filled;

const SKELETON: &str = include_str!("../../scheme/skeleton.scm");
const COMMENT_WIDTH: usize = 92;

/// The prefix of a student's functions.
#[derive(Clone, Debug)]
pub struct Initials(String);

#[derive(Debug, thiserror::Error)]
#[error("initials start with a letter, and hold only letters, digits, - and _")]
pub struct BadInitials;

impl FromStr for Initials {
    type Err = BadInitials;

    fn from_str(text: &str) -> Result<Initials, Self::Err> {
        let fits = text.starts_with(char::is_alphabetic)
            && text.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
        if fits { Ok(Initials(text.into())) } else { Err(BadInitials) }
    }
}

/// `flags` are those with which the commands follow this assignment.
pub fn skeleton(Initials(initials): &Initials, assignment: &Assignment, flags: &str) -> String {
    let is_unwanted = |paragraph: &&str| {
        let mut unwanted = Function::ALL.into_iter().filter(|function| !assignment.required.contains(function));
        unwanted.any(|function| {
            defines(paragraph, function) || function == Function::MakeMove && defines(paragraph, "ChooseMove")
        })
    };
    let paragraphs: Vec<&str> = SKELETON.split_inclusive("\n\n").filter(|paragraph| !is_unwanted(paragraph)).collect();
    let rules = assignment.word("{rules} Replace each part that is marked TODO.", initials);
    let text = paragraphs.concat().replace("{rules}", &filled(rules.split(' '), COMMENT_WIDTH).join("\n;;; "));
    let text = assignment.word(text.trim_end(), initials) + "\n";
    text.replacen("{flags}", flags, 2).replacen("{heading}", &assignment.heading(), 1)
}

/// A call of a function with its parameters' names, and what the skeleton says that it must do.
pub fn duty(function: Function, assignment: &Assignment) -> [String; 2] {
    let paragraph = SKELETON.split("\n\n").find(|paragraph| defines(paragraph, function));
    let parts = paragraph.and_then(|paragraph| paragraph.strip_prefix(";; ")?.split_once("\n(define "));
    let (comment, definition) = parts.expect("the skeleton explains each function");
    [definition.lines().next().unwrap_or_default(), comment].map(|text| assignment.word(text, PLACEHOLDER))
}

fn defines(paragraph: &str, name: impl ToString) -> bool {
    paragraph.contains(&format!("(define ({PLACEHOLDER}{}", name.to_string()))
}
