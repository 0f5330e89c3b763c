//! A set of the cube's 64 cells in one machine word.

use std::iter;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

/// Bit `n` is the cell of index `n`. `&`, `|` and `!` are intersection, union and complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet(pub u64);

impl CellSet {
    pub const EMPTY: CellSet = CellSet(0);
    pub const ALL: CellSet = CellSet(u64::MAX);

    pub const fn only(cell: usize) -> CellSet {
        CellSet(1 << cell)
    }

    /// The cells of lower index than this one.
    pub const fn below(cell: usize) -> CellSet {
        CellSet((1 << cell) - 1)
    }

    pub const fn with(self, cell: usize) -> CellSet {
        CellSet(self.0 | 1 << cell)
    }

    pub const fn without(self, cell: usize) -> CellSet {
        CellSet(self.0 & !(1 << cell))
    }

    pub const fn contains(self, cell: usize) -> bool {
        self.0 & 1 << cell != 0
    }

    pub const fn intersects(self, other: CellSet) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has two cells or more. This is faster than counting them.
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The lowest cell. The set must not be empty.
    pub const fn first(self) -> usize {
        debug_assert!(!self.is_empty());
        // The remainder lets the compiler leave out bounds checks in tables of 64.
        self.0.trailing_zeros() as usize % 64
    }

    /// The highest cell. The set must not be empty.
    pub const fn last(self) -> usize {
        self.0.ilog2() as usize
    }

    /// The cells in ascending order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        iter::from_fn(move || {
            let cell = (!self.is_empty()).then(|| self.first());
            self.0 &= self.0.wrapping_sub(1);
            cell
        })
    }
}

impl FromIterator<usize> for CellSet {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> CellSet {
        cells.into_iter().fold(CellSet::EMPTY, CellSet::with)
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    fn bitand(self, other: CellSet) -> CellSet {
        CellSet(self.0 & other.0)
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    fn bitor(self, other: CellSet) -> CellSet {
        CellSet(self.0 | other.0)
    }
}

impl Not for CellSet {
    type Output = CellSet;

    fn not(self) -> CellSet {
        CellSet(!self.0)
    }
}

impl BitAndAssign for CellSet {
    fn bitand_assign(&mut self, other: CellSet) {
        self.0 &= other.0;
    }
}

impl BitOrAssign for CellSet {
    fn bitor_assign(&mut self, other: CellSet) {
        self.0 |= other.0;
    }
}
