//! Blots an author out of what their program prints, for a fair vote.

use crate::submission::folded;
use crate::terminal::{Piece, Scanner, joined};

/// What could give an author away.
pub struct Signature<'a> {
    /// Canvas runs a name together, as in `alvarezmaria`, and then there is only one.
    words: Vec<String>,
    prefix: &'a str,
    id: String,
}

impl<'a> Signature<'a> {
    pub fn new(name: &str, prefix: &'a str, id: &str) -> Signature<'a> {
        let words = name.split([' ', '_', '-', ',', '/']).map(folded).filter(|word| word.contains(char::is_alphabetic));
        Signature { words: words.collect(), prefix, id: folded(id) }
    }

    pub fn blot_out(&self, printed: &str) -> String {
        let mut pieces = Scanner::default().scan(printed);
        // A change of colour does not end a word.
        let mut characters: Vec<&mut char> = Vec::new();
        for piece in &mut pieces {
            if let Piece::Character(character) = piece {
                characters.push(character);
            }
        }
        let text: Vec<char> = characters.iter().map(|character| **character).collect();
        let is_letter = |at: usize| text.get(at).is_some_and(|character| character.is_alphanumeric());
        let is_lone = |at: usize| is_letter(at) && !is_letter(at + 1) && (at == 0 || !is_letter(at - 1));
        let mut blots = email_addresses(&text);
        let mut at = 0;
        while at < text.len() {
            let mut word: Vec<usize> = (at..).take_while(|&at| is_letter(at)).collect();
            // Lone letters make a word too, as in `R.C.` or `M A R I A`.
            while let Some(&last) = word.last().filter(|&&last| is_lone(last))
                && let Some(next) = (last + 2..=last + 3).find(|&at| is_letter(at)).filter(|&at| is_lone(at))
                && !text[last..next].contains(&'\n')
            {
                word.push(next);
            }
            at = word.last().unwrap_or(&at) + 1;
            if self.is_in(&word.iter().map(|&at| text[at]).collect::<String>()) {
                blots.extend(word);
            }
        }
        for at in blots {
            *characters[at] = '░';
        }
        joined(&pieces)
    }

    fn is_in(&self, printed: &str) -> bool {
        let (word, name) = (folded(printed), self.words.concat());
        let length = word.chars().count();
        if self.id.len() >= 3 && word == self.id {
            return true;
        }
        // Initials such as XO would blot out markers.
        if length < 2 || word.chars().all(|letter| "xo".contains(letter) || letter.is_numeric()) {
            return false;
        }
        let is_part = name.starts_with(&word) || name.ends_with(&word) || length > 2 && name.contains(&word);
        let has_part = self.words.iter().any(|own| *own == word || own.len() > 3 && word.contains(own));
        // As in `ABShowGame`.
        let is_function = |rest: &str| rest.starts_with(char::is_uppercase) && rest.contains(char::is_lowercase);
        let has_prefix = word == folded(self.prefix) || printed.strip_prefix(self.prefix).is_some_and(is_function);
        let is_initial = |letter| self.words.iter().any(|own| own.starts_with(letter));
        let are_initials = match &self.words[..] {
            [whole] => word.chars().all(|letter| whole.contains(letter)) && word.chars().any(is_initial),
            _ => word.chars().all(is_initial),
        };
        let is_short_and_upper = length <= 3 && !printed.contains(char::is_lowercase);
        is_part || has_part || has_prefix && !self.prefix.is_empty() || are_initials && is_short_and_upper
    }
}

/// The indices of their characters.
fn email_addresses(text: &[char]) -> Vec<usize> {
    let is_part = |character: char| character.is_alphanumeric() || "@._-+".contains(character);
    let indices = Vec::from_iter(0..text.len());
    let is_address = |word: &&[usize]| {
        let word: String = word.iter().map(|&at| text[at]).collect();
        // A board may be drawn with `@` and `.`, but not with a word such as `edu`.
        let ending = word.split_once('@').and_then(|(_, host)| host.trim_end_matches('.').rsplit_once('.'));
        ending.is_some_and(|(_, ending)| {
            ending.len() > 1 && ending.contains(|letter| matches!(letter, 'a'..='n' | 'p'..='w'))
        })
    };
    indices.split(|&at| !is_part(text[at])).filter(is_address).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_initials_prefixes_and_ids_go() {
        for name in ["alvarezmaria", "María Álvarez"] {
            let blotted = |printed| Signature::new(name, "MJ", "1101").blot_out(printed);
            assert_eq!(blotted("By Maria ALVAREZ, 1101"), "By ░░░░░ ░░░░░░░, ░░░░");
            assert_eq!(blotted("<malv7@uni.edu>"), "<░░░░░░░░░░░░░>");
            assert_eq!(blotted("M.A. and M A R Í A\n[MJShowGame]"), "░.░. and ░ ░ ░ ░ ░\n[░░░░░░░░░░]");
            assert_eq!(blotted("\x1b[31mm\x1b[32mj's"), "\x1b[31m░\x1b[32m░'s\x1b[0m");
        }
    }

    #[test]
    fn labels_and_markers_stay() {
        let picture = "Plane 1\n  A B C D\n4 |X.O.| XO 0120 ● @..o.xx";
        assert_eq!(Signature::new("Xi Oh 10", "AB", "7").blot_out(picture), picture);
    }
}
