//! Different boards that agree in all but a cell or two: in the turn, the count and, without gravity, the last moves.

use std::collections::HashSet;

use super::positions::{harmless_moves, opening};
use super::sampling::{SuiteRng, sample, scaled_cell};
use crate::board::{Board, Cell, Game};

/// Each sibling is played from the start and drawn, so their number and their length are both limited.
const SIBLING_LIMIT: usize = 600;
const LONGEST_SIBLING: usize = 64;
const SWAP_LIMIT: usize = 12;

/// One of a group of positions whose games differ in a single move.
pub struct Sibling {
    pub group: usize,
    /// The move that sets it apart.
    pub cell: Cell,
    pub position: Board,
}

/// The moves that a group has in common, before and after the one that varies.
type SharedMoves = (Vec<Cell>, Vec<Cell>);

pub fn siblings(game: Game, rng: &mut SuiteRng) -> Vec<Sibling> {
    let groups = if game.has_gravity() { groups_at_every_height(game) } else { groups_with_a_tail(game) };
    let mut seen = HashSet::new();
    let mut siblings = Vec::new();
    for (group, (head, tail)) in groups.iter().enumerate() {
        let start = Board::from_moves(game, head.iter().copied()).expect("the shared moves are legal");
        for cell in sample(start.legal_moves(), SIBLING_LIMIT / groups.len(), rng) {
            if let Ok(position) = Board::from_moves(game, [head, &[cell][..], tail].concat())
                && position.outcome().is_none()
                && seen.insert(game.cells().map(|cell| position.marker(cell)).collect::<Vec<_>>())
            {
                siblings.push(Sibling { group, cell, position });
            }
        }
    }
    siblings
}

/// X's move varies, and then O's. Each does so twice, since it can't go to the cells of the shared moves.
fn groups_with_a_tail(game: Game) -> Vec<SharedMoves> {
    let [a, b, c, d] = [23, 58, 40, 45].map(|number| scaled_cell(game, number));
    vec![(vec![], vec![a, b]), (vec![], vec![c, d]), (vec![a], vec![b]), (vec![c], vec![d])]
}

/// Boards that are filled to each height, with either side to move, and then one stack of each height.
fn groups_at_every_height(game: Game) -> Vec<SharedMoves> {
    let width = game.cells_per_level();
    // Exchanging the middle two of every four cells gives X X O O along a level, so that lines are seldom near.
    let order = |cell: &Cell| (cell.index() / width, cell.index() % width / 4, [0, 2, 1, 3][cell.index() % width % 4]);
    let mut filled = Board::new(game);
    while let Some(cell) = harmless_moves(&filled).min_by_key(order).filter(|_| filled.moves().len() < LONGEST_SIBLING)
    {
        filled.play(cell).expect("a harmless move is legal");
    }
    let lengths = (0..game.cell_count()).step_by(width).flat_map(|length| [length, length + 1]);
    let levels = lengths.filter_map(|length| filled.moves().get(..length));
    let stack: Vec<_> = game.stack(Cell::from_index(0)).collect();
    let stacks = (2..stack.len()).map(|height| &stack[..height]);
    levels.chain(stacks).map(|head| (head.to_vec(), Vec::new())).collect()
}

/// Openings of a game, each with a twin in which two moves in a row come in the other order.
pub fn swaps(played: &Board) -> Vec<[Board; 2]> {
    let swap = |index: usize| {
        let mut moves = played.moves().get(..index + 4)?.to_vec();
        moves.swap(index, index + 1);
        let swapped = Board::from_moves(played.game(), moves).ok().filter(|board| board.outcome().is_none())?;
        Some([opening(played, index + 4), swapped])
    };
    (0..SWAP_LIMIT).filter_map(swap).collect()
}
