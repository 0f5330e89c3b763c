//! The 192 permutations of the cells that carry lines to lines.

use std::array;
use std::sync::LazyLock;

use super::bitboard::Bitboard;
use super::cell_set::CellSet;

const COUNT: usize = 192;

/// For each cell, its image under each symmetry. A cell's images lie together so that they load as vectors.
static IMAGES: LazyLock<Vec<[CellSet; COUNT]>> =
    LazyLock::new(|| (0..64).map(|cell| array::from_fn(|symmetry| CellSet::only(image(symmetry, cell)))).collect());

/// A symmetry orders the axes (6 ways), reverses some (8 ways), and relabels the four layers of all alike (4 ways).
fn image(symmetry: usize, cell: usize) -> usize {
    const AXES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    const LAYERS: [[usize; 4]; 4] = [[0, 1, 2, 3], [0, 2, 1, 3], [1, 0, 3, 2], [1, 3, 0, 2]];
    let (axes, reversed, layers) = (AXES[symmetry / 32], symmetry / 4 % 8, LAYERS[symmetry % 4]);
    let coordinate = |axis: usize| {
        let layer = layers[cell >> (2 * axes[axis]) & 3];
        if reversed >> axis & 1 == 1 { 3 - layer } else { layer }
    };
    coordinate(0) + 4 * coordinate(1) + 16 * coordinate(2)
}

/// One of the symmetries. The default leaves every cell in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(usize);

impl Symmetry {
    /// The symmetry that a random number selects.
    pub fn selected_by(number: u64) -> Symmetry {
        Symmetry((number % COUNT as u64) as usize)
    }

    pub fn apply(self, cells: CellSet) -> CellSet {
        cells.iter().fold(CellSet::EMPTY, |images, cell| images | IMAGES[cell][self.0])
    }

    /// The cell that this symmetry carries to `cell`.
    pub fn undo(self, cell: usize) -> usize {
        IMAGES.iter().position(|images| images[self.0].first() == cell).expect("a symmetry is a permutation")
    }
}

fn images(cells: CellSet) -> [CellSet; COUNT] {
    let table = &*IMAGES;
    let mut all = [CellSet::EMPTY; COUNT];
    for cell in cells.iter() {
        for (images, image) in all.iter_mut().zip(&table[cell]) {
            *images |= *image;
        }
    }
    all
}

/// The least image of two sides' cells, which all symmetric positions share, and a symmetry that leads to it.
pub fn canonical([mover, waiter]: [CellSet; 2]) -> ([CellSet; 2], Symmetry) {
    let images = images(waiter);
    let least = images.into_iter().fold(CellSet::ALL, CellSet::min);
    let candidates = (0..COUNT).filter(|&index| images[index] == least).map(Symmetry);
    let pairs = candidates.map(|symmetry| ([symmetry.apply(mover), least], symmetry));
    pairs.min_by_key(|&(cells, _)| cells).expect("some image is the least")
}

/// Whether symmetric positions are likely enough to be worth looking for.
pub fn has_few_markers(board: &Bitboard) -> bool {
    board.marker_count() <= 7
}

/// The position as the transposition table holds it, and the symmetry that leads there.
pub fn oriented(board: &Bitboard) -> (Bitboard, Symmetry) {
    if !has_few_markers(board) {
        return (*board, Symmetry::default());
    }
    let ([mover, waiter], symmetry) = canonical(board.cells());
    (Bitboard::new(mover, waiter), symmetry)
}

/// Of each group of moves that the position's own symmetries make equivalent, the lowest.
pub fn distinct_moves([mover, waiter]: [CellSet; 2], moves: CellSet) -> CellSet {
    let images = images(waiter);
    let fixing = (1..COUNT).filter(|&index| images[index] == waiter && Symmetry(index).apply(mover) == mover);
    fixing.fold(moves, |kept, index| {
        let repeats = kept.iter().filter(|&cell| IMAGES[cell][index].intersects(moves & CellSet::below(cell)));
        repeats.fold(kept, CellSet::without)
    })
}
