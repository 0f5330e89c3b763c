//! Wins whose last move completes more than one line. A program that counts markers or lines exactly misses them.

use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use super::endings::{Ending, cell_at, lines_by_step, point, win};
use super::sampling::{SuiteRng, line_limit, sample};
use crate::board::{Cell, Game, Line, Side};

/// How many runs of each length are tried in each direction.
const RUNS_PER_KIND: usize = 3;
/// How many runs, and how many cells at which lines cross, are tried in all.
const PLACE_LIMIT: usize = 32;

/// Runs of up to three cells more than the line, whose last move joins two shorter runs.
pub fn long_runs(game: Game, rng: &mut SuiteRng) -> Vec<Ending> {
    let (line_length, mut runs) = (game.line_length(), Vec::new());
    for length in (line_length + 1..2 * line_length).take(3) {
        for (step, lines) in lines_by_step(game) {
            let run = |line: &Line| -> Option<Vec<Cell>> {
                let start = point(game, line[0]);
                (0..length as i64).map(|n| cell_at(game, [0, 1, 2].map(|axis| start[axis] + n * step[axis]))).collect()
            };
            runs.extend(sample(lines.into_iter().filter_map(run), RUNS_PER_KIND, rng));
        }
    }
    let mut endings = Vec::new();
    for run in sample(runs, line_limit(game).min(PLACE_LIMIT), rng) {
        for side in [Side::X, Side::O] {
            let last = run[rng.random_range(run.len() - line_length..line_length)];
            endings.extend(win(game, &run, last, side, run.len() + 1 - line_length, rng));
        }
    }
    endings
}

/// Two lines for each side, and now and then three, that have only their last cell in common.
pub fn crossings(game: Game, rng: &mut SuiteRng) -> Vec<Ending> {
    let mut endings = Vec::new();
    for (index, last) in sample(game.cells(), line_limit(game).min(PLACE_LIMIT), rng).into_iter().enumerate() {
        let side = if index % 2 == 0 { Side::X } else { Side::O };
        for (side, count) in [(side, 2), (!side, if index % 3 == 0 { 3 } else { 2 })] {
            let mut lines: Vec<_> = game.lines().through(last).collect();
            // One line is kept of each direction.
            lines.shuffle(rng);
            lines.sort_by_key(|line| line[1].index() - line[0].index());
            lines.dedup_by_key(|line| line[1].index() - line[0].index());
            let chosen = lines.into_iter().sample(rng, count);
            if chosen.len() == count {
                endings.extend(win(game, &chosen.concat(), last, side, count, rng));
            }
        }
    }
    endings
}
