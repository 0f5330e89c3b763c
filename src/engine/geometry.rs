//! Sets of the cube's 64 cells and 76 lines, one bit each.

use std::iter;

/// A set of cells: bit `n` is the cell of index `n`.
pub type Cells = u64;
/// A set of lines: bit `n` is `LINES[n]`.
pub type Lines = u128;

pub const LINE_COUNT: usize = 76;
pub const ALL_LINES: Lines = (1 << LINE_COUNT) - 1;

/// The cells of each line.
pub static LINES: [Cells; LINE_COUNT] = generate_lines();
/// The lines through each cell.
pub static THROUGH: [Lines; 64] = generate_through();

/// The set of one cell.
#[inline(always)]
pub const fn only(cell: usize) -> Cells {
    1 << cell
}

/// The lowest cell of a set that is not empty.
#[inline(always)]
pub const fn first(cells: Cells) -> usize {
    cells.trailing_zeros() as usize % 64
}

/// Whether a set has two cells or more.
#[inline(always)]
pub const fn several(cells: Cells) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

/// The cells of a set, in ascending order.
#[inline(always)]
pub fn each(mut cells: Cells) -> impl Iterator<Item = usize> + Clone {
    iter::from_fn(move || {
        let cell = (cells != 0).then(|| first(cells));
        cells &= cells.wrapping_sub(1);
        cell
    })
}

/// The cells of each line of a set.
#[inline(always)]
pub fn each_line(mut lines: Lines) -> impl Iterator<Item = Cells> + Clone {
    iter::from_fn(move || {
        let line = (lines != 0).then(|| LINES[lines.trailing_zeros() as usize]);
        lines &= lines.wrapping_sub(1);
        line
    })
}

/// The cells that lie on a set of lines.
#[inline(always)]
pub fn covered(lines: Lines) -> Cells {
    each_line(lines).fold(0, |cells, line| cells | line)
}

/// The cells that lie on at least one line of a set, and those that lie on at least two.
#[inline(always)]
pub fn covered_and_crossed(lines: Lines) -> (Cells, Cells) {
    each_line(lines).fold((0, 0), |(once, twice), line| (once | line, twice | once & line))
}

/// Along a line each coordinate stays at one of its four values, rises or falls: six courses for each of three axes.
const fn generate_lines() -> [Cells; LINE_COUNT] {
    const COURSES: [[usize; 4]; 6] = [[0; 4], [1; 4], [2; 4], [3; 4], [0, 1, 2, 3], [3, 2, 1, 0]];
    let mut lines = [0; LINE_COUNT];
    let (mut found, mut choice) = (0, 0);
    while choice < 6 * 6 * 6 {
        let (plane, row, column) = (COURSES[choice / 36], COURSES[choice / 6 % 6], COURSES[choice % 6]);
        let start = 16 * plane[0] + 4 * row[0] + column[0];
        let end = 16 * plane[3] + 4 * row[3] + column[3];
        if start < end {
            let step = (end - start) / 3;
            lines[found] = only(start) | only(start + step) | only(end - step) | only(end);
            found += 1;
        }
        choice += 1;
    }
    lines
}

const fn generate_through() -> [Lines; 64] {
    let mut through = [0; 64];
    let mut pair = 0;
    while pair < 64 * LINE_COUNT {
        let (line, cell) = (pair / 64, pair % 64);
        if LINES[line] & only(cell) != 0 {
            through[cell] |= 1 << line;
        }
        pair += 1;
    }
    through
}
