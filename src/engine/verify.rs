//! Plays a strategy for X against every defence.
//!
//! It shares nothing with the search but the symmetries, and trusts nothing that the strategy says.

use std::collections::BTreeSet;
use std::thread;

use super::cell_set::CellSet;
use super::symmetry::canonical;
use crate::board::Shape;

/// X's cells and O's, one bit a cell. They are plain numbers, to stay independent of the search's `CellSet`.
type Cube = [u64; 2];

/// A position from which the strategy does not win.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the strategy fails with X on cells {:?} and O on cells {:?}", numbers(.0[0]), numbers(.0[1]))]
pub struct Refutation(pub Cube);

fn numbers(cells: u64) -> Vec<usize> {
    (0..64).filter(|index| cells >> index & 1 == 1).map(|index| index + 1).collect()
}

/// Returns X's next move, and its further moves for as long as O's replies are forced.
pub trait StrategyForX: FnMut(Cube) -> Vec<usize> + Send {}

impl<T: FnMut(Cube) -> Vec<usize> + Send> StrategyForX for T {}

/// The number of games played, if X won them all.
///
/// There must be a copy of the strategy for each thread. The first runs on the caller's.
/// Play goes in rounds, each from the positions in which O has a free choice. Symmetric ones are played only once.
pub fn verify(strategies: impl IntoIterator<Item = impl StrategyForX>) -> Result<u64, Refutation> {
    let mut verifiers: Vec<_> = strategies.into_iter().map(Verifier::new).collect();
    verifiers[0].x_to_move([0, 0], &[])?;
    let mut seen = BTreeSet::new();
    loop {
        let reached = verifiers.iter_mut().flat_map(|verifier| verifier.open.drain(..));
        let round: Vec<Cube> = reached.filter(|&cube| seen.insert(cube)).collect();
        if round.is_empty() {
            return Ok(verifiers.iter().map(|verifier| verifier.games_won).sum());
        }
        let shares = round.chunks(round.len().div_ceil(verifiers.len()));
        thread::scope(|scope| {
            let mut jobs = verifiers.iter_mut().zip(shares);
            let own = jobs.next();
            let threads: Vec<_> =
                jobs.map(|(verifier, share)| scope.spawn(|| verifier.try_every_defence(share))).collect();
            own.map_or(Ok(()), |(verifier, share)| verifier.try_every_defence(share))?;
            threads.into_iter().try_for_each(|thread| thread.join().expect("no strategy panics"))
        })?;
    }
}

struct Verifier<S> {
    lines: Vec<u64>,
    strategy: S,
    /// The positions reached in which O has a free choice.
    open: Vec<Cube>,
    games_won: u64,
}

impl<S: StrategyForX> Verifier<S> {
    fn new(strategy: S) -> Verifier<S> {
        let lines = Shape::Cube.lines().all().map(|line| line.iter().map(|cell| 1 << cell.index()).sum()).collect();
        Verifier { lines, strategy, open: Vec::new(), games_won: 0 }
    }

    fn try_every_defence(&mut self, cubes: &[Cube]) -> Result<(), Refutation> {
        for &[x, o] in cubes {
            for defence in (0..64).map(|index| 1 << index).filter(|cell| (x | o) & cell == 0) {
                self.x_to_move([x, o | defence], &[])?;
            }
        }
        Ok(())
    }

    fn x_to_move(&mut self, [x, o]: Cube, plan: &[usize]) -> Result<(), Refutation> {
        let asked = if plan.is_empty() { (self.strategy)([x, o]) } else { Vec::new() };
        match if plan.is_empty() { &asked } else { plan } {
            [cell @ 0..64, rest @ ..] if (x | o) >> cell & 1 == 0 => self.o_to_move([x | 1 << cell, o], rest),
            _ => Err(Refutation([x, o])),
        }
    }

    fn o_to_move(&mut self, [x, o]: Cube, plan: &[usize]) -> Result<(), Refutation> {
        if self.completing(o, x) != 0 {
            return Err(Refutation([x, o]));
        }
        let threats = self.completing(x, o);
        match threats.count_ones() {
            0 => self.open.push(canonical([x, o].map(CellSet::from_bits)).0.map(CellSet::bits)),
            // Any reply but the block loses at once.
            1 => self.x_to_move([x, o | threats], plan)?,
            // O can block only one.
            2.. => self.games_won += 1,
        }
        Ok(())
    }

    /// The empty cells that would give `own` a line.
    fn completing(&self, own: u64, other: u64) -> u64 {
        let missing = self.lines.iter().map(|line| line & !own);
        missing.filter(|cells| cells & cells.wrapping_sub(1) == 0).fold(0, |all, cell| all | cell) & !other
    }
}
