//! The rules, minimax and forcing sequences in their plainest form, and random positions to compare them on.

use std::sync::LazyLock;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::board::Game;
use crate::engine::GameValue;
use crate::engine::bitboard::Bitboard;
use crate::engine::cell_set::CellSet;

pub static LINES: LazyLock<Vec<CellSet>> =
    LazyLock::new(|| Game::QUBIC.lines().all().map(|line| line.iter().map(|cell| cell.index()).collect()).collect());

/// The empty cells that would complete a line for `own`.
pub fn completing(own: CellSet, other: CellSet) -> CellSet {
    LINES.iter().map(|&line| line & !own).filter(|rest| rest.len() == 1).map(CellSet::first).collect::<CellSet>()
        & !other
}

#[derive(Default)]
pub struct Minimax(FxHashMap<[CellSet; 2], GameValue>);

impl Minimax {
    pub fn value(&mut self, [mover, waiter]: [CellSet; 2]) -> GameValue {
        if !completing(mover, waiter).is_empty() {
            return GameValue::Win;
        }
        if let Some(&value) = self.0.get(&[mover, waiter]) {
            return value;
        }
        let threats = completing(waiter, mover);
        let moves = if threats.is_empty() { !(mover | waiter) } else { threats };
        let value = moves.iter().map(|cell| self.after([mover, waiter], cell)).max().unwrap_or(GameValue::Draw);
        self.0.insert([mover, waiter], value);
        value
    }

    /// The value of playing a cell.
    pub fn after(&mut self, [mover, waiter]: [CellSet; 2], cell: usize) -> GameValue {
        if completing(mover, waiter).contains(cell) { GameValue::Win } else { !self.value([waiter, mover.with(cell)]) }
    }
}

/// Whether the mover wins in at most `moves` moves, threatening with each but the last.
pub fn forces_win([mover, waiter]: [CellSet; 2], moves: usize) -> bool {
    let forces_by = |cell: usize| {
        let mover = mover.with(cell);
        let block = completing(mover, waiter).iter().next();
        block.is_some_and(|block| {
            completing(waiter, mover).is_empty() && forces_win([mover, waiter.with(block)], moves - 1)
        })
    };
    moves > 0 && (!completing(mover, waiter).is_empty() || moves > 1 && (!(mover | waiter)).iter().any(forces_by))
}

/// Whether the mover, playing the given cells while the waiter blocks, wins with every reply forced.
pub fn replays([mut mover, mut waiter]: [CellSet; 2], cells: impl Iterator<Item = usize>) -> bool {
    for cell in cells {
        if !completing(mover, waiter).is_empty() {
            return true;
        }
        let taken = (mover | waiter).contains(cell);
        mover |= CellSet::only(cell);
        match completing(mover, waiter).iter().next() {
            Some(block) if !taken && completing(waiter, mover).is_empty() => waiter |= CellSet::only(block),
            _ => return false,
        }
    }
    false
}

/// Positions with this many markers, from random games in which neither side allows a win in one move.
pub fn positions(markers: u32) -> impl Iterator<Item = Bitboard> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(markers.into());
    let random_game = move || {
        (0..markers).try_fold(Bitboard::default(), |board, _| {
            let mut cells: Vec<_> = board.empty().iter().collect();
            cells.shuffle(&mut rng);
            let is_calm = |next: &Bitboard| next.wins().is_empty() && next.threats().len() < 2;
            cells.into_iter().map(|cell| board.after(cell)).find(is_calm)
        })
    };
    std::iter::repeat_with(random_game).flatten()
}

/// Positions that minimax can solve, with far more lines still open than the end of a real game has.
///
/// All cells are filled but a few on some crossing lines, and so that neither side has a three.
pub fn endgames(empty_cells: u32) -> impl Iterator<Item = Bitboard> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(empty_cells.into());
    let random_endgame = move || {
        let mut lines = LINES.clone();
        lines.shuffle(&mut rng);
        let mut empty = lines[0];
        while empty.len() < empty_cells {
            let line = lines.iter().find(|&&line| (line & empty).len() == 1)?;
            empty |= CellSet::only((*line & !empty).iter().last()?);
            lines.shuffle(&mut rng);
        }
        let mut cells: Vec<_> = (!empty).iter().collect();
        cells.shuffle(&mut rng);
        cells.into_iter().try_fold(Bitboard::default(), |board, cell| {
            let sides = [board, board.passed()].into_iter().filter(|side| !side.wins().contains(cell));
            sides.map(|side| side.after(cell)).find(|next| !next.threats().intersects(empty))
        })
    };
    std::iter::repeat_with(random_endgame).flatten()
}
