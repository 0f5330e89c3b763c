//! The strong player against the blocker at Connect Four, each starting half of the games.

use std::time::{Duration, Instant};

use qubic::board::{Board, Game, Outcome, Side};
use qubic::players::Strategy;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

const GAMES: usize = 200;

fn main() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut winners, mut times) = (Vec::new(), Vec::new());
    for own_side in [Side::X, Side::O].repeat(GAMES / 2) {
        let mut board = Board::new(Game::CONNECT_FOUR);
        while board.outcome().is_none() {
            let (is_own, start) = (board.turn() == own_side, Instant::now());
            let cell = if is_own { Strategy::Strong } else { Strategy::Blocker }.choose(&board, &mut rng).unwrap();
            times.extend(is_own.then(|| start.elapsed()));
            board = board.after(cell);
        }
        winners.extend(board.outcome().and_then(Outcome::winner).map(|winner| winner == own_side));
    }
    let won = winners.iter().filter(|&&is_own| is_own).count();
    let (mean, longest) = (times.iter().sum::<Duration>() / times.len() as u32, times.iter().max().unwrap());
    println!(
        "won {won} and lost {} of {GAMES}; a move takes {mean:.1?}, and the longest {longest:.1?}",
        winners.len() - won
    );
}
