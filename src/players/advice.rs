//! Help for a person who is playing: a move with its reason, each move's value, and a forced win played out.

use std::fmt;

use super::tactics::{Tactics, forks, open_lines};
use crate::board::{Board, Cell, Line, Side};
use crate::engine::{Budget, Engine, GameValue};

/// The work of about five seconds, for what a person has asked for.
pub const PATIENT: Budget = Budget::work(60_000_000);

pub struct Hint {
    pub cell: Cell,
    pub purpose: Purpose,
    /// The lines that show the purpose.
    pub lines: Vec<&'static Line>,
}

/// What a move is good for. It displays as what follows the move in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Wins,
    Blocks(Side),
    Forks(Side),
    StartsForcedWin,
    BlocksFork(Side),
    HoldsDraw,
    Resists,
    Develops,
}

impl Purpose {
    /// The same purpose, with another name for the opponent.
    pub fn against(self, other: Side) -> Purpose {
        match self {
            Purpose::Blocks(_) => Purpose::Blocks(other),
            Purpose::Forks(_) => Purpose::Forks(other),
            Purpose::BlocksFork(_) => Purpose::BlocksFork(other),
            unnamed => unnamed,
        }
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Purpose::Wins => write!(f, "wins: it completes a line"),
            Purpose::Blocks(other) => write!(f, "blocks a line that {other} would complete next"),
            Purpose::Forks(other) => write!(f, "forks: it threatens two lines, and {other} can block only one"),
            Purpose::StartsForcedWin => write!(f, "starts a forced win: no defence can stop it"),
            Purpose::BlocksFork(other) => write!(f, "takes the cell on which {other} would fork"),
            Purpose::HoldsDraw => write!(f, "holds the draw"),
            Purpose::Resists => write!(f, "fights on, though every move loses against best play"),
            Purpose::Develops => write!(f, "is well placed for the lines that are still open; no win was found"),
        }
    }
}

/// A good move, unless the game is over. On the cube it is the engine's for this seed and budget.
pub fn hint(board: &Board, seed: u64, budget: Budget) -> Option<Hint> {
    let (cell, value) = best_move(board, seed, budget)?;
    let (side, other) = (board.turn(), !board.turn());
    let lacking =
        |side, count| Vec::from_iter(open_lines(board, side, cell).filter(|line| line.1 == count).map(|line| line.0));
    let (purpose, lines) = match value {
        _ if !lacking(side, 1).is_empty() => (Purpose::Wins, lacking(side, 1)),
        _ if !lacking(other, 1).is_empty() => (Purpose::Blocks(other), lacking(other, 1)),
        Some(GameValue::Win) if forks(board, side, cell) => (Purpose::Forks(other), lacking(side, 2)),
        Some(GameValue::Win) => (Purpose::StartsForcedWin, lacking(side, 2)),
        Some(GameValue::Loss) => (Purpose::Resists, Vec::new()),
        _ if forks(board, other, cell) => (Purpose::BlocksFork(other), lacking(other, 2)),
        Some(GameValue::Draw) => (Purpose::HoldsDraw, Vec::new()),
        None => (Purpose::Develops, open_lines(board, side, cell).map(|(line, _)| line).collect()),
    };
    Some(Hint { cell, purpose, lines })
}

/// Every legal move, with its value for the side to move where that can be proven. The budget is the engine's.
pub fn values(board: &Board, budget: Budget) -> Vec<(Cell, Option<GameValue>)> {
    let mut tactics = Tactics::default();
    match Engine::new().analyze(board, budget) {
        Ok(moves) => moves.iter().map(|rated| (rated.cell, rated.value)).collect(),
        Err(_) => board.legal_moves().map(|cell| (cell, tactics.value_of(board, cell))).collect(),
    }
}

