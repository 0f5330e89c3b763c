//! Plays a winning strategy against every defence.
//!
//! It shares nothing with the search but the symmetries, and trusts nothing that the strategy says.

use std::collections::BTreeSet;
use std::thread;

use super::cell_set::CellSet;
use super::symmetry::canonical;
use crate::board::Game;

/// The winner's cells and the loser's, one bit a cell. They are plain numbers, to stay independent of the search's `CellSet`.
type Cube = [u64; 2];

/// A position from which the strategy does not win.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the strategy fails with its side on cells {:?} and the other on cells {:?}", numbers(.0[0]), numbers(.0[1]))]
pub struct Refutation(pub Cube);

fn numbers(cells: u64) -> Vec<usize> {
    (0..64).filter(|index| cells >> index & 1 == 1).map(|index| index + 1).collect()
}

/// Returns the winner's next move, and its further moves for as long as the replies are forced.
pub trait WinningStrategy: FnMut(Cube) -> Vec<usize> + Send {}

impl<T: FnMut(Cube) -> Vec<usize> + Send> WinningStrategy for T {}

/// The number of games played, if the strategy won them all from `start`.
///
/// There must be a copy of the strategy for each thread.
/// Play goes in rounds, each from the positions in which the loser has a free choice. Symmetric ones are played once.
pub fn verify(
    start: Cube,
    winner_moves: bool,
    strategies: impl IntoIterator<Item = impl WinningStrategy>,
) -> Result<u64, Refutation> {
    let mut verifiers: Vec<_> = strategies.into_iter().map(Verifier::new).collect();
    let first = &mut verifiers[0];
    if !winner_moves {
        first.loser_to_move(start, &[])?;
    } else if first.completing(start[0], start[1]) == 0 {
        first.winner_to_move(start, &[])?;
    } else {
        // Only at the start can the winner have a line to complete: later, each of its threats is blocked at once.
        return Ok(1);
    }
    let mut seen = BTreeSet::new();
    loop {
        let reached = verifiers.iter_mut().flat_map(|verifier| verifier.open.drain(..));
        let round: Vec<Cube> = reached.filter(|&cube| seen.insert(cube)).collect();
        if round.is_empty() {
            return Ok(verifiers.iter().map(|verifier| verifier.games_won).sum());
        }
        let shares = round.chunks(round.len().div_ceil(verifiers.len()));
        thread::scope(|scope| {
            let jobs = verifiers.iter_mut().zip(shares);
            let threads: Vec<_> =
                jobs.map(|(verifier, share)| scope.spawn(|| verifier.try_every_defence(share))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no strategy panics"))
        })?;
    }
}

struct Verifier<S> {
    lines: Vec<u64>,
    strategy: S,
    /// The positions reached in which the loser has a free choice.
    open: Vec<Cube>,
    games_won: u64,
}

impl<S: WinningStrategy> Verifier<S> {
    fn new(strategy: S) -> Verifier<S> {
        let lines = Game::QUBIC.lines().all().map(|line| line.iter().map(|cell| 1 << cell.index()).sum()).collect();
        Verifier { lines, strategy, open: Vec::new(), games_won: 0 }
    }

    fn try_every_defence(&mut self, cubes: &[Cube]) -> Result<(), Refutation> {
        for &[winner, loser] in cubes {
            for defence in (0..64).map(|index| 1 << index).filter(|cell| (winner | loser) & cell == 0) {
                self.winner_to_move([winner, loser | defence], &[])?;
            }
        }
        Ok(())
    }

    fn winner_to_move(&mut self, [winner, loser]: Cube, plan: &[usize]) -> Result<(), Refutation> {
        let plan = if plan.is_empty() { &(self.strategy)([winner, loser]) } else { plan };
        match plan {
            [cell @ 0..64, rest @ ..] if (winner | loser) >> cell & 1 == 0 => {
                self.loser_to_move([winner | 1 << cell, loser], rest)
            }
            _ => Err(Refutation([winner, loser])),
        }
    }

    fn loser_to_move(&mut self, [winner, loser]: Cube, plan: &[usize]) -> Result<(), Refutation> {
        if self.completing(loser, winner) != 0 || winner | loser == u64::MAX {
            return Err(Refutation([winner, loser]));
        }
        let threats = self.completing(winner, loser);
        match threats.count_ones() {
            0 => self.open.push(canonical([winner, loser].map(CellSet)).0.map(|cells| cells.0)),
            // Any reply but the block loses at once.
            1 => self.winner_to_move([winner, loser | threats], plan)?,
            // The loser can block only one.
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
