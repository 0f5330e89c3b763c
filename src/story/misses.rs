//! The mistakes that can be seen without a search.

use serde::Serialize;

use super::Winner;
use crate::board::{Board, Cell};
use crate::players::tactics::{forks, lines_lacking};

/// What a move failed to do. Of several, a move is charged with the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum MissKind {
    /// To complete a line.
    Win,
    /// To block a line that the other side could complete.
    Block,
    /// To keep from under the other side's winning cell, where markers drop.
    Support,
    /// To threaten two lines at once.
    Fork,
    /// To keep the other side from doing so.
    ForkBlock,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Miss {
    /// The move's place in the game.
    pub index: usize,
    pub kind: MissKind,
    /// The cells that it overlooked.
    pub cells: Vec<usize>,
}

pub fn find(game: &Board, opening: usize, values: &[Option<Winner>]) -> Vec<Miss> {
    let mut misses = Vec::new();
    for (index, (board, &played)) in game.history().iter().zip(game.moves()).enumerate().skip(opening) {
        let still_wins = values[index + 1].and_then(Winner::winner) == Some(board.turn());
        if let Some((kind, cells)) = overlooked(board, played, still_wins) {
            misses.push(Miss { index, kind, cells: cells.into_iter().map(Cell::number).collect() });
        }
    }
    misses
}

fn overlooked(board: &Board, played: Cell, still_wins: bool) -> Option<(MissKind, Vec<Cell>)> {
    let (side, next) = (board.turn(), board.after(played));
    for (kind, owner) in [(MissKind::Win, side), (MissKind::Block, !side)] {
        let cells: Vec<_> = board.winning_moves(owner).collect();
        if !cells.is_empty() {
            return (!cells.contains(&played)).then_some((kind, cells));
        }
    }
    // A threat puts off both sides' forks. It has missed nothing if the game is still won after it.
    let threatens = lines_lacking(board, side, played, 2).next().is_some();
    let own_forks = winning_forks(board);
    let kept_win = own_forks.contains(&played) || threatens && still_wins;
    let candidates = [
        (MissKind::Support, next.winning_moves(!side).collect()),
        (MissKind::Fork, if kept_win { Vec::new() } else { own_forks }),
        (MissKind::ForkBlock, winning_forks(&next)),
    ];
    candidates.into_iter().find(|(_, cells)| !cells.is_empty())
}

/// The moves that threaten two lines, and leave the other side none to complete first.
fn winning_forks(board: &Board) -> Vec<Cell> {
    let is_safe = |cell| board.after(cell).winning_moves(!board.turn()).next().is_none();
    board.legal_moves().filter(|&cell| forks(board, board.turn(), cell) && is_safe(cell)).collect()
}
