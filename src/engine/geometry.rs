//! The cube's 76 lines, and sets of them.

use std::iter;

use super::cell_set::CellSet;

/// A set of lines: bit `n` is `LINES[n]`.
pub type Lines = u128;

pub const LINE_COUNT: usize = 76;
pub const ALL_LINES: Lines = (1 << LINE_COUNT) - 1;

/// The cells of each line.
pub static LINES: [CellSet; LINE_COUNT] = generate_lines();
/// The lines through each cell.
pub static THROUGH: [Lines; 64] = generate_through();

/// The cells of each line of a set.
#[inline(always)]
pub fn each_line(mut lines: Lines) -> impl Iterator<Item = CellSet> + Clone {
    iter::from_fn(move || {
        let line = (lines != 0).then(|| LINES[lines.trailing_zeros() as usize]);
        lines &= lines.wrapping_sub(1);
        line
    })
}

/// The cells that lie on a set of lines.
#[inline(always)]
pub fn covered(lines: Lines) -> CellSet {
    each_line(lines).fold(CellSet::EMPTY, |cells, line| cells | line)
}

/// The cells that lie on at least one line of a set, and those that lie on at least two.
#[inline(always)]
pub fn covered_and_crossed(lines: Lines) -> (CellSet, CellSet) {
    each_line(lines).fold((CellSet::EMPTY, CellSet::EMPTY), |(once, twice), line| (once | line, twice | once & line))
}

/// Along a line each coordinate stays at one of its four values, rises or falls: six patterns for each of three axes.
const fn generate_lines() -> [CellSet; LINE_COUNT] {
    const PATTERNS: [[usize; 4]; 6] = [[0; 4], [1; 4], [2; 4], [3; 4], [0, 1, 2, 3], [3, 2, 1, 0]];
    let mut lines = [CellSet::EMPTY; LINE_COUNT];
    let (mut found, mut choice) = (0, 0);
    while choice < 6 * 6 * 6 {
        let (plane, row, column) = (PATTERNS[choice / 36], PATTERNS[choice / 6 % 6], PATTERNS[choice % 6]);
        let start = 16 * plane[0] + 4 * row[0] + column[0];
        let end = 16 * plane[3] + 4 * row[3] + column[3];
        if start < end {
            let step = (end - start) / 3;
            lines[found] = CellSet::only(start).with(start + step).with(end - step).with(end);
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
        if LINES[line].contains(cell) {
            through[cell] |= 1 << line;
        }
        pair += 1;
    }
    through
}
