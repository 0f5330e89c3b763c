//! Students' searches, here and under `racket -f`, by the CPU time of each program's last form.
//!
//! `cargo bench --bench searches -- off` measures Steel alone.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

const RUNS: usize = 5;

fn main() -> io::Result<()> {
    let mode = env::args().find(|argument| ["off", "all"].contains(&argument.as_str())).unwrap_or("hot".into());
    let mut paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/searches"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let folder = tempfile::tempdir()?;
    let (timed_path, mut product) = (folder.path().join("timed.scm"), 1.0);
    for path in &paths {
        fs::write(&timed_path, timed(&fs::read_to_string(path)?))?;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let (output, time) =
                run(Command::new(env!("CARGO_BIN_EXE_qubic")).args(["--compile", &mode, "run"]).arg(&timed_path))?;
            let (expected, rackets_time) = run(Command::new("racket").arg("-f").arg(&timed_path))?;
            assert_eq!(output, expected, "{}", path.display());
            ours.push(time);
            theirs.push(rackets_time);
        }
        let [ours, theirs] = [ours, theirs].map(|mut times| f64::from(*times.select_nth_unstable(RUNS / 2).1));
        let name = path.file_name().unwrap_or_default().display().to_string();
        println!("{name:22} {ours:5} ms, Racket {theirs:4} ms: {:.1} times", ours / theirs);
        product *= ours / theirs;
    }
    println!("geometric mean: {:.1} times", product.powf(1.0 / paths.len() as f64));
    Ok(())
}

/// The program with its last form timed. Racket has compiled that form before the clock starts.
fn timed(program: &str) -> String {
    let (front, last) = program.trim_start_matches("#lang racket").rsplit_once("\n(").expect("it has several forms");
    let clock = "(current-process-milliseconds)";
    format!("{front}\n(let ([clock-at-start {clock}]) ({last} (eprintf \"~a\" (- {clock} clock-at-start)))")
}

/// Its output, and the milliseconds that it reports.
fn run(command: &mut Command) -> io::Result<(Vec<u8>, u32)> {
    let output = command.output()?;
    let report = String::from_utf8_lossy(&output.stderr);
    Ok((output.stdout, report.parse().map_err(|_| io::Error::other(report.into_owned()))?))
}
