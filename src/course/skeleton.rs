//! What `qubic new` prints: `scheme/skeleton.scm` with its `{holes}` filled in for a game.

use std::str::FromStr;

use crate::board::{Cell, Game, Move, Notation};
use crate::terminal::filled;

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

pub fn skeleton(Initials(initials): &Initials, game: Game) -> String {
    let is_cube = game.sizes() == [game.rows(); 3];
    let board = if is_cube { "cube" } else { "board" };
    // The Connect Four sheet asks WillWinP only about the side to move.
    let (marker, whom) =
        if game.notation() == Notation::Column { ("", "the side to move") } else { (" marker", "this marker") };
    let first_move = Move::to(game, Cell::from_index(0));
    let holes: [(&str, &str); 10] = [
        ("{heading}", &heading(game)),
        ("{rules}", &filled(rules(game).split(' '), COMMENT_WIDTH).join("\n;;; ")),
        ("{check}", &if game == Game::QUBIC { "   ".into() } else { format!(" --game {game}\n;;;{:22}", "") }),
        ("{board}", board),
        ("{axes}", if game.is_flat() { "rows and columns" } else { "rows, columns and planes" }),
        ("{move}", &if let Move::List(_) = first_move { format!("'{first_move}") } else { first_move.to_string() }),
        ("{free}", if game.has_gravity() { "is there room for its marker" } else { "its cell empty" }),
        ("{marker}", marker),
        ("{whom}", whom),
        ("XXX", initials),
    ];
    let mut text = String::from(include_str!("../../scheme/skeleton.scm"));
    for (hole, filling) in holes {
        text = text.replace(hole, filling);
    }
    text
}

fn heading(game: Game) -> String {
    let kind = format!("{} tic-tac-toe", game.dimensions());
    if let Some(name) = game.proper_name() { format!("{name}: {kind}") } else { kind }
}

fn rules(game: Game) -> String {
    let (parts, sizes) = (game.notation().parts(), game.sizes());
    let ranges: Vec<_> = parts.iter().zip(&sizes).map(|(part, size)| format!("the {part} from 1 to {size}")).collect();
    let notation = match game.notation() {
        Notation::Column => format!("a column number from 1 to {}", game.columns()),
        _ if sizes[..parts.len()].iter().all(|&size| size == sizes[0]) => {
            format!("a list ({}), each from 1 to {}", parts.join(" "), sizes[0])
        }
        _ => format!("a list ({}), with {}", parts.join(" "), ranges.join(" and ")),
    };
    let (upwards, level) = if game.is_flat() { ("Rows", "row") } else { ("Rows and planes", "plane") };
    let mut rules = format!("A move is {notation}. {upwards} count from the bottom, and columns from the left. ");
    if game.has_gravity() {
        rules += &format!("A marker drops to the lowest free {level}. ");
    }
    if sizes.iter().any(|&size| size != game.line_length()) {
        rules += &format!("A straight line of {} or more wins. ", game.line_length());
    }
    rules + "Replace each part that is marked TODO."
}
