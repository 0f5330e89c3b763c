//! Measures the engine. `cargo bench --bench engine -- NAME` runs one part: prove, positions, first or second.

mod timing;

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use qubic::board::{Board, Cell, Game, Line, Outcome, Side};
use qubic::engine::{Budget, Engine};
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt, SeedableRng};

type Opponent = fn(&Board, &mut Generator) -> Cell;

const FALLIBLE: [(&str, Opponent); 5] = [
    ("random", random),
    ("blocker", blocker),
    ("forker", forker),
    ("positional forker", positional_forker),
    ("reference", reference),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: [(&str, fn()); 4] = [("prove", prove), ("positions", positions), ("first", first), ("second", second)];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (job(), started.elapsed())
}

fn prove() {
    let time = timing::median(5, || timing::succeed(timing::qubic().arg("prove")));
    println!("prove, with verification: {time:.2?}, the median of 5 runs");
}

fn positions() {
    let engine = Engine::new().with_threads(std::thread::available_parallelism().unwrap());
    let (mut decided, mut total, mut recorded_count, mut recorded_time) = (0, 0, 0, Duration::ZERO);
    for (moves, recorded) in include_str!("../tests/engine/positions.tsv").lines().flat_map(|row| row.split_once('\t'))
    {
        let cells = moves.split(' ').map(|number| Game::QUBIC.cell(number.parse().unwrap()).unwrap());
        let game = Board::from_moves(Game::QUBIC, cells).unwrap();
        let (solution, time) = timed(|| engine.solve(&game, Budget::time(Duration::from_secs(3))).unwrap());
        total += 1;
        decided += usize::from(solution.is_some());
        if recorded != "unknown" {
            assert_eq!(solution.map(|(value, _)| value.to_string()).as_deref(), Some(recorded), "{moves}");
            recorded_count += 1;
            recorded_time += time;
        }
    }
    println!("positions: {decided} of {total} decided at 3 s each");
    println!("positions: the {recorded_count} with a recorded value all agree, in {recorded_time:.2?}");
}

fn first() {
    FALLIBLE.into_iter().for_each(|(name, opponent)| contest(Side::X, name, opponent, 1000));
    contest(Side::X, "itself", itself, 100);
}

fn second() {
    FALLIBLE.into_iter().for_each(|(name, opponent)| contest(Side::O, name, opponent, 100));
}

fn contest(side: Side, name: &str, opponent: Opponent, games: usize) {
    let mut rng = Generator::seed_from_u64(1);
    let (mut wins, mut times) = (0, Vec::new());
    for _ in 0..games {
        let mut game = Board::new(Game::QUBIC);
        while game.outcome().is_none() {
            let own = game.turn() == side;
            let (cell, time) = timed(|| if own { itself(&game, &mut rng) } else { opponent(&game, &mut rng) });
            times.extend(own.then_some(time));
            game.play(cell).unwrap();
        }
        wins += usize::from(game.outcome().and_then(Outcome::winner) == Some(side));
    }
    let (mean, slowest) = (times.iter().sum::<Duration>() / times.len() as u32, times.iter().max().unwrap());
    println!(
        "as {side} against {name}: won {wins} of {games}; a move took {mean:.1?} on average, {slowest:.1?} at most"
    );
}

fn itself(game: &Board, rng: &mut Generator) -> Cell {
    Engine::new().choose(game, rng.next_u64(), Budget::MOVE).unwrap().cell
}

fn random(game: &Board, rng: &mut Generator) -> Cell {
    game.legal_moves().choose(rng).unwrap()
}

fn blocker(game: &Board, rng: &mut Generator) -> Cell {
    urgent(game, 3, 1).unwrap_or_else(|| random(game, rng))
}

fn forker(game: &Board, rng: &mut Generator) -> Cell {
    tactical(game).unwrap_or_else(|| random(game, rng))
}

/// Takes the cells that lie on seven lines first, much as the winning strategy does.
fn positional_forker(game: &Board, rng: &mut Generator) -> Cell {
    let rich = game.legal_moves().filter(|&cell| Game::QUBIC.lines().through(cell).len() == 7).choose(rng);
    tactical(game).or(rich).unwrap_or_else(|| random(game, rng))
}

/// The rule of `scheme/players/reference.scm`.
fn reference(game: &Board, rng: &mut Generator) -> Cell {
    let side = game.turn();
    let worth = |cell| {
        let count = |side, markers| open_lines(game, cell, side, markers);
        12 * count(side, 1) + 9 * count(!side, 1) + 6 * count(side, 0)
    };
    let positional = || game.legal_moves().min_by_key(|&cell| Reverse(worth(cell) + rng.random_range(0..3))).unwrap();
    tactical(game).unwrap_or_else(positional)
}

/// A cell that wins, blocks, forks or stops a fork.
fn tactical(game: &Board) -> Option<Cell> {
    urgent(game, 3, 1).or_else(|| urgent(game, 2, 2))
}

/// A cell on this many open lines with this many markers: the mover's, or failing that the other side's.
fn urgent(game: &Board, markers: usize, lines: usize) -> Option<Cell> {
    let find = |side| game.legal_moves().find(|&cell| open_lines(game, cell, side, markers) >= lines);
    find(game.turn()).or_else(|| find(!game.turn()))
}

/// How many lines through a cell hold this many of a side's markers and none of the other's.
fn open_lines(game: &Board, cell: Cell, side: Side, markers: usize) -> usize {
    let held = |line: &Line, side| line.iter().filter(|&&cell| game.marker(cell) == Some(side)).count();
    Game::QUBIC.lines().through(cell).filter(|line| held(line, side) == markers && held(line, !side) == 0).count()
}
