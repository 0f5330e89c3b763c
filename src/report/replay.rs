//! What the drawing and replay scripts in `page/` are given.

use serde::Serialize;

use crate::board::{Board, Cell, Game, Move, Outcome};
use crate::story::Story;
use crate::syntax::Diagnostic;
use crate::terminal::{printable, printable_lines};
use crate::tournament::{Forfeit, Record, Tournament};

/// If a name has more characters than this, sentences call the sides X and O, so that they fit beside the board.
const LONGEST_MENTION: usize = 24;

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Layout {
    rows: usize,
    columns: usize,
    planes: usize,
    /// The move that fills each cell, as a program writes it.
    moves: Vec<String>,
}

impl Layout {
    pub fn of(game: Game) -> Layout {
        let moves = game.cells().map(|cell| Move::to(game, cell).to_string()).collect();
        Layout { rows: game.rows(), columns: game.columns(), planes: game.planes(), moves }
    }
}

/// A finished game, with all that is told of it.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Replay {
    title: String,
    names: [String; 2],
    /// What the sides are called in sentences.
    mentions: [String; 2],
    cells: Vec<usize>,
    line: Vec<usize>,
    verdict: String,
    fault: Option<ForfeitView>,
    pub(crate) story: Option<Story>,
    /// The line that the story's forced win completes.
    forced_line: Option<Vec<usize>>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub(super) struct ForfeitView {
    pub message: String,
    /// The file, the line and the function, or nothing.
    pub place: String,
    /// The line of source: before, within and after the part at fault.
    pub source: [String; 3],
    pub notes: Vec<String>,
    /// What to paste at the prompt to get there.
    pub calls: String,
    /// The cell of an illegal move.
    tried: Option<usize>,
}

impl ForfeitView {
    pub fn of(forfeit: &Forfeit) -> ForfeitView {
        let Diagnostic { message, location, function, notes, .. } = &forfeit.diagnostic;
        let (mut place, mut source) = Default::default();
        if let Some(location) = location {
            let within = function.as_ref().map(|function| format!(", in {function}")).unwrap_or_default();
            place = printable(&format!("Line {} of {}{within}", location.line, location.file));
            source = location.excerpt.each_ref().map(|part| printable(&part.replace('\t', " ")));
        }
        ForfeitView {
            message: printable_lines(message),
            place,
            source,
            notes: notes.iter().map(|note| printable(note)).collect(),
            calls: printable(&forfeit.calls.join(" ")),
            tried: forfeit.tried,
        }
    }
}

impl Replay {
    pub(crate) fn of(tournament: &Tournament, record: &Record) -> Replay {
        let names = record.players.map(|player| printable(tournament.name(player)));
        Replay::between(names, tournament.settings.game, tournament.settings.openings, record)
    }

    /// The names are X's and O's, and neither chose the first `opening` moves.
    pub(crate) fn between(names: [String; 2], game: Game, opening: usize, record: &Record) -> Replay {
        let are_short = names.iter().all(|name| name.chars().count() <= LONGEST_MENTION);
        let mentions = if are_short { names.each_ref().map(String::as_str) } else { ["X", "O"] };
        let story = record.story(game, opening, mentions);
        let line_after = |cells: Vec<usize>| Board::from_numbers(game, &cells).as_ref().map(winning_line);
        let forced_win = story.as_ref().and_then(|story| story.forced_win.as_ref()).map(|told| &told.fact);
        let forced_line = forced_win.and_then(|win| line_after([&record.cells[..win.index], &win.cells].concat()));
        Replay {
            title: format!("Game {}", record.number),
            verdict: record.verdict(game, mentions),
            mentions: mentions.map(String::from),
            names,
            cells: record.cells.clone(),
            line: record.board(game).as_ref().map(winning_line).unwrap_or_default(),
            fault: record.forfeit.as_ref().map(ForfeitView::of),
            story,
            forced_line,
        }
    }
}

/// The numbers of the cells that won, or none.
pub fn winning_line(board: &Board) -> Vec<usize> {
    match board.outcome() {
        Some(Outcome::Win { line, .. }) => Cell::numbers(line),
        _ => Vec::new(),
    }
}
