//! `qubic tournament`

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::contest::{self, Contest};
use super::{Failure, submissions};
use crate::tournament::Entry;

/// Play a round robin among students' programs
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders to search for .scm, .rkt and .ss, a course site's download, or builtin:random, builtin:blocker, builtin:reference, builtin:perfect
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Games for each pair: an even number, as each side starts half of them
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = even_count)]
    games: usize,

    /// Follow the round robin with a seeded knockout of the best N
    #[arg(long, value_name = "N", value_parser = playoff_size)]
    playoff: Option<usize>,

    /// Disqualify an entrant, by its name in --dry-run, its id or its file; give it once for each
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,

    #[command(flatten)]
    class: submissions::ClassFlags,

    #[command(flatten)]
    contest: contest::Arguments,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let (mut paths, mut built_ins) = (Vec::new(), Vec::new());
    for path in arguments.paths {
        match arguments.contest.entry(&path)? {
            None => paths.push(path),
            Some((_, Entry::Human(_))) => return Err(Failure::Usage("`human` can play only in `qubic match`".into())),
            Some(built_in) => built_ins.push(built_in),
        }
    }
    let (found, account) = submissions::entrants(&paths, &arguments.class, &arguments.contest)?;
    let contest::Arguments { dry_run, json, anonymous, .. } = arguments.contest;
    // The account names students, so an anonymous run has none.
    if !dry_run && !anonymous || found.is_empty() {
        submissions::warn(account.overlooked().into_iter().chain(account.choices.clone()))?;
    }
    if found.is_empty() && !paths.is_empty() {
        return Err(Failure::Usage("no .scm, .rkt or .ss file was found there".into()));
    }
    let entries = found.into_iter().map(|(name, program)| (name, Entry::Program(program))).chain(built_ins).collect();
    let Arguments { games, playoff, exclude, contest, .. } = arguments;
    let status = Contest {
        entries,
        games,
        playoff: playoff.unwrap_or(0),
        disqualified: exclude,
        review: false,
        seed,
        arguments: contest,
    }
    .run()?;
    if dry_run && !anonymous {
        if json { account.write_remarks(&mut io::stderr()) } else { account.write_remarks(&mut io::stdout()) }?;
    }
    Ok(status)
}

fn playoff_size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&size| size >= 2).ok_or("expected a number from 2")
}

fn even_count(text: &str) -> Result<usize, &'static str> {
    let count = text.parse().ok().filter(|&count: &usize| count > 0 && count.is_multiple_of(2));
    count.ok_or("expected an even number from 2, since the side that starts has the advantage")
}
