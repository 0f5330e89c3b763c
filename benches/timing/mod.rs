//! Timing whole runs of the binary, which are too long for a sampling harness.

use std::process::Command;
use std::time::{Duration, Instant};

pub fn qubic() -> Command {
    Command::new(env!("CARGO_BIN_EXE_qubic"))
}

pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The median wall-clock time of `runs` runs.
pub fn median(runs: usize, mut run: impl FnMut()) -> Duration {
    let mut time = || {
        let start = Instant::now();
        run();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..runs).map(|_| time()).collect();
    times.sort();
    times[runs / 2]
}
