//! What a course asks of its students, and the words for that.

use super::{Function, Spelling};
use crate::board::{Coordinates, Game, Move, Notation};
use crate::terminal::command_or_page;

/// The default is the original one.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The instructor's.
    pub title: Option<String>,
    /// What the programs play.
    pub game: Game,
    /// What it calls the functions.
    pub spelling: Spelling,
    /// The functions that must be written.
    pub required: Vec<Function>,
    /// The built-ins that it allows, unless those are simply all that `(help 'scheme)` knows.
    pub builtins: Option<Vec<String>>,
}

impl Default for Assignment {
    fn default() -> Assignment {
        let (title, spelling, builtins) = Default::default();
        Assignment { title, game: Game::QUBIC, spelling, required: Function::ALL.into(), builtins }
    }
}

impl Assignment {
    /// Its title or its game's name, and the board.
    pub fn heading(&self) -> String {
        let kind = format!("{} tic-tac-toe", self.game.dimensions());
        match self.title.as_deref().or(self.game.proper_name()) {
            Some(title) if self.title.is_some() && self.game == Game::CONNECT_FOUR => format!("{title}: Connect Four"),
            Some(name) => format!("{name}: {kind}"),
            None => kind,
        }
    }

    /// One of our texts for a student with these initials: with this course's names, and its `{holes}` filled in.
    pub fn word(&self, text: &str, initials: &str) -> String {
        let mut worded = String::new();
        for part in self.spelling.respell(text, initials).split_inclusive('}') {
            match part.strip_suffix('}').and_then(|part| part.rsplit_once('{')) {
                Some((before, hole)) => worded += &format!("{before}{}", self.filling(hole)),
                None => worded += part,
            }
        }
        worded
    }

    fn filling(&self, hole: &str) -> String {
        let game = self.game;
        let either = |condition, yes: &str, no: &str| String::from(if condition { yes } else { no });
        // The Connect Four sheet asks WillWinP only about the side to move.
        let takes_marker = game.notation() != Notation::Column;
        let sample = game.notation().write(Coordinates { row: 1, column: 2, plane: game.planes().min(3) as i64 });
        match hole {
            "board" => board_noun(game).into(),
            "axes" => either(game.is_flat(), "rows and columns", "rows, columns and planes"),
            "free" => either(game.has_gravity(), "is there room for its marker", "its cell empty"),
            "marker" => either(takes_marker, " marker", ""),
            "whom" => either(takes_marker, "this marker", "the side to move"),
            "cells" => game.cell_count().to_string(),
            "lines" => game.lines().all().len().to_string(),
            "counts" if game == Game::QUBIC => "Sixty-four cells, seventy-six lines".into(),
            "counts" => format!("{} cells, {} lines", game.cell_count(), game.lines().all().len()),
            "notation" => notation(game),
            "rules" => rules(game),
            "first move" => quoted(&game.notation().write_each(1)),
            "sample move" => quoted(&sample),
            "sample place" => {
                let parts = game.notation().parts().iter().zip(sample.numbers());
                Vec::from_iter(parts.map(|(part, number)| format!("{part} {number}"))).join(", ")
            }
            "leave" => command_or_page(
                "leave, as does Ctrl-D; Ctrl-C stops a running call",
                "end what is running; Stop or Ctrl-B ends a call from outside",
            )
            .into(),
            "other board" => command_or_page("; for another board, give --game", "").into(),
            other => format!("{{{other}}}"),
        }
    }
}

/// A move as it is typed in a call.
pub fn quoted(written: &Move) -> String {
    if let Move::List(_) = written { format!("'{written}") } else { written.to_string() }
}

pub(super) fn board_noun(game: Game) -> &'static str {
    if game.sizes() == [game.rows(); 3] { "cube" } else { "board" }
}

pub(super) fn notation(game: Game) -> String {
    let (parts, sizes) = (game.notation().parts(), game.sizes());
    let ranges: Vec<_> = parts.iter().zip(&sizes).map(|(part, size)| format!("the {part} from 1 to {size}")).collect();
    match game.notation() {
        Notation::Column => format!("a column number from 1 to {}", game.columns()),
        _ if sizes[..parts.len()].iter().all(|&size| size == sizes[0]) => {
            format!("({}), each from 1 to {}", parts.join(" "), sizes[0])
        }
        _ => format!("({}), with {}", parts.join(" "), ranges.join(" and ")),
    }
}

fn rules(game: Game) -> String {
    let list = if game.notation() == Notation::Column { "" } else { "a list " };
    let (upwards, level) = if game.is_flat() { ("Rows", "row") } else { ("Rows and planes", "plane") };
    let mut rules =
        format!("A move is {list}{}. {upwards} count from the bottom, and columns from the left.", notation(game));
    if game.has_gravity() {
        rules += &format!(" A marker drops to the lowest free {level}.");
    }
    if game.sizes().iter().any(|&size| size != game.line_length()) {
        rules += &format!(" A straight line of {} or more wins.", game.line_length());
    }
    rules
}
