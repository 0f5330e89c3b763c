//! How often `check` names the faulty line among its suspects, and how much longer that takes.
//!
//! The mutants are a seeded sample of small changes to our correct programs. The slips of `slips.txt` are larger.

#[path = "../tests/check/mutation.rs"]
mod mutation;

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde_json::Value;

const ORIGINALS: [&str; 5] = ["reference.scm", "flat.scm", "blocker.scm", "history.scm", "connect4.scm"];
const MUTANTS: usize = 80;

/// A correct program with one change.
struct Changed {
    original: &'static str,
    text: String,
    title: String,
}

struct Outcome {
    /// The faulty line's best place among a finding's suspects, from 0.
    rank: Option<usize>,
    extra_seconds: f64,
}

fn main() -> io::Result<()> {
    for (kind, programs) in [("mutants", mutants()), ("slips", slips())] {
        let outcomes = programs.par_iter().map(outcome).collect::<io::Result<Vec<_>>>()?;
        let mut faulty: Vec<Outcome> = outcomes.into_iter().flatten().collect();
        faulty.sort_by(|one, other| one.extra_seconds.total_cmp(&other.extra_seconds));
        let named = faulty.iter().filter(|outcome| outcome.rank.is_some()).count();
        let first = faulty.iter().filter(|outcome| outcome.rank == Some(0)).count();
        let [median, most] = [faulty.len() / 2, faulty.len() - 1].map(|index| faulty[index].extra_seconds);
        println!(
            "{} faulty {kind}: {named} named, {first} first; {median:.1} s more, {most:.1} s at most",
            faulty.len()
        );
    }
    Ok(())
}

fn program(name: &str) -> String {
    let read = |folder: &&str| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)).ok();
    ["tests/check/programs", "scheme/players"].iter().find_map(read).unwrap()
}

fn mutants() -> Vec<Changed> {
    let mut mutants = Vec::new();
    for original in ORIGINALS {
        let text = program(original);
        for mutation in mutation::mutations(&text) {
            let title = format!("{original}: {}", mutation.description(&text));
            mutants.push(Changed { original, text: mutation.applied_to(&text), title });
        }
    }
    mutants.shuffle(&mut ChaCha12Rng::seed_from_u64(2));
    mutants.truncate(MUTANTS);
    mutants
}

fn slips() -> Vec<Changed> {
    let slip = |lines: &'static str| {
        let [title, old, new] = lines.lines().map(|line| line[1..].trim()).collect::<Vec<_>>().try_into().unwrap();
        let original = title.split_once(':').unwrap().0;
        Changed { original, text: program(original).replacen(old, new, 1), title: title.into() }
    };
    include_str!("slips.txt").split("\n\n").skip(1).map(slip).collect()
}

/// There is none unless an error comes with calls that show it.
fn outcome(changed: &Changed) -> io::Result<Option<Outcome>> {
    let (findings, plain_seconds) = check(changed, &["--no-suspects"])?;
    let has_calls = |finding: &Value| finding["message"].as_str().is_some_and(|message| message.contains("expected:"));
    if !findings.iter().any(|finding| finding["severity"] == "error" && has_calls(finding)) {
        return Ok(None);
    }
    let line =
        1 + program(changed.original).lines().zip(changed.text.lines()).take_while(|(old, new)| old == new).count();
    let (findings, seconds) = check(changed, &[])?;
    let rank_in = |finding: &Value| finding["suspects"].as_array()?.iter().position(|suspect| suspect["line"] == line);
    let rank = findings.iter().filter_map(rank_in).min();
    if rank.is_none() {
        println!("missed: {}", changed.title);
    }
    Ok(Some(Outcome { rank, extra_seconds: seconds - plain_seconds }))
}

/// The findings, and the seconds that they took.
fn check(Changed { original, text, .. }: &Changed, flags: &[&str]) -> io::Result<(Vec<Value>, f64)> {
    let (folder, game) = (tempfile::tempdir()?, if *original == "connect4.scm" { "connect4" } else { "qubic" });
    fs::write(folder.path().join(original), text)?;
    let start = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_qubic"))
        .args(["check", original, "--format=json", "--game", game, "--move-seconds=0.25", "--memory-mb=64"])
        .args(flags)
        .current_dir(&folder)
        .output()?;
    let [mut verdict]: [Value; 1] = serde_json::from_slice(&output.stdout)?;
    Ok((serde_json::from_value(verdict["findings"].take())?, start.elapsed().as_secs_f64()))
}
