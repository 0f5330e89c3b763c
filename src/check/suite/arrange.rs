//! Finds a legal game that leads to a wanted pattern of markers.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::positions::harmless_moves;
use super::sampling::{SuiteRng, attempt_limit};
use crate::board::{Board, Cell, Game, Side};

/// Every win by one line should be found, while any other pattern that is hard to arrange can be left out.
const ATTEMPTS_AT_OTHERS: usize = 20;

/// Markers to be in place when `mover` is about to take `last`.
pub struct Pattern {
    pub game: Game,
    pub held: Vec<(Cell, Side)>,
    pub last: Cell,
    pub mover: Side,
}

/// How much a move helps towards the pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usefulness {
    Filler,
    /// It goes under a cell of the pattern, which a marker would otherwise drop past.
    Support,
    Wanted,
}

/// For each cell, what a move there by X and by O would do. It is `None` if the move would spoil the pattern.
type UsefulnessTable = Vec<[Option<Usefulness>; 2]>;

impl Pattern {
    /// A position with the pattern, in which `last` completes exactly this many lines. There may be none.
    pub fn arrange(&self, lines: usize, rng: &mut SuiteRng) -> Option<Board> {
        if self.held.iter().any(|&(cell, _)| self.cells_under(cell).any(|under| under == self.last)) {
            return None;
        }
        let attempts = attempt_limit(self.game).min(if lines == 1 { usize::MAX } else { ATTEMPTS_AT_OTHERS });
        let table = self.usefulness_table();
        let fits = |board: &Board| board.lines_completed_by(self.mover, self.last).count() == lines;
        (0..attempts).find_map(|_| self.attempt(&table, rng).filter(fits))
    }

    fn usefulness_table(&self) -> UsefulnessTable {
        let targets: Vec<_> = self.held.iter().map(|&(cell, _)| cell).chain([self.last]).collect();
        let mut table = vec![[Some(Usefulness::Filler); 2]; self.game.cell_count()];
        for cell in targets.iter().flat_map(|&target| self.cells_under(target)) {
            table[cell.index()] = [Some(Usefulness::Support); 2];
        }
        // A marker in line with two of the pattern's would blur what is tested. Under gravity they can't be avoided.
        if !self.game.has_gravity() {
            let lines = targets.iter().flat_map(|&target| self.game.lines().through(target));
            for cell in lines.filter(|line| line.iter().filter(|cell| targets.contains(cell)).count() >= 2).flatten() {
                table[cell.index()] = [None; 2];
            }
        }
        for &(cell, holder) in &self.held {
            table[cell.index()] = [Side::X, Side::O].map(|side| (side == holder).then_some(Usefulness::Wanted));
        }
        table[self.last.index()] = [None; 2];
        table
    }

    fn attempt(&self, table: &UsefulnessTable, rng: &mut SuiteRng) -> Option<Board> {
        let mut board = Board::new(self.game);
        while !self.is_ready(&board) {
            let rated = |cell: Cell| Some((table[cell.index()][board.turn().index()]?, cell));
            let mut choices: Vec<_> = harmless_moves(&board).filter_map(rated).collect();
            let best = choices.iter().map(|&(usefulness, _)| usefulness).max()?;
            // Who lays a support matters, so now and then it is left to the other side.
            let waits = best == Usefulness::Support && rng.random_ratio(1, 8);
            choices.retain(|&(usefulness, _)| waits || usefulness == best);
            board.play(choices.choose(rng)?.1).ok()?;
        }
        Some(board)
    }

    fn is_ready(&self, board: &Board) -> bool {
        board.turn() == self.mover
            && self.held.iter().all(|&(cell, _)| board.marker(cell).is_some())
            && board.legal_moves().any(|cell| cell == self.last)
    }

    fn cells_under(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.game.stack(cell).take_while(move |&lower| lower < cell)
    }
}
