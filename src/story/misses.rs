//! The mistakes that can be seen without a search.

use serde::Serialize;

use super::Prospect;
use crate::board::{Board, Cell};
use crate::players::tactics::{forks, open_lines};

/// What a move failed to do. Of several, a move is charged with the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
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
pub struct Miss {
    /// The move's place in the game.
    pub index: usize,
    pub kind: MissKind,
    /// The cells that it overlooked.
    pub cells: Vec<usize>,
}

pub fn of(game: &Board, values: &[Option<Prospect>]) -> Vec<Miss> {
    let miss = |(index, board): (usize, &Board)| {
        let still_wins = values[index + 1].and_then(Prospect::winner) == Some(board.turn());
        let (kind, cells) = overlooked(board, game.moves()[index], still_wins)?;
        Some(Miss { index, kind, cells: cells.into_iter().map(Cell::number).collect() })
    };
    game.history()[..game.moves().len()].iter().enumerate().filter_map(miss).collect()
}

fn overlooked(board: &Board, played: Cell, still_wins: bool) -> Option<(MissKind, Vec<Cell>)> {
    let (side, next) = (board.turn(), board.after(played));
    for (kind, owner) in [(MissKind::Win, side), (MissKind::Block, !side)] {
        let cells = Vec::from_iter(board.winning_moves(owner));
        if !cells.is_empty() {
            return (!cells.contains(&played)).then_some((kind, cells));
        }
    }
    // A threat puts off both sides' forks. It has missed nothing if the game is still won after it.
    let threatens = open_lines(board, side, played).any(|(_, lacking)| lacking == 2);
    let own_forks = winning_forks(board);
    let kept_win = own_forks.contains(&played) || threatens && still_wins;
    [
        (MissKind::Support, next.winning_moves(!side).collect()),
        (MissKind::Fork, if kept_win { Vec::new() } else { own_forks }),
        (MissKind::ForkBlock, winning_forks(&next)),
    ]
    .into_iter()
    .find(|(_, cells)| !cells.is_empty())
}

/// The moves that threaten two lines, and leave the other side none to complete first.
fn winning_forks(board: &Board) -> Vec<Cell> {
    let is_safe = |cell| board.after(cell).winning_moves(!board.turn()).next().is_none();
    board.legal_moves().filter(|&cell| forks(board, board.turn(), cell) && is_safe(cell)).collect()
}
