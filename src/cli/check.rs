use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::entrant_flags::EntrantFlags;
use super::parallel::map_in_parallel;
use super::submissions::Found;
use super::{Failure, all_cores, submissions};
use crate::check::{CHECK_SECONDS, Checker, Config, Markers, Severity, Suite, Verdict};
use crate::report::check::{gradescope, json, sheet, text};
use crate::syntax::Files;

/// Compare programs with the assignment, and show each fault with calls that reproduce it
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders to search for .scm, .rkt and .ss
    #[arg(value_name = "PATH", required_unless_present = "print_config")]
    paths: Vec<PathBuf>,

    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// A TOML file with the allowed built-ins, the rules in force and the points
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Print the default for --config
    #[arg(long, conflicts_with_all = ["paths", "config"])]
    print_config: bool,

    /// The markers that WillWinP takes, the first player's first [default: worked out for each file]
    #[arg(long, value_name = "X,O", allow_hyphen_values = true)]
    markers: Option<Markers>,

    #[command(flatten)]
    options: EntrantFlags,

    /// CPU time for all the calls that check one function
    #[arg(long, value_name = "SECONDS", default_value_t = CHECK_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    check_seconds: u32,

    /// Files to check at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Each finding with calls that show it, and a summary table for several files
    Text,
    /// The same findings for a program to read
    Json,
    /// A grade sheet with a row for each file
    Csv,
    /// The results.json of one submission
    Gradescope,
}

impl Format {
    fn write(self, out: &mut impl Write, verdicts: &[Verdict], elapsed: Duration) -> io::Result<()> {
        match self {
            Format::Text => text::write(out, verdicts),
            Format::Json => writeln!(out, "{:#}", json::document(verdicts)),
            Format::Csv => out.write_all(&sheet::grades(verdicts)?),
            Format::Gradescope => writeln!(out, "{:#}", gradescope::results(verdicts, elapsed)),
        }
    }
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let Arguments { paths, format, config, print_config, markers, options, check_seconds, jobs } = arguments;
    let (start, mut out) = (Instant::now(), anstream::stdout().lock());
    if print_config {
        out.write_all(Config::DEFAULT_TEXT.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let config = config.map_or(Ok(Config::default()), |path| Config::read(&Files::Disk.read(&path)?)).map_err(usage)?;
    let files = submissions::find(&paths)?;
    if files.is_empty() && format != Format::Gradescope {
        return Err(usage("there is no .scm, .rkt or .ss file to check"));
    }
    let launcher = options.launcher().map_err(usage)?;
    // Without a seed, a file still gets the same grade every time.
    let checker =
        Checker { launcher, suite: Suite::new(options.board.game, seed.unwrap_or(0)), config, markers, check_seconds };
    let verdicts = check_all(&checker, &files, jobs.unwrap_or_else(all_cores))?;
    format.write(&mut out, &verdicts, start.elapsed())?;
    let passed = !verdicts.is_empty() && verdicts.iter().all(|verdict| verdict.count(Severity::Error) == 0);
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_all(checker: &Checker, files: &[Found], jobs: NonZeroUsize) -> Result<Vec<Verdict>, Failure> {
    let bar = if files.len() > 1 { ProgressBar::new(files.len() as u64) } else { ProgressBar::hidden() };
    bar.tick();
    let check = |file: &Found| checker.check(&submissions::read(&file.path), drop);
    let count = |_: &Verdict| {
        bar.inc(1);
        Ok(())
    };
    let verdicts = map_in_parallel(files, jobs, check, count);
    bar.finish_and_clear();
    Ok(verdicts?)
}

pub(super) fn usage(why: impl ToString) -> Failure {
    Failure::Usage(why.to_string())
}
