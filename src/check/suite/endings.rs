//! Games whose last move completes a line, or only seems to.

use std::collections::BTreeSet;
use std::fmt;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::after;
use super::arrange::Pattern;
use crate::board::{Cell, Coordinates, Line, Position, Shape, Side};

/// How many runs are taken for each step through each flat layout of the board.
const RUNS_A_STRIDE: usize = 2;

/// Rows, columns and planes, counted from 0.
type Point = [i64; 3];

pub struct Ending {
    pub before: Position,
    pub last: Cell,
    /// `None` for a win.
    pub near_miss: Option<NearMiss>,
}

impl Ending {
    pub fn end(&self) -> Position {
        after(&self.before, self.last)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NearMiss {
    Gap,
    Mixed,
    Bent,
    Wrapped,
}

impl fmt::Display for NearMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            NearMiss::Gap => "three and a gap",
            NearMiss::Mixed => "mixed markers",
            NearMiss::Bent => "a bent line",
            NearMiss::Wrapped => "a line that wraps round an edge",
        })
    }
}

pub fn all(shape: Shape, chance: &mut StdRng) -> Vec<Ending> {
    let mut endings = Vec::new();
    for line in shape.lines().all() {
        for (side, &last) in [Side::X, Side::O].into_iter().flat_map(|side| line.iter().map(move |last| (side, last))) {
            endings.extend(ending(
                shape,
                &line.iter().map(|&cell| (cell, side)).collect::<Vec<_>>(),
                last,
                None,
                chance,
            ));
        }
        endings.extend(line.iter().filter_map(|&odd| near_miss(shape, line, Some(odd), NearMiss::Mixed, chance)));
        for cells in bent(shape, line, chance) {
            endings.extend(near_miss(shape, &cells, None, NearMiss::Bent, chance));
        }
    }
    for cells in wrapped(shape, chance) {
        endings.extend(near_miss(shape, &cells, None, NearMiss::Wrapped, chance));
    }
    endings.shuffle(chance);
    endings
}

fn ending(
    shape: Shape,
    markers: &[(Cell, Side)],
    last: Cell,
    near_miss: Option<NearMiss>,
    chance: &mut StdRng,
) -> Option<Ending> {
    let (mover, held): (Vec<_>, Vec<_>) = markers.iter().partition(|&&(cell, _)| cell == last);
    let pattern = Pattern { shape, held, last, mover: mover.first()?.1 };
    Some(Ending { before: pattern.arrange(near_miss.is_none(), chance)?, last, near_miss })
}

/// One side takes the cells, except that the other takes the `odd` one.
fn near_miss(shape: Shape, cells: &[Cell], odd: Option<Cell>, kind: NearMiss, chance: &mut StdRng) -> Option<Ending> {
    let side = *[Side::X, Side::O].choose(chance)?;
    let mut markers = Vec::from_iter(cells.iter().map(|&cell| (cell, if Some(cell) == odd { !side } else { side })));
    markers.shuffle(chance);
    markers.iter().find_map(|&(last, _)| ending(shape, &markers, last, Some(kind), chance))
}

/// The line with one end, then the other, turned aside.
fn bent(shape: Shape, line: &Line, chance: &mut StdRng) -> Vec<Vec<Cell>> {
    let touch = |a: Cell, b: Cell| point(shape, a).iter().zip(point(shape, b)).all(|(a, b)| a.abs_diff(b) <= 1);
    let turn = |(kept, joint): (&Line, Cell)| {
        let beside = Vec::from_iter(shape.cells().filter(|&cell| touch(cell, joint) && !line.contains(&cell)));
        Some([kept, &[*beside.choose(chance)?]].concat())
    };
    [(&line[..3], line[2]), (&line[1..], line[1])].into_iter().filter_map(turn).collect()
}

/// Four cells at equal steps that are no line: round an edge, or along a flat list of the cells.
fn wrapped(shape: Shape, chance: &mut StdRng) -> BTreeSet<Vec<Cell>> {
    let sizes = [shape.rows(), shape.columns(), shape.planes()].map(|size| size as i64);
    let difference = |line: &Line| [0, 1, 2].map(|axis| point(shape, line[1])[axis] - point(shape, line[0])[axis]);
    let steps: BTreeSet<Point> = shape.lines().all().map(difference).collect();
    let mut found = BTreeSet::new();
    for step in steps {
        for start in shape.cells().map(|cell| point(shape, cell)) {
            let along = |n: i64| [0, 1, 2].map(|axis| (start[axis] + n * step[axis]).rem_euclid(sizes[axis]));
            found.extend(no_line(shape, (0..4).map(along)));
        }
        for [outer, middle, inner] in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let mut flat = Vec::from_iter(shape.cells().map(|cell| point(shape, cell)));
            flat.sort_by_key(|at| (at[outer], at[middle], at[inner]));
            let stride =
                ((step[outer] * sizes[middle] + step[middle]) * sizes[inner] + step[inner]).unsigned_abs() as usize;
            let run = |start| no_line(shape, flat[start..].iter().copied().step_by(stride).take(4));
            let mut runs = Vec::from_iter((0..flat.len()).filter_map(run));
            runs.shuffle(chance);
            found.extend(runs.into_iter().take(RUNS_A_STRIDE));
        }
    }
    found
}

/// The cells at these points, if there are four and they do not win.
fn no_line(shape: Shape, points: impl Iterator<Item = Point>) -> Option<Vec<Cell>> {
    let cell =
        |[row, column, plane]: Point| shape.cell_at(Coordinates { row: row + 1, column: column + 1, plane: plane + 1 });
    let mut cells = Vec::from_iter(points.filter_map(cell));
    cells.sort();
    (cells.len() == 4 && shape.lines().through(cells[0]).all(|line| line != cells)).then_some(cells)
}

fn point(shape: Shape, cell: Cell) -> Point {
    let Coordinates { row, column, plane } = shape.coordinates(cell);
    [row - 1, column - 1, plane - 1]
}
