//! `qubic match`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Failure;
use super::contest::{self, Contest};
use super::submissions::{Found, find};
use crate::terminal::printable;

/// Play one program against another, or against you
#[derive(clap::Args)]
pub struct Arguments {
    /// Who starts the first game: a file, human, builtin:random, builtin:blocker, builtin:reference or builtin:perfect
    #[arg(value_name = "A")]
    first: PathBuf,

    /// The other side
    #[arg(value_name = "B")]
    second: PathBuf,

    /// How many games; the sides take turns to start
    #[arg(long, value_name = "N", default_value = "2")]
    games: NonZeroUsize,

    /// End with the story of each lost game, as `qubic review` tells it
    #[arg(long)]
    review: bool,

    #[command(flatten)]
    contest: contest::Arguments,
}

pub fn run(
    Arguments { first, second, games, review, contest }: Arguments,
    seed: Option<u64>,
) -> Result<ExitCode, Failure> {
    let (mut entries, mut paths) = (Vec::new(), Vec::new());
    for side in [first, second] {
        entries.push(match contest.entry(&side)? {
            Some(entry) => entry,
            None => only_file(&side).inspect(|found| paths.push(found.path.clone()))?.into(),
        });
    }
    // Found together, two files with one stem get their folders' names.
    if let Ok([first, second]) = <[Found; 2]>::try_from(find(&paths)?) {
        (entries[0].0, entries[1].0) = (first.name, second.name);
    }
    Contest { entries, games: games.get(), playoff: 0, disqualified: Vec::new(), review, seed, arguments: contest }
        .run()
}

fn only_file(path: &Path) -> Result<Found, Failure> {
    let [found] = <[Found; 1]>::try_from(find(&[path.into()])?).map_err(|all| {
        Failure::Usage(format!(
            "{} holds {} programs, and a side needs one",
            printable(&path.to_string_lossy()),
            all.len()
        ))
    })?;
    Ok(found)
}
