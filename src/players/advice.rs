//! Help for a person who is playing: a move with its reason, each move's value, and a forced win played out.

use super::lookahead;
use super::tactics::{TacticalSearch, forks, lines_lacking, open_lines};
use crate::board::{Board, Cell, Line, Side};
use crate::engine::{Budget, Engine, GameValue};

/// The work of about five seconds, for what a person has asked for.
pub const ANALYSIS_BUDGET: Budget = Budget::work(60_000_000);

pub struct Hint {
    pub cell: Cell,
    pub reason: HintReason,
    /// The lines that show the reason.
    pub lines: Vec<&'static Line>,
}

/// What a move is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintReason {
    Wins,
    Blocks,
    Forks,
    StartsForcedWin,
    BlocksFork,
    HoldsDraw,
    Resists,
    Develops,
}

impl HintReason {
    /// What follows the move in a sentence. `other` is what the opponent is called.
    pub fn text(self, other: Side) -> String {
        match self {
            HintReason::Wins => "wins: it completes a line".into(),
            HintReason::Blocks => format!("blocks a line that {other} would complete next"),
            HintReason::Forks => format!("forks: it threatens two lines, and {other} can block only one"),
            HintReason::StartsForcedWin => "starts a forced win: no defence can stop it".into(),
            HintReason::BlocksFork => format!("takes the cell on which {other} would fork"),
            HintReason::HoldsDraw => "holds the draw".into(),
            HintReason::Resists => "fights on, though every move loses against best play".into(),
            HintReason::Develops => "is well placed for the lines that are still open; no win was found".into(),
        }
    }
}

/// A good move, unless the game is over. On the cube it is the engine's for this seed and budget.
pub fn hint(board: &Board, seed: u64, budget: Budget) -> Option<Hint> {
    let (cell, value) = best_move(board, seed, budget)?;
    let (side, other) = (board.turn(), !board.turn());
    let lacking = |side, count| -> Vec<_> { lines_lacking(board, side, cell, count).collect() };
    let (reason, lines) = match value {
        _ if !lacking(side, 1).is_empty() => (HintReason::Wins, lacking(side, 1)),
        _ if !lacking(other, 1).is_empty() => (HintReason::Blocks, lacking(other, 1)),
        Some(GameValue::Win) if forks(board, side, cell) => (HintReason::Forks, lacking(side, 2)),
        Some(GameValue::Win) => (HintReason::StartsForcedWin, lacking(side, 2)),
        Some(GameValue::Loss) => (HintReason::Resists, Vec::new()),
        _ if forks(board, other, cell) => (HintReason::BlocksFork, lacking(other, 2)),
        Some(GameValue::Draw) => (HintReason::HoldsDraw, Vec::new()),
        None => (HintReason::Develops, open_lines(board, side, cell).collect()),
    };
    Some(Hint { cell, reason, lines })
}

/// Every legal move, with its value for the side to move where that can be proven. The budget is the engine's.
pub fn values(board: &Board, budget: Budget) -> Vec<(Cell, Option<GameValue>)> {
    let mut tactics = TacticalSearch::default();
    match Engine::new().analyze(board, budget) {
        Ok(moves) => moves.iter().map(|rated| (rated.cell, rated.value)).collect(),
        Err(_) => board.legal_moves().map(|cell| (cell, tactics.value_of(board, cell))).collect(),
    }
}

/// The value for the side to move and a move that achieves it, if that can be proven. The budget is the engine's.
pub fn solution(board: &Board, budget: Budget) -> Option<(GameValue, Cell)> {
    Engine::new().solve(board, budget).unwrap_or_else(|_| TacticalSearch::default().solution(board, true))
}

/// Both sides' moves up to a completed line, if the side to move is proven to win.
/// Where the loser has a choice, the defence that [`hint`] would give stands for all.
pub fn forced_win(board: &Board, budget: Budget) -> Option<Vec<Cell>> {
    let mut later = board.clone();
    loop {
        if let Some(sequence) = TacticalSearch::default().best_forcing_sequence(&later) {
            return Some([&later.moves()[board.moves().len()..], &sequence].concat());
        }
        let (cell, _) = best_move(&later, 0, budget).filter(|&(_, value)| value == Some(GameValue::Win))?;
        let (reply, _) = best_move(&later.after(cell), 0, Budget::MOVE)?;
        later = later.after(cell).after(reply);
    }
}

fn best_move(board: &Board, seed: u64, budget: Budget) -> Option<(Cell, Option<GameValue>)> {
    if let Ok(chosen) = Engine::new().choose(board, seed, budget) {
        return Some((chosen.cell, chosen.value));
    }
    if let Some(sequence) = TacticalSearch::default().forcing_sequence(board) {
        return Some((sequence[0], Some(GameValue::Win)));
    }
    let mut rated = values(board, budget);
    // The seed chooses among moves that seem equal.
    let shift = seed.checked_rem(rated.len() as u64)?;
    rated.rotate_left(shift as usize);
    let worth = |value: Option<GameValue>| value.unwrap_or(GameValue::Draw);
    let best = rated.iter().map(|&(_, value)| worth(value)).max()?;
    rated.retain(|&(_, value)| worth(value) == best);
    let block = rated.iter().find(|&&(cell, _)| board.line_completed_by(!board.turn(), cell).is_some());
    let cell = match block {
        Some(&(cell, _)) => cell,
        None => lookahead::best_of(board, rated.iter().map(|&(cell, _)| cell).collect())?,
    };
    rated.into_iter().find(|&(rated, _)| rated == cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Outcome;

    #[test]
    fn a_hint_gives_its_reason_and_the_lines_that_show_it() {
        for (game, moves, cells, reason, lines) in [
            ("qubic", &[1, 17, 2, 18, 3, 19][..], &[4][..], HintReason::Wins, 1),
            ("qubic", &[1, 17, 2, 18, 3], &[4], HintReason::Blocks, 1),
            ("qubic", &[2, 64, 3, 47, 5, 28, 9, 55], &[1], HintReason::Forks, 2),
            ("connect4", &[3, 10, 4, 11], &[2, 5], HintReason::Forks, 2),
            ("3x3", &[1, 2], &[4, 5, 7], HintReason::StartsForcedWin, 1),
            ("3x3", &[1], &[5], HintReason::HoldsDraw, 0),
            ("5x5", &[], &[13], HintReason::Develops, 4),
        ] {
            let hint = hint(&Board::numbered(game, moves).unwrap(), 0, Budget::MOVE).unwrap();
            assert!(cells.contains(&hint.cell.number()), "{game} {moves:?}: {}", hint.cell);
            assert_eq!((hint.reason, hint.lines.len()), (reason, lines), "{game} {moves:?}");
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
