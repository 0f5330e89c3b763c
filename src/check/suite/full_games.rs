//! Long games without a win.

use rand::rngs::StdRng;
use rand::seq::{IteratorRandom, SliceRandom};

use super::{after, is_quiet, opening};
use crate::board::{Cell, Position, Shape};

/// One half of the cube, by cell number. Neither half holds a line, nor would with one of [`LAST_CELLS`] added,
/// so that a player is not led to the last cell by a threat.
const DRAWN_HALF: [usize; 32] = [
    2, 5, 6, 7, 10, 12, 15, 17, 18, 22, 23, 24, 26, 28, 29, 32, 34, 36, 37, 38, 40, 43, 44, 47, 49, 51, 52, 55, 57, 59,
    61, 62,
];

/// The last cells of the cube's draws: its first and last, which searches tend to miss, and a spread of others.
const LAST_CELLS: [usize; 8] = [64, 1, 4, 13, 49, 22, 43, 31];

pub fn draws(shape: Shape, chance: &mut StdRng) -> Vec<Position> {
    if shape != Shape::Cube {
        let top_row = shape.cells().skip(shape.cell_count() - shape.columns());
        return top_row.filter_map(|last| (0..).find_map(|_: usize| random_draw(shape, last, chance))).collect();
    }
    let mut games = Vec::from_iter(LAST_CELLS.iter().map(|&last| drawn_cube(last, chance)));
    // Backwards, each cell goes to the other side and any two cells come in the other order.
    games.insert(1, games[0].iter().rev().copied().collect());
    games.into_iter().map(|moves| Position::from_moves(shape, moves).expect("neither half holds a line")).collect()
}

fn drawn_cube(last: usize, chance: &mut StdRng) -> Vec<Cell> {
    let mut cells = Vec::from_iter(Shape::Cube.cells());
    cells.shuffle(chance);
    cells.sort_by_key(|cell| cell.number() == last);
    let with_last = |cell: &Cell| DRAWN_HALF.contains(&cell.number()) == DRAWN_HALF.contains(&last);
    let (second, first): (Vec<_>, Vec<_>) = cells.into_iter().partition(with_last);
    first.into_iter().zip(second).flat_map(<[Cell; 2]>::from).collect()
}

fn random_draw(shape: Shape, last: Cell, chance: &mut StdRng) -> Option<Position> {
    let mut position = Position::new(shape);
    while position.outcome().is_none() {
        let in_turn = |&cell: &Cell| cell != last || position.moves().len() + 1 == shape.cell_count();
        let harmless = |&cell: &Cell| position.line_completed_by(position.turn(), cell).is_none();
        let cell = position.legal_moves().filter(in_turn).filter(harmless).choose(chance)?;
        position.play(cell).ok()?;
    }
    is_quiet(&opening(&position, shape.cell_count() - 1)).then_some(position)
}

/// A game that goes on for as long as it can with no threat, so that a player must use its last resort.
pub fn lull(shape: Shape, chance: &mut StdRng) -> Position {
    let mut position = Position::new(shape);
    loop {
        let mut next = Vec::from_iter(position.legal_moves().map(|cell| after(&position, cell)));
        next.shuffle(chance);
        match next.into_iter().find(|it| it.outcome().is_none() && is_quiet(it)) {
            Some(quiet) => position = quiet,
            None => return position,
        }
    }
}
