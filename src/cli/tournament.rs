//! `qubic tournament`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::contest::{self, Contest};
use super::failure::{Failure, usage};
use super::submissions;
use crate::tournament::{Entry, EntryKind};
use crate::workflow::Error;

/// Play a round robin among students' programs
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders to search for .scm, .rkt and .ss, a course site's download, or builtin:random, builtin:blocker, builtin:strong, builtin:reference, builtin:perfect
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Games for each pair: an even number, as each side starts half of them
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = even_count)]
    games: usize,

    /// Follow the round robin with a seeded knockout of the best N; --out remembers it, and 0 is none
    #[arg(long, value_name = "N", value_parser = playoff_size)]
    playoff: Option<usize>,

    /// Disqualify an entrant, by its name in --dry-run, its id or its file; give it once for each; --out remembers it
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,

    /// Let a disqualified entrant back in
    #[arg(long, value_name = "NAME")]
    include: Vec<String>,

    #[command(flatten)]
    class: submissions::ClassFlags,

    #[command(flatten)]
    contest: contest::Arguments,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let Arguments { paths: words, games, playoff, exclude, include, class, contest: flags } = arguments;
    let config = flags.options.course.config()?;
    let (mut paths, mut built_ins) = (Vec::new(), Vec::new());
    for word in words {
        match flags.entry(&word, &config)? {
            None => paths.push(word),
            Some(Entry { kind: EntryKind::Human(_), .. }) => {
                return Err(usage("`human` can play only in `qubic match`"));
            }
            Some(built_in) => built_ins.push(built_in),
        }
    }
    let mut arrangements = flags.arrangements()?;
    arrangements.playoff = playoff.unwrap_or(arrangements.playoff);
    let roster = flags.roster(&paths, &class, &config)?;
    submissions::warn(roster.warnings.clone())?;
    // These name students, and a dry run lists them itself.
    if !arrangements.is_anonymous && !flags.dry_run || roster.programs.is_empty() {
        submissions::warn([roster.overlooked.clone(), roster.choices()].concat())?;
    }
    if roster.programs.is_empty() && !paths.is_empty() {
        return Err(Error::NoPrograms.into());
    }
    let remarks = (flags.dry_run && !arrangements.is_anonymous).then(|| submissions::remarks(&roster));
    let students = roster.programs.into_iter().map(|(name, program)| Entry::submitted(name, program));
    let entries = students.chain(built_ins).collect();
    let status = Contest { config, entries, games, openings: 0, arrangements, exclude, include, review: false, seed }
        .run(&flags)?;
    let out: &mut dyn Write = if flags.json { &mut io::stderr() } else { &mut io::stdout() };
    write!(out, "{}", remarks.unwrap_or_default())?;
    Ok(status)
}

fn playoff_size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&size| size != 1).ok_or("expected a number from 2, or 0 for no playoff")
}

fn even_count(text: &str) -> Result<usize, &'static str> {
    let count = text.parse().ok().filter(|&count: &usize| count > 0 && count.is_multiple_of(2));
    count.ok_or("expected an even number from 2, since the side that starts has the advantage")
}
