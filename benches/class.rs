//! The time and memory to grade a zipped download, for classes of up to 300, and the time to do so again.
//!
//! Each student hands in a zip with a program that has a fault, a helper and 200 KB of something else. Flags after
//! `cargo bench --bench class --` go to `qubic check`. Memory is that of the main process, and is known only on Linux.

mod peak;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use qubic::workflow::zip;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

const REFERENCE: &str = include_str!("../scheme/players/reference.scm");
const NO_SUSPECTS: &[&str] = &["--no-suspects"];

fn main() -> io::Result<()> {
    for (students, flags) in [(30, &[][..]), (30, NO_SUSPECTS), (100, NO_SUSPECTS), (300, NO_SUSPECTS)] {
        let folder = tempfile::tempdir()?;
        let files = (0..students).map(|id| Ok((format!("student{id}_{id}_1000{id}_work.zip"), hand_in(id)?)));
        fs::write(folder.path().join("download.zip"), zip(&files.collect::<io::Result<Vec<_>>>()?)?)?;
        let ((time, kilobytes), (again, _)) = (grade(folder.path(), flags)?, grade(folder.path(), flags)?);
        assert_eq!(fs::read_dir(folder.path().join("out/feedback"))?.count() as u64, students);
        let (each, memory) = (time / students as u32, kilobytes.map_or("?".into(), |size| (size / 1024).to_string()));
        println!(
            "{students} students, {flags:?}: {time:.1?} ({each:.0?} each), {memory} MB; again, with no change: {again:.1?}"
        );
    }
    Ok(())
}

fn hand_in(id: u64) -> io::Result<Vec<u8>> {
    let program =
        format!("(load \"own.scm\")\n{REFERENCE}").replacen("#t))", "#f))", 1).replace("REF", &format!("S{id}"));
    let mut picture = vec![0; 200_000];
    ChaCha8Rng::seed_from_u64(id).fill_bytes(&mut picture);
    let helper = format!("(define (S{id}Number) {id})");
    zip(&[("game.scm".into(), program.into()), ("own.scm".into(), helper.into()), ("board.png".into(), picture)])
}

/// The wall-clock time, and the most kilobytes that were resident.
fn grade(folder: &Path, flags: &[&str]) -> io::Result<(Duration, Option<u64>)> {
    let (start, mut peak) = (Instant::now(), None);
    let mut check = Command::new(env!("CARGO_BIN_EXE_qubic"))
        .args(["check", "download.zip", "--out", "out"])
        .args(flags)
        .args(env::args().skip(1).filter(|flag| flag != "--bench"))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    while check.try_wait()?.is_none() {
        peak = peak::kilobytes(&check).or(peak);
        thread::sleep(Duration::from_millis(10));
    }
    Ok((start.elapsed(), peak))
}
