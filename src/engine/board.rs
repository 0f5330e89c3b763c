//! A position as the search sees it: relative to the side to move, with the markers on each line counted.

use super::geometry::{ALL_LINES, Cells, Lines, THROUGH, covered, each, only};

/// One side's markers, and the lines on which it has at least one, two and three of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Markers {
    pub cells: Cells,
    pub ones: Lines,
    pub twos: Lines,
    pub threes: Lines,
}

impl Markers {
    pub fn on(cells: Cells) -> Markers {
        each(cells).fold(Markers::default(), Markers::with)
    }

    #[inline(always)]
    pub fn with(self, cell: usize) -> Markers {
        let through = THROUGH[cell];
        Markers {
            cells: self.cells | only(cell),
            ones: self.ones | through,
            twos: self.twos | self.ones & through,
            threes: self.threes | self.twos & through,
        }
    }
}

/// A position in which nobody holds a line yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub mover: Markers,
    pub waiter: Markers,
}

impl Board {
    pub fn new(mover: Cells, waiter: Cells) -> Board {
        Board { mover: Markers::on(mover), waiter: Markers::on(waiter) }
    }

    /// The mover's cells and the waiter's.
    #[inline(always)]
    pub fn cells(&self) -> [Cells; 2] {
        [self.mover.cells, self.waiter.cells]
    }

    #[inline(always)]
    pub fn empty(&self) -> Cells {
        !(self.mover.cells | self.waiter.cells)
    }

    #[inline(always)]
    pub fn marker_count(&self) -> u32 {
        self.empty().count_zeros()
    }

    #[inline(always)]
    pub fn after(&self, cell: usize) -> Board {
        debug_assert!(self.empty() & only(cell) != 0);
        Board { mover: self.waiter, waiter: self.mover.with(cell) }
    }

    /// The same markers with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Board {
        Board { mover: self.waiter, waiter: self.mover }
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
    pub fn wins(&self) -> Cells {
        covered(self.mover.threes & !self.waiter.ones) & !self.mover.cells
    }

    /// The cells on which the waiter would complete a line.
    #[inline(always)]
    pub fn threats(&self) -> Cells {
        self.passed().wins()
    }
}
