//! Different boards that agree in all but a cell or two: in the turn, the count and, on the cube, the last moves.

use std::collections::HashSet;

use super::{opening, replay};
use crate::board::{Cell, Position, Shape};
use crate::entrant::Game;

/// One of a group of positions whose games differ in a single move.
pub struct Sibling {
    pub group: usize,
    /// The move that sets it apart.
    pub cell: Cell,
    pub position: Position,
}

pub fn siblings(game: Game) -> Vec<Sibling> {
    let shape = game.shape();
    let mut seen = HashSet::new();
    let mut siblings = Vec::new();
    for (group, (head, tail)) in frames(shape).into_iter().enumerate() {
        let start = replay(game, head).expect("the frames are legal");
        for cell in start.legal_moves() {
            let position = Position::from_moves(shape, [start.moves(), &[cell], &tail].concat()).ok();
            let is_new = |it: &Position| seen.insert(Vec::from_iter(shape.cells().map(|cell| it.marker(cell))));
            siblings.extend(position.filter(|it| it.outcome().is_none()).filter(is_new).map(|position| Sibling {
                group,
                cell,
                position,
            }));
        }
    }
    siblings
}

/// The moves before and after the one that varies.
fn frames(shape: Shape) -> Vec<(Vec<Cell>, Vec<Cell>)> {
    let cells = |numbers: &[i64]| Vec::from_iter(numbers.iter().filter_map(|&number| shape.cell(number)));
    if shape == Shape::Cube {
        let frames: [(&[i64], &[i64]); 4] = [(&[], &[23, 58]), (&[], &[40, 45]), (&[23], &[58]), (&[40], &[45])];
        return frames.map(|(head, tail)| (cells(head), cells(tail))).into();
    }
    // Row after row in this order, nobody wins.
    let rows = cells(&[1, 3, 2, 4, 5, 7, 6].repeat(shape.rows()));
    let lengths = (0..shape.rows()).flat_map(|row| [0, 1].map(|more| row * shape.columns() + more));
    let stacks = (2..shape.rows()).map(|height| cells(&vec![1; height]));
    lengths.map(|length| rows[..length].to_vec()).chain(stacks).map(|head| (head, Vec::new())).collect()
}

/// Openings of a game, each with a twin in which two moves in a row come in the other order.
pub fn swaps(game: &Position) -> Vec<[Position; 2]> {
    let swap = |index: usize| {
        let straight = opening(game, index + 4);
        let mut moves = straight.moves().to_vec();
        moves.swap(index, index + 1);
        let swapped = Position::from_moves(game.shape(), moves).ok().filter(|it| it.outcome().is_none())?;
        Some([straight, swapped])
    };
    (0..12).filter_map(swap).collect()
}
