//! The 192 permutations of the cells that carry lines to lines.

use std::array;
use std::sync::LazyLock;

use super::geometry::{Cells, each, first, only};

const COUNT: usize = 192;

/// For each cell, its image under each symmetry. A cell's images lie together so that they load as vectors.
static IMAGES: LazyLock<Vec<[Cells; COUNT]>> =
    LazyLock::new(|| (0..64).map(|cell| array::from_fn(|symmetry| only(image(symmetry, cell)))).collect());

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

    pub fn apply(self, cells: Cells) -> Cells {
        each(cells).fold(0, |images, cell| images | IMAGES[cell][self.0])
    }

    /// The cell that this symmetry carries to `cell`.
    pub fn undo(self, cell: usize) -> usize {
        IMAGES.iter().position(|images| first(images[self.0]) == cell).expect("a symmetry is a permutation")
    }
}

fn images(cells: Cells) -> [Cells; COUNT] {
    let table = &*IMAGES;
    let mut all = [0; COUNT];
    for cell in each(cells) {
        all.iter_mut().zip(&table[cell]).for_each(|(images, image)| *images |= image);
    }
    all
}

/// The least image of two sides' cells, which all symmetric positions share, and a symmetry that leads to it.
pub fn canonical([mover, waiter]: [Cells; 2]) -> ([Cells; 2], Symmetry) {
    let images = images(waiter);
    let least = images.into_iter().fold(Cells::MAX, Cells::min);
    let candidates = (0..COUNT).filter(|&index| images[index] == least).map(Symmetry);
    let pairs = candidates.map(|symmetry| ([symmetry.apply(mover), least], symmetry));
    pairs.min_by_key(|&(cells, _)| cells).expect("some image is the least")
}

/// The moves that remain when each is struck out that a symmetry of the position carries to a lower one of them.
pub fn distinct_moves([mover, waiter]: [Cells; 2], moves: Cells) -> Cells {
    let images = images(waiter);
    let fixing = (1..COUNT).filter(|&index| images[index] == waiter && Symmetry(index).apply(mover) == mover);
    fixing.fold(moves, |kept, index| {
        let repeats = each(kept).filter(|&cell| IMAGES[cell][index] & moves & (only(cell) - 1) != 0);
        repeats.fold(kept, |kept, cell| kept & !only(cell))
    })
}
