//! Moves and positions that derive from a game.

use crate::board::{Board, Cell, Game, Move};

/// Each move that is on the board, once.
pub fn every_move(game: Game) -> impl Iterator<Item = Move> + Clone {
    game.cells().take(game.cells_per_level()).map(move |cell| Move::to(game, cell))
}

/// The position after the same calls of MarkMove, if they are legal. Under gravity, markers may drop to other cells.
pub fn replay(game: Game, moves: impl IntoIterator<Item = Cell>) -> Option<Board> {
    let mut board = Board::new(game);
    for cell in moves {
        board.play(board.cell_of(&Move::to(game, cell)).ok()?).ok()?;
    }
    Some(board)
}

/// The position after the first moves of a game, or after all if it has no more.
pub fn opening(played: &Board, length: usize) -> Board {
    let mut board = played.clone();
    while board.moves().len() > length {
        board.undo();
    }
    board
}

/// The position before the last moves of a game, or before all if it has no more.
pub fn before_last(played: &Board, count: usize) -> Board {
    opening(played, played.moves().len().saturating_sub(count))
}

/// The legal moves that do not win.
pub fn harmless_moves(board: &Board) -> impl Iterator<Item = Cell> {
    board.legal_moves().filter(|&cell| board.line_completed_by(board.turn(), cell).is_none())
}
