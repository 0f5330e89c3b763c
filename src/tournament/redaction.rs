//! Takes the author out of a program's picture of a board.

use crate::terminal::{Piece, Scanner, joined};

/// Words that label a board. Any other could be a name that we do not know of, such as a partner's.
const LABELS: &str = "board game row rows col cols column columns plane planes layer layers level levels grid \
    player players turn move moves next to top bottom front back left right red yellow blue black white empty \
    no failed showgame";

/// The picture with `·` for each letter of a word that is neither a label nor markers, or that is in `identifying`.
pub fn redacted(picture: &str, identifying: &str) -> String {
    let identifying = identifying.to_lowercase();
    let is_known = |word: &str| identifying.split(|letter: char| !letter.is_alphanumeric()).any(|known| known == word);
    let mut pieces = Scanner::default().scan(picture);
    // A change of colour does not end a word.
    let ends_word = |piece: &Piece| matches!(piece, Piece::Character(character) if !character.is_alphanumeric());
    for word in pieces.split_mut(ends_word) {
        let letters: Vec<_> = word.iter_mut().filter(|piece| matches!(piece, Piece::Character(_))).collect();
        let text = letters.iter().map(ToString::to_string).collect::<String>().to_lowercase();
        if !is_harmless(&text) || (text.len() > 1 && is_known(&text)) {
            for letter in letters {
                *letter = Piece::Character('·');
            }
        }
    }
    joined(&pieces)
}

fn is_harmless(word: &str) -> bool {
    let is_made_of = |markers: &str| word.chars().all(|character| markers.contains(character));
    // As in "plane 2", "plane2", "p2" or a plain "12".
    let stem = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_label = stem.is_empty()
        || LABELS.split(' ').any(|label| label == stem)
        || "rcplxyzbw".contains(stem) && stem.len() == 1;
    is_label && word.len() - stem.len() <= 2
        || ["xo0", "ry0", "012"].into_iter().any(is_made_of)
        || "0123456789".contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_markers_and_colours_stay() {
        let picture = "Plane 1  plane2\nrow 4 |XO.X| \x1b[1;31mR\x1b[0m 0120 ● 1234567\x1b[0m";
        assert_eq!(redacted(picture, "ann AB"), format!("{picture}\x1b[0m"));
    }

    #[test]
    fn names_initials_and_ids_go_whether_they_are_known_or_not() {
        assert_eq!(redacted("Zoë & J.D. 王 870412 board", ""), "··· & ·.·. · ······ board");
        assert_eq!(redacted("XO 1234 Black X", "black_1234 XO"), "·· ···· ····· X");
        assert_eq!(redacted("\x1b[31mR\x1b[32mo\x1b[33my", ""), "\x1b[31m·\x1b[32m·\x1b[33m·\x1b[0m");
    }
}
