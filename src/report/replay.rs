//! What the drawing and replay scripts in `page/` are given. Their JSDoc types have the same names.

use serde::Serialize;

use crate::board::{Board, Cell, Game, Move, Outcome};
use crate::terminal::printable;
use crate::tournament::{Record, ThrownAway, Tournament};

#[derive(Serialize)]
pub struct Layout {
    rows: usize,
    columns: usize,
    planes: usize,
    moves: Vec<String>,
}

impl Layout {
    pub fn of(game: Game) -> Layout {
        let moves = game.cells().map(|cell| Move::to(game, cell).to_string()).collect();
        Layout { rows: game.rows(), columns: game.columns(), planes: game.planes(), moves }
    }
}

#[derive(Serialize)]
pub struct Replay {
    names: [String; 2],
    cells: Vec<usize>,
    line: Vec<usize>,
    verdict: String,
    fault: Option<String>,
    thrown: Option<ThrownAway>,
}

impl Replay {
    pub fn of(tournament: &Tournament, record: &Record) -> Replay {
        let (game, names) = (tournament.settings.game, record.players.map(|player| tournament.name(player)));
        let forfeit = record.forfeit.as_ref();
        Replay {
            names: names.map(printable),
            cells: record.cells.clone(),
            line: record.board(game).as_ref().map(winning_line).unwrap_or_default(),
            verdict: printable(&record.verdict(game, names)),
            fault: forfeit.map(|forfeit| format!("{}\n{}", forfeit.diagnostic, printable(&forfeit.calls.join(" ")))),
            thrown: record.thrown_away,
        }
    }
}

/// The numbers of the cells that won, or none.
pub fn winning_line(board: &Board) -> Vec<usize> {
    match board.outcome() {
        Some(Outcome::Win { line, .. }) => line.iter().copied().map(Cell::number).collect(),
        _ => Vec::new(),
    }
}
