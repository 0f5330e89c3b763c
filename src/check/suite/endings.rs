//! Games whose last move completes a line, or only seems to.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::{IndexedRandom, SliceRandom};

use super::arrange::Pattern;
use super::sampling::{SuiteRng, line_limit, sample};
use crate::board::{Board, Cell, Coordinates, Game, Line, Side};

/// How many cells of a long line are tried as the last move, or as the opponent's marker.
const CELLS_PER_LINE: usize = 5;
/// How many runs are taken for each step through each flat layout of the board.
const RUNS_PER_STRIDE: usize = 2;

/// Rows, columns and planes, counted from 0.
type Point = [i64; 3];

pub struct Ending {
    pub before: Board,
    pub last: Cell,
    /// `None` for a win.
    pub near_miss: Option<NearMiss>,
}

impl Ending {
    pub fn end(&self) -> Board {
        self.before.after(self.last)
    }

    /// The line that the last move completes.
    pub fn line(&self) -> Option<&'static Line> {
        self.before.line_completed_by(self.before.turn(), self.last)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NearMiss {
    Gap,
    Mixed,
    Bent,
    Wrapped,
}

impl NearMiss {
    pub fn in_words(self, game: Game) -> String {
        const NUMBERS: [&str; 10] = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
        let held = game.line_length() - 1;
        match self {
            NearMiss::Gap => format!("{} and a gap", NUMBERS.get(held).map_or(held.to_string(), |&word| word.into())),
            NearMiss::Mixed => "mixed markers".into(),
            NearMiss::Bent => "a bent line".into(),
            NearMiss::Wrapped => "a line that wraps round an edge".into(),
        }
    }
}

/// Whatever no legal game leads to is left out, such as a win for O on a board of two rows of three.
pub fn wins_and_near_misses(game: Game, rng: &mut SuiteRng) -> Vec<Ending> {
    let mut endings = Vec::new();
    for line in lines_to_try(game, rng) {
        let cells = sample(line.iter().copied(), CELLS_PER_LINE, rng);
        for side in [Side::X, Side::O] {
            endings.extend(cells.iter().filter_map(|&last| win(game, line, last, side, 1, rng)));
        }
        endings.extend(cells.iter().filter_map(|&odd| near_miss(game, line, Some(odd), NearMiss::Mixed, rng)));
        for cells in bent(game, line, rng) {
            endings.extend(near_miss(game, &cells, None, NearMiss::Bent, rng));
        }
    }
    for cells in sample(wrapped(game, rng), 2 * line_limit(game), rng) {
        endings.extend(near_miss(game, &cells, None, NearMiss::Wrapped, rng));
    }
    endings.shuffle(rng);
    endings
}

/// Every line, or if there are too many, as many in each direction.
fn lines_to_try(game: Game, rng: &mut SuiteRng) -> Vec<&'static Line> {
    if game.lines().all().len() <= line_limit(game) {
        return game.lines().all().collect();
    }
    let directions = lines_by_step(game);
    let share = line_limit(game) / directions.len();
    directions.into_values().flat_map(|lines| sample(lines, share, rng)).collect()
}

/// The lines, by the step from one of their cells to the next.
pub fn lines_by_step(game: Game) -> BTreeMap<Point, Vec<&'static Line>> {
    let mut directions: BTreeMap<Point, Vec<_>> = BTreeMap::new();
    for line in game.lines().all() {
        let (first, second) = (point(game, line[0]), point(game, line[1]));
        directions.entry([0, 1, 2].map(|axis| second[axis] - first[axis])).or_default().push(line);
    }
    directions
}

/// One side takes the cells, and its last move completes just so many lines.
pub fn win(game: Game, cells: &[Cell], last: Cell, side: Side, lines: usize, rng: &mut SuiteRng) -> Option<Ending> {
    let held = cells.iter().filter(|&&cell| cell != last).map(|&cell| (cell, side)).collect();
    let before = Pattern { game, held, last, mover: side }.arrange(lines, rng)?;
    Some(Ending { before, last, near_miss: None })
}

/// One side takes the cells, except that the other takes the `odd` one.
fn near_miss(game: Game, cells: &[Cell], odd: Option<Cell>, kind: NearMiss, rng: &mut SuiteRng) -> Option<Ending> {
    let side = *[Side::X, Side::O].choose(rng)?;
    let mut markers: Vec<_> = cells.iter().map(|&cell| (cell, if Some(cell) == odd { !side } else { side })).collect();
    markers.shuffle(rng);
    markers.iter().take(CELLS_PER_LINE).find_map(|&(last, mover)| {
        let held = markers.iter().copied().filter(|&(cell, _)| cell != last).collect();
        Some(Ending { before: Pattern { game, held, last, mover }.arrange(0, rng)?, last, near_miss: Some(kind) })
    })
}

/// The line with one end, then the other, turned aside.
fn bent(game: Game, line: &Line, rng: &mut SuiteRng) -> Vec<Vec<Cell>> {
    let touch = |a: Cell, b: Cell| point(game, a).iter().zip(point(game, b)).all(|(a, b)| a.abs_diff(b) <= 1);
    let turn = |(kept, joint): (&Line, Cell)| {
        let beside: Vec<_> = game.cells().filter(|&cell| touch(cell, joint) && !line.contains(&cell)).collect();
        Some([kept, &[*beside.choose(rng)?]].concat())
    };
    let end = line.len() - 1;
    [(&line[..end], line[end - 1]), (&line[1..], line[1])].into_iter().filter_map(turn).collect()
}

/// Cells at equal steps that are no line: round an edge, or along a flat list of the cells.
fn wrapped(game: Game, rng: &mut SuiteRng) -> BTreeSet<Vec<Cell>> {
    let sizes = [game.rows(), game.columns(), game.planes()].map(|size| size as i64);
    let mut points: Vec<_> = game.cells().map(|cell| point(game, cell)).collect();
    let mut found = BTreeSet::new();
    for step in lines_by_step(game).into_keys() {
        for start in &points {
            let along = |n: i64| [0, 1, 2].map(|axis| (start[axis] + n * step[axis]).rem_euclid(sizes[axis]));
            found.extend(no_line(game, (0..).map(along)));
        }
        for [outer, middle, inner] in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            points.sort_by_key(|at| (at[outer], at[middle], at[inner]));
            let stride =
                ((step[outer] * sizes[middle] + step[middle]) * sizes[inner] + step[inner]).unsigned_abs() as usize;
            let run = |start| no_line(game, points[start..].iter().copied().step_by(stride));
            let mut runs: Vec<_> = (0..points.len()).filter_map(run).collect();
            runs.shuffle(rng);
            found.extend(runs.into_iter().take(RUNS_PER_STRIDE));
        }
    }
    found
}

/// The cells at the first of these points, if there are enough for a line and they are none.
fn no_line(game: Game, points: impl Iterator<Item = Point>) -> Option<Vec<Cell>> {
    let mut cells: Vec<_> = points.take(game.line_length()).filter_map(|at| cell_at(game, at)).collect();
    cells.sort();
    (cells.len() == game.line_length() && game.lines().through(cells[0]).all(|line| line != cells)).then_some(cells)
}

pub fn point(game: Game, cell: Cell) -> Point {
    let Coordinates { row, column, plane } = game.coordinates(cell);
    [row - 1, column - 1, plane - 1]
}

pub fn cell_at(game: Game, [row, column, plane]: Point) -> Option<Cell> {
    game.cell_at(Coordinates { row: row + 1, column: column + 1, plane: plane + 1 })
}
