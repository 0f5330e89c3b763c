//! `qubic match`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::slice;

use super::Failure;
use super::contest::{self, Contest};
use super::submissions::{self, ClassFlags};
use crate::tournament::Entry;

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
    let find = |paths: &[PathBuf]| submissions::entrants(paths, &ClassFlags::default(), &contest);
    let (mut entries, mut paths) = (Vec::new(), Vec::new());
    for side in [first, second] {
        if let Some(entry) = contest.entry(&side)? {
            entries.push(entry);
            continue;
        }
        let (found, account) = find(slice::from_ref(&side))?;
        if !contest.anonymous {
            submissions::warn(account.overlooked().into_iter().chain(account.choices))?;
        }
        let [(name, program)] = <[_; 1]>::try_from(found).map_err(|all| submissions::not_one(&side, all.len()))?;
        entries.push((name, Entry::Program(program)));
        paths.push(side);
    }
    // Found together, two files with one stem get their folders' names, and neither can load the other.
    for (name, program) in Some(find(&paths)?.0).filter(|both| both.len() == 2).into_iter().flatten() {
        let is_its =
            |(_, entry): &&mut (String, Entry)| matches!(entry, Entry::Program(own) if own.path == program.path);
        if let Some(side) = entries.iter_mut().find(is_its) {
            *side = (name, Entry::Program(program));
        }
    }
    Contest { entries, games: games.get(), playoff: 0, disqualified: Vec::new(), review, seed, arguments: contest }
        .run()
}
