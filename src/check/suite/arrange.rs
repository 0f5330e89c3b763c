//! Finds a legal game that leads to a wanted pattern of markers.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::board::{Cell, Position, Shape, Side};

/// Every win must be found, while a near miss that is hard to arrange can be left out.
const ATTEMPTS_AT_WIN: usize = 2_000;
const ATTEMPTS_AT_MISS: usize = 20;

/// Markers to be in place when `mover` is about to take `last`.
pub struct Pattern {
    pub shape: Shape,
    pub held: Vec<(Cell, Side)>,
    pub last: Cell,
    pub mover: Side,
}

/// How much a move helps towards the pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Filler,
    Support,
    Wanted,
}

impl Pattern {
    /// A position with the pattern, in which `last` completes one line if it `wins`, and else none.
    pub fn arrange(&self, wins: bool, chance: &mut StdRng) -> Option<Position> {
        if self.held.iter().any(|&(cell, _)| self.lies_under(self.last, cell)) {
            return None;
        }
        let (attempts, near) = (if wins { ATTEMPTS_AT_WIN } else { ATTEMPTS_AT_MISS }, self.near_cells());
        (0..attempts)
            .find_map(|_| self.attempt(&near, chance).filter(|it| self.lines_completed(it) == usize::from(wins)))
    }

    /// The cube's cells in line with two of the pattern's. A marker there would blur what the pattern tests.
    fn near_cells(&self) -> Vec<Cell> {
        let is_target = |cell: &&Cell| self.targets().any(|target| target == **cell);
        let lines = self.shape.lines().all().filter(|line| line.iter().filter(is_target).count() >= 2);
        lines.filter(|_| self.shape == Shape::Cube).flatten().copied().collect()
    }

    fn targets(&self) -> impl Iterator<Item = Cell> {
        self.held.iter().map(|&(cell, _)| cell).chain([self.last])
    }

    fn attempt(&self, near: &[Cell], chance: &mut StdRng) -> Option<Position> {
        let mut position = Position::new(self.shape);
        while !self.is_ready(&position) {
            let harmless =
                position.legal_moves().filter(|&it| position.line_completed_by(position.turn(), it).is_none());
            let mut choices =
                Vec::from_iter(harmless.filter_map(|it| Some((self.purpose(it, position.turn(), near)?, it))));
            let best = choices.iter().map(|&(purpose, _)| purpose).max()?;
            // Who lays a support matters, so now and then it is left to the other side.
            let waits = best == Purpose::Support && chance.random_ratio(1, 8);
            choices.retain(|&(purpose, _)| waits || purpose == best);
            position.play(choices.choose(chance)?.1).ok()?;
        }
        Some(position)
    }

    fn is_ready(&self, position: &Position) -> bool {
        position.turn() == self.mover
            && self.held.iter().all(|&(cell, _)| position.marker(cell).is_some())
            && position.legal_moves().any(|cell| cell == self.last)
    }

    /// `None` if the move would spoil the pattern.
    fn purpose(&self, cell: Cell, side: Side, near: &[Cell]) -> Option<Purpose> {
        match self.held.iter().find(|&&(held, _)| held == cell) {
            Some(&(_, holder)) => (holder == side).then_some(Purpose::Wanted),
            None if cell == self.last || near.contains(&cell) => None,
            None if self.targets().any(|target| self.lies_under(cell, target)) => Some(Purpose::Support),
            None => Some(Purpose::Filler),
        }
    }

    fn lies_under(&self, lower: Cell, upper: Cell) -> bool {
        self.shape == Shape::ConnectFour
            && lower < upper
            && (upper.index() - lower.index()).is_multiple_of(self.shape.columns())
    }

    fn lines_completed(&self, position: &Position) -> usize {
        let own = |&cell: &Cell| cell == self.last || position.marker(cell) == Some(self.mover);
        self.shape.lines().through(self.last).filter(|line| line.iter().all(own)).count()
    }
}
