//! `--compile off` against a stock Steel `Engine`, on a search that both can run. The time to start is left out.

mod timing;

use std::time::Instant;

use steel::steel_vm::engine::Engine;
use timing::{median, qubic, succeed};

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/searches/minimax.scm");
const RUNS: usize = 5;

fn main() {
    // Our host starts first, which keeps Steel from making a folder in the user's home.
    drop(qubic::embed::Scheme::new());
    let text = std::fs::read_to_string(PROGRAM).unwrap();
    let (mut ours, mut stock) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        ours.push(median(1, || succeed(qubic().args(["--compile", "off", "run", PROGRAM]))));
        let (mut engine, start) = (Engine::new(), Instant::now());
        engine.run(text.replace("(displayln (main))", "(main)")).unwrap();
        stock.push(start.elapsed());
    }
    let [ours, stock] = [ours, stock].map(|mut times| *times.select_nth_unstable(RUNS / 2).1);
    println!("--compile off {ours:.2?}, a stock Engine {stock:.2?}: {:.2} times", ours.div_duration_f64(stock));
}
