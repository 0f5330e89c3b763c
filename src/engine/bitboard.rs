//! A position as the search sees it: relative to the side to move, with the markers on each line counted.

use super::cell_set::CellSet;
use super::geometry::{ALL_LINES, Lines, THROUGH, covered};

/// One side's markers, and the lines on which it has at least one, two and three of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideMarkers {
    pub cells: CellSet,
    pub ones: Lines,
    pub twos: Lines,
    pub threes: Lines,
}

impl SideMarkers {
    #[inline(always)]
    pub fn with(self, cell: usize) -> SideMarkers {
        let through = THROUGH[cell];
        SideMarkers {
            cells: self.cells.with(cell),
            ones: self.ones | through,
            twos: self.twos | self.ones & through,
            threes: self.threes | self.twos & through,
        }
    }
}

/// A position in which nobody holds a line yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard {
    pub mover: SideMarkers,
    pub waiter: SideMarkers,
}

impl Bitboard {
    pub fn new(mover: CellSet, waiter: CellSet) -> Bitboard {
        let markers_on = |cells: CellSet| cells.iter().fold(SideMarkers::default(), SideMarkers::with);
        Bitboard { mover: markers_on(mover), waiter: markers_on(waiter) }
    }

    pub fn from_moves(moves: impl IntoIterator<Item = usize>) -> Bitboard {
        moves.into_iter().fold(Bitboard::default(), |board, cell| board.after(cell))
    }

    /// The mover's cells and the waiter's.
    #[inline(always)]
    pub fn cells(&self) -> [CellSet; 2] {
        [self.mover.cells, self.waiter.cells]
    }

    #[inline(always)]
    pub fn empty(&self) -> CellSet {
        !(self.mover.cells | self.waiter.cells)
    }

    #[inline(always)]
    pub fn marker_count(&self) -> u32 {
        (!self.empty()).len()
    }

    #[inline(always)]
    pub fn after(&self, cell: usize) -> Bitboard {
        debug_assert!(self.empty().contains(cell));
        Bitboard { mover: self.waiter, waiter: self.mover.with(cell) }
    }

    /// The same markers with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Bitboard {
        Bitboard { mover: self.waiter, waiter: self.mover }
    }

    /// The lines that the mover could still complete.
    #[inline(always)]
    pub fn open_lines(&self) -> Lines {
        ALL_LINES & !self.waiter.ones
    }

    /// The open lines on which the mover has just one marker.
    #[inline(always)]
    pub fn open_ones(&self) -> Lines {
        self.mover.ones & !self.mover.twos & !self.waiter.ones
    }

    /// The open lines on which the mover has two markers or more.
    #[inline(always)]
    pub fn open_twos(&self) -> Lines {
        self.mover.twos & !self.waiter.ones
    }

    /// The cells on which the mover would complete a line.
    #[inline(always)]
    pub fn wins(&self) -> CellSet {
        covered(self.mover.threes & !self.waiter.ones) & !self.mover.cells
    }

    /// The cells on which the waiter would complete a line.
    #[inline(always)]
    pub fn threats(&self) -> CellSet {
        self.passed().wins()
    }
}
