//! `qubic match`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::slice;

use super::contest::{self, Contest};
use super::failure::Failure;
use super::submissions::{self, ClassFlags};
use crate::submission::Choices;
use crate::tournament::Entry;

/// Play one program against another, or against you
#[derive(clap::Args)]
pub struct Arguments {
    /// Who starts the first game: a file, human, builtin:random, builtin:blocker, builtin:strong, builtin:reference or builtin:perfect
    #[arg(value_name = "A")]
    first: PathBuf,

    /// The other side
    #[arg(value_name = "B")]
    second: PathBuf,

    /// How many games; the sides take turns to start
    #[arg(long, value_name = "N", default_value = "2")]
    games: NonZeroUsize,

    /// Start each pair of games from N new random moves with no threat in them, so that the games differ; 4 is a good number
    #[arg(long, value_name = "N", default_value_t = 0)]
    openings: usize,

    /// Add a tally of one side's mistakes, and the story of each of its losses, the most instructive first; that side is the first file, or else you, or else A
    #[arg(long)]
    review: bool,

    #[command(flatten)]
    contest: contest::Arguments,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let Arguments { first, second, games, openings, review, contest: flags } = arguments;
    let mut config = flags.options.course.config()?;
    // Those are about a whole class.
    config.students = Choices::default();
    let mut arrangements = flags.arrangements()?;
    arrangements.playoff = 0;
    let (mut entries, mut paths) = (Vec::new(), Vec::new());
    for side in [first, second] {
        if let Some(entry) = flags.entry(&side, &config)? {
            entries.push(entry);
            continue;
        }
        let roster = flags.roster(slice::from_ref(&side), &ClassFlags::default(), &config)?;
        submissions::warn(roster.warnings.clone())?;
        if !arrangements.is_anonymous {
            submissions::warn([roster.overlooked.clone(), roster.choices()].concat())?;
        }
        let [(name, program)] =
            <[_; 1]>::try_from(roster.programs).map_err(|all| submissions::not_one(&side, all.len()))?;
        entries.push(Entry::submitted(name, program));
        paths.push(side);
    }
    // Found together, two files with one stem get their folders' names, and neither can load the other.
    if let Ok(both) = <[_; 2]>::try_from(flags.roster(&paths, &ClassFlags::default(), &config)?.programs) {
        for (name, program) in both {
            let is_its = |entry: &&mut Entry| entry.submission().is_some_and(|own| own.path == program.path);
            if let Some(entry) = entries.iter_mut().find(is_its) {
                *entry = Entry::submitted(name, program);
            }
        }
    }
    let (exclude, include) = Default::default();
    Contest { config, entries, games: games.get(), openings, arrangements, exclude, include, review, seed }.run(&flags)
}
