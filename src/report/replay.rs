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
    mistake: Option<Mistake>,
}

/// The move to look at in a game that was thrown away.
#[derive(Serialize)]
struct Mistake {
    /// Its place in the game, counted from 0.
    index: usize,
    /// The cell to take instead.
    better: Option<usize>,
    text: String,
}

impl Replay {
    pub fn of(tournament: &Tournament, record: &Record) -> Replay {
        let (game, names) = (tournament.settings.game, record.players.map(|player| tournament.name(player)));
        let forfeit = record.forfeit.as_ref();
        let board = record.board(game);
        let mistake = board.as_ref().and_then(|board| match record.thrown_away {
            Some(thrown) => Mistake::proven(board, names, thrown),
            None => Mistake::last_chance(board, names),
        });
        Replay {
            names: names.map(printable),
            cells: record.cells.clone(),
            line: board.as_ref().map(winning_line).unwrap_or_default(),
            verdict: printable(&record.verdict(game, names)),
            fault: forfeit.map(|forfeit| format!("{}\n{}", forfeit.diagnostic, printable(&forfeit.calls.join(" ")))),
            mistake,
        }
    }
}

impl Mistake {
    fn proven(board: &Board, names: [&str; 2], thrown: ThrownAway) -> Option<Mistake> {
        let ThrownAway { index, better_cell, had_win, loses } = thrown;
        let cells = [*board.moves().get(index)?, board.game().cell(better_cell as i64)?];
        let [played, better] = cells.map(|cell| spoken(board.game(), cell));
        let text = format!(
            "Thrown away at move {}: {} played {played}, which {}, where {better} {}.",
            index + 1,
            printable(names[index % 2]),
            if loses { "loses" } else { "does not win" },
            if had_win { "wins" } else { "does not lose" },
        );
        Some(Mistake { index, better: Some(better_cell), text })
    }

    /// The loser's last move, for a game in which the engine proved nothing. It needs no search, so it suits any board.
    fn last_chance(board: &Board, names: [&str; 2]) -> Option<Mistake> {
        let winner = board.outcome()?.winner()?;
        let mut before = board.clone();
        let played = before.undo().and_then(|_| before.undo())?;
        let (index, say) = (before.moves().len(), |cell| spoken(board.game(), cell));
        let threats = Vec::from_iter(before.winning_moves(winner));
        let (better, why) = match (before.winning_moves(!winner).next(), &threats[..]) {
            (Some(win), _) => (Some(win), format!("where {} wins", say(win))),
            (None, &[one, other, ..]) => (None, format!("and could not block both {} and {}", say(one), say(other))),
            (None, &[threat]) if threat != played => (Some(threat), format!("and did not block {}", say(threat))),
            (None, _) => (None, "and the winning marker landed on top of it".into()),
        };
        let text =
            format!("Lost at move {}: {} played {}, {why}.", index + 1, printable(names[index % 2]), say(played));
        Some(Mistake { index, better: better.map(Cell::number), text })
    }
}

/// A move as it stands in a sentence.
fn spoken(game: Game, cell: Cell) -> String {
    match Move::to(game, cell) {
        Move::Number(column) => format!("column {column}"),
        list => list.to_string(),
    }
}

/// The numbers of the cells that won, or none.
pub fn winning_line(board: &Board) -> Vec<usize> {
    match board.outcome() {
        Some(Outcome::Win { line, .. }) => line.iter().copied().map(Cell::number).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lost_game_has_a_last_chance() {
        for (game, moves, better, text) in [
            ("3x3", &[1, 4, 2, 9, 3][..], Some(3), "4: b played (3 3), and did not block (1 3)"),
            ("3x3", &[1, 4, 2, 5, 9, 7, 3], Some(6), "6: b played (3 1), where (2 3) wins"),
            ("3x3", &[1, 2, 5, 9, 7, 3, 4], None, "6: b played (1 3), and could not block both (1 3) and (2 1)"),
            (
                "4x4,line=3,gravity",
                &[1, 2, 6, 4, 3, 7, 11],
                None,
                "6: b played column 3, and the winning marker landed on top of it",
            ),
        ] {
            let mistake = Mistake::last_chance(&Board::numbered(game, moves).unwrap(), ["a", "b"]).unwrap();
            assert_eq!((mistake.better, mistake.text), (better, format!("Lost at move {text}.")));
        }
    }
}
