//! How much of a large board is tried. Its games are longer and each call costs more, so it gets fewer positions.

use rand::seq::IteratorRandom;

use crate::board::{Cell, Game};

/// The algorithm is named, since the one behind rand's `StdRng` may change with any release.
pub type SuiteRng = rand::rngs::ChaCha12Rng;

/// How many lines are tried at most. It is enough for all those of a 5×5×5 board.
pub fn line_limit(game: Game) -> usize {
    16_000 / game.cell_count()
}

/// How many long games of one kind are played.
pub fn long_game_count(game: Game) -> usize {
    (2_000 / game.cell_count()).clamp(3, 8)
}

/// How many whole games are played with questions at each move.
pub fn whole_game_count(game: Game) -> usize {
    (1_200 / game.cell_count()).clamp(3, 24)
}

/// How many random games are played in search of one position. A game costs about the square of the cells.
pub fn attempt_limit(game: Game) -> usize {
    (4_000_000 / game.cell_count().pow(2)).min(2_000)
}

/// At most `most` of the items, in their order. The first and the last are always kept, as programs go wrong there.
///
/// If all are kept, no random number is drawn.
pub fn sample<T>(items: impl IntoIterator<Item = T>, most: usize, rng: &mut SuiteRng) -> Vec<T> {
    let items: Vec<T> = items.into_iter().collect();
    if items.len() <= most.max(2) {
        return items;
    }
    let mut kept = (1..items.len() - 1).sample(rng, most.saturating_sub(2));
    kept.extend([0, items.len() - 1]);
    items.into_iter().enumerate().filter(|(index, _)| kept.contains(index)).map(|(_, item)| item).collect()
}

/// The cell that lies as far through this board's cells as `number` does through 64.
pub fn scaled_cell(game: Game, number: usize) -> Cell {
    Cell::from_index((number * game.cell_count()).div_ceil(64) - 1)
}
