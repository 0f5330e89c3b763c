//! Finds the move at which a game was thrown away.

use super::record::ThrownAway;
use super::{Reason, Record};
use crate::board::{Game, Position, Side};
use crate::engine::{Budget, Engine, Value};

/// The work shared among all of a tournament's games: about eight seconds of one core.
const TOTAL_WORK: u64 = 80_000_000;

/// The budget for one game. It counts work, not time, so that a resumed tournament finds the same moves.
pub fn budget(games: usize) -> Budget<'static> {
    Budget::work((TOTAL_WORK / games.max(1) as u64).clamp(60_000, 2_500_000))
}

/// The loser's earliest proven mistake, or in a draw either side's. Forfeited games were lost in another way.
pub fn thrown_away(record: &Record, game: Game, budget: Budget) -> Option<ThrownAway> {
    let board = record.board(game).filter(|_| matches!(record.reason, Reason::Line | Reason::Full))?;
    let loser = record.winning_side.map(|winner| [Side::O, Side::X][winner]);
    let blunder = Engine::new().with_memory_mb(64).first_blunder(&Position::on_cube(&board)?, loser, budget).ok()??;
    Some(ThrownAway {
        index: blunder.index,
        better_cell: blunder.better.number(),
        had_win: blunder.before == Value::Win,
        loses: blunder.after == Value::Loss,
    })
}