/// Both sides' moves up to a completed line, if the side to move is proven to win.
/// Where the loser has a choice, the defence that [`hint`] would give stands for all.
pub fn forced_win(board: &Board, budget: Budget) -> Option<Vec<Cell>> {
    let (mut later, mut moves) = (board.clone(), Vec::new());
    loop {
        if let Some(sequence) = Tactics::default().best_forcing_sequence(&later) {
            return Some([moves, sequence].concat());
        }
        let (cell, _) = best_move(&later, 0, budget).filter(|&(_, value)| value == Some(GameValue::Win))?;
        let (reply, _) = best_move(&later.after(cell), 0, Budget::MOVE)?;
        later = later.after(cell).after(reply);
        moves.extend([cell, reply]);
    }
}

fn best_move(board: &Board, seed: u64, budget: Budget) -> Option<(Cell, Option<GameValue>)> {
    if let Ok(chosen) = Engine::new().choose(board, seed, budget) {
        return Some((chosen.cell, chosen.value));
    }
    if let Some(sequence) = Tactics::default().forcing_sequence(board) {
        return Some((sequence[0], Some(GameValue::Win)));
    }
    let mut rated = values(board, budget);
    // Of equal moves the last is taken, so the seed chooses among them.
    let shift = seed.checked_rem(rated.len() as u64)?;
    rated.rotate_left(shift as usize);
    let blocks = |cell| board.line_completed_by(!board.turn(), cell).is_some();
    rated
        .into_iter()
        .max_by_key(|&(cell, value)| (value.unwrap_or(GameValue::Draw), blocks(cell), potential(board, cell)))
}

/// The sum over the open lines through a cell, of either side. A line counts half as much for each marker that it lacks.
fn potential(board: &Board, cell: Cell) -> u64 {
    let lines = [Side::X, Side::O].into_iter().flat_map(|side| open_lines(board, side, cell));
    lines.map(|(_, lacking)| 1 << (32 - lacking)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Outcome;

    #[test]
    fn a_hint_gives_its_reason_and_the_lines_that_show_it() {
        for (game, moves, cells, purpose, lines) in [
            ("qubic", &[1, 17, 2, 18, 3, 19][..], &[4][..], Purpose::Wins, 1),
            ("qubic", &[1, 17, 2, 18, 3], &[4], Purpose::Blocks(Side::X), 1),
            ("qubic", &[2, 64, 3, 47, 5, 28, 9, 55], &[1], Purpose::Forks(Side::O), 2),
            ("connect4", &[3, 10, 4, 11], &[2, 5], Purpose::Forks(Side::O), 2),
            ("3x3", &[1, 2], &[4, 5, 7], Purpose::StartsForcedWin, 1),
            ("3x3", &[1], &[5], Purpose::HoldsDraw, 0),
            ("5x5", &[], &[13], Purpose::Develops, 4),
        ] {
            let hint = hint(&Board::numbered(game, moves).unwrap(), 0, Budget::MOVE).unwrap();
            assert!(cells.contains(&hint.cell.number()), "{game} {moves:?}: {}", hint.cell);
            assert_eq!((hint.purpose, hint.lines.len()), (purpose, lines), "{game} {moves:?}");
        }
    }

    #[test]
    fn a_finished_game_gets_no_advice() {
        for (game, moves) in [("qubic", &[1, 17, 2, 18, 3, 19, 4][..]), ("3x3", &[1, 4, 2, 5, 3])] {
            let board = Board::numbered(game, moves).unwrap();
            assert!(hint(&board, 0, Budget::MOVE).is_none() && forced_win(&board, Budget::MOVE).is_none());
            assert_eq!(values(&board, Budget::MOVE), []);
        }
    }

    #[test]
    fn a_forced_win_ends_in_a_line_of_the_side_to_move() {
        for (game, moves) in [("qubic", &[][..]), ("3x3", &[5, 2]), ("5x5,line=3", &[13, 1])] {
            let board = Board::numbered(game, moves).unwrap();
            let end =
                forced_win(&board, Budget::MOVE).unwrap().into_iter().fold(board, |board, cell| board.after(cell));
            assert_eq!(end.outcome().and_then(Outcome::winner), Some(Side::X), "{game}");
        }
        assert_eq!(forced_win(&Board::numbered("3x3", &[]).unwrap(), Budget::MOVE), None);
    }
}
