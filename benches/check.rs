//! The time to check the reference player, and a class of copies of it on one core and on all.
//!
//! `cargo bench --bench check` runs under Steel; `-- racket` after it runs under Racket.

mod timing;

use std::{env, fs, io, thread};

const REFERENCE: &str = include_str!("../scheme/players/reference.scm");

fn main() -> io::Result<()> {
    let runtime = env::args().find(|argument| argument == "racket").unwrap_or("steel".into());
    for (files, jobs, runs) in [(1, 1, 5), (8, 1, 1), (8, thread::available_parallelism()?.get(), 1)] {
        let class = tempfile::tempdir()?;
        (0..files).try_for_each(|student| fs::write(class.path().join(format!("{student}.scm")), REFERENCE))?;
        let flags = ["--runtime", &runtime, "--jobs", &jobs.to_string()];
        let time = timing::median(runs, || timing::succeed(timing::qubic().arg("check").arg(class.path()).args(flags)));
        println!("{files} × reference.scm, {}: {time:.2?}", flags.join(" "));
    }
    Ok(())
}
