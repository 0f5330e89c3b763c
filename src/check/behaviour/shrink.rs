//! Shortens a game while it still shows a fault.

use std::io;

use super::{Attempt, Interruption, Subject};
use crate::board::{Board, Cell};
use crate::check::suite::replay;

const TRY_LIMIT: usize = 400;
/// Up to this length, every way of taking one move from each side is tried.
const SHORT: usize = 16;

/// The shortest game that we can make from `position` of which `fails` holds. It must begin a new game each time.
pub fn shrink(
    subject: &mut Subject,
    mut position: Board,
    mut fails: impl FnMut(&mut Subject, &Board) -> Attempt<bool>,
) -> io::Result<Board> {
    subject.driver.budget.ensure_reserve();
    let (game, mut tries) = (subject.suite.game, 0);
    'shorter: loop {
        for candidate in cuts(position.moves()).into_iter().filter_map(|moves| replay(game, moves)) {
            tries += 1;
            match fails(subject, &candidate) {
                Ok(true) => {
                    position = candidate;
                    continue 'shorter;
                }
                Ok(false) | Err(Interruption::SetupFailed(_)) if tries < TRY_LIMIT => {}
                Err(Interruption::Io(error)) => return Err(error),
                _ => break,
            }
        }
        subject.driver.budget.ensure_reserve();
        return Ok(position);
    }
}

/// Shorter games, those that leave out most first.
fn cuts(moves: &[Cell]) -> Vec<Vec<Cell>> {
    let mut cuts = Vec::new();
    for length in [512, 256, 128, 64, 32, 16, 8, 4, 2, 1].into_iter().filter(|length| length / 2 < moves.len()) {
        let starts = (0..moves.len()).step_by(length.div_ceil(2));
        cuts.extend(starts.map(|start| [&moves[..start], &moves[moves.len().min(start + length)..]].concat()));
    }
    if moves.len() <= SHORT {
        let pairs = (0..moves.len()).step_by(2).flat_map(|x| (1..moves.len()).step_by(2).map(move |o| [x, o]));
        cuts.extend(pairs.map(|pair| without(moves, pair)));
    }
    cuts
}

/// The game without one move of each side. Every other move stays with its side.
fn without(moves: &[Cell], dropped: [usize; 2]) -> Vec<Cell> {
    let kept = |index: usize| moves[if index < dropped[index % 2] { index } else { index + 2 }];
    (0..moves.len() - 2).map(kept).collect()
}
