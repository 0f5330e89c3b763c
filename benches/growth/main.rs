//! How the time of each function and form grows with ten times the size, here and under `racket -f`.
//!
//! It lists the cases that grow faster here. `cargo bench --bench growth -- off` measures Steel alone.

use std::env;
use std::process::Command;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/growth/cases.scm");
/// One more power of the size would show as 10, and caches alone can make 3.
const TOLERANCE: f64 = 4.0;

fn main() {
    let mode = env::args().find(|argument| ["off", "all"].contains(&argument.as_str())).unwrap_or("hot".into());
    let ours = growths(Command::new(env!("CARGO_BIN_EXE_qubic")).args(["--compile", &mode, "run", CASES]));
    let theirs = growths(Command::new("racket").args(["-f", CASES]));
    assert_eq!(ours.len(), theirs.len());
    let mut faster = 0;
    for ((case, ours), (_, theirs)) in ours.iter().zip(&theirs) {
        if *ours > TOLERANCE * theirs.max(1.0) {
            println!("{ours:5.1} times, Racket {theirs:4.1}: {case}");
            faster += 1;
        }
    }
    println!("{faster} of {} cases grow faster than in Racket", ours.len());
}

/// Each case, with how many times longer it takes at the larger size.
fn growths(command: &mut Command) -> Vec<(String, f64)> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let growth = |line: &str| {
        let [small, large, case] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let nanoseconds = |text: &str| text.parse::<f64>().unwrap().max(1.0);
        (case.into(), nanoseconds(large) / nanoseconds(small))
    };
    String::from_utf8(output.stdout).unwrap().lines().map(growth).collect()
}
