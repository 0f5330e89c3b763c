//! The rules, minimax and forcing sequences in their plainest form, and random positions to compare them on.

use std::sync::LazyLock;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::board::Shape;
use crate::engine::Value;
use crate::engine::board::Board;
use crate::engine::geometry::{Cells, each, only};

pub static LINES: LazyLock<Vec<Cells>> =
    LazyLock::new(|| Shape::Cube.lines().all().map(|line| line.iter().map(|cell| only(cell.index())).sum()).collect());

/// The empty cells that would complete a line for `own`.
pub fn completing(own: Cells, other: Cells) -> Cells {
    LINES.iter().map(|line| line & !own).filter(|rest| rest.is_power_of_two()).fold(0, |all, cell| all | cell) & !other
}

#[derive(Default)]
pub struct Minimax(FxHashMap<[Cells; 2], Value>);

impl Minimax {
    pub fn value(&mut self, [mover, waiter]: [Cells; 2]) -> Value {
        if completing(mover, waiter) != 0 {
            return Value::Win;
        }
        if let Some(&value) = self.0.get(&[mover, waiter]) {
            return value;
        }
        let threats = completing(waiter, mover);
        let moves = if threats == 0 { !(mover | waiter) } else { threats };
        let value = each(moves).map(|cell| self.after([mover, waiter], cell)).max().unwrap_or(Value::Draw);
        self.0.insert([mover, waiter], value);
        value
    }

    /// The value of playing a cell.
    pub fn after(&mut self, [mover, waiter]: [Cells; 2], cell: usize) -> Value {
        if completing(mover, waiter) & only(cell) != 0 { Value::Win } else { !self.value([waiter, mover | only(cell)]) }
    }
}

/// Whether the mover wins in at most `moves` moves, threatening with each but the last.
pub fn forces_win([mover, waiter]: [Cells; 2], moves: usize) -> bool {
    let forces_by = |cell| {
        let mover = mover | only(cell);
        let block = each(completing(mover, waiter)).next();
        block
            .is_some_and(|block| completing(waiter, mover) == 0 && forces_win([mover, waiter | only(block)], moves - 1))
    };
    moves > 0 && (completing(mover, waiter) != 0 || moves > 1 && each(!(mover | waiter)).any(forces_by))
}

/// Whether the mover, playing the given cells while the waiter blocks, wins with every reply forced.
pub fn replays([mut mover, mut waiter]: [Cells; 2], cells: impl Iterator<Item = usize>) -> bool {
    for cell in cells {
        if completing(mover, waiter) != 0 {
            return true;
        }
        let taken = (mover | waiter) & only(cell) != 0;
        mover |= only(cell);
        match each(completing(mover, waiter)).next() {
            Some(block) if !taken && completing(waiter, mover) == 0 => waiter |= only(block),
            _ => return false,
        }
    }
    false
}

/// Positions with this many markers, from random games in which neither side allows a win in one move.
pub fn positions(markers: u32) -> impl Iterator<Item = Board> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(markers.into());
    let random_game = move || {
        (0..markers).try_fold(Board::default(), |board, _| {
            let mut cells: Vec<_> = each(board.empty()).collect();
            cells.shuffle(&mut rng);
            let is_calm = |next: &Board| next.wins() == 0 && next.threats().count_ones() < 2;
            cells.into_iter().map(|cell| board.after(cell)).find(is_calm)
        })
    };
    std::iter::repeat_with(random_game).flatten()
}

/// Positions that minimax can solve, with far more lines still open than the end of a real game has.
///
/// All cells are filled but a few on some crossing lines, and so that neither side has a three.
pub fn endgames(empty_cells: u32) -> impl Iterator<Item = Board> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(empty_cells.into());
    let random_endgame = move || {
        let mut lines = LINES.clone();
        lines.shuffle(&mut rng);
        let mut empty = lines[0];
        while empty.count_ones() < empty_cells {
            let line = lines.iter().find(|&line| (line & empty).count_ones() == 1)?;
            empty |= only(each(line & !empty).last()?);
            lines.shuffle(&mut rng);
        }
        let mut cells: Vec<_> = each(!empty).collect();
        cells.shuffle(&mut rng);
        cells.into_iter().try_fold(Board::default(), |board, cell| {
            let sides = [board, board.passed()].into_iter().filter(|side| side.wins() & only(cell) == 0);
            sides.map(|side| side.after(cell)).find(|next| next.threats() & empty == 0)
        })
    };
    std::iter::repeat_with(random_endgame).flatten()
}
