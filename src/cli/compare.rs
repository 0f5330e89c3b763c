use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::course_flags::CourseFlags;
use super::entrant_flags::LimitFlags;
use super::failure::{Failure, usage};
use super::submissions;
use crate::check::compare::Comparison;
use crate::check::{Markers, Suite};
use crate::entrant::Runtime;
use crate::workflow::compare;

/// Make the same calls under Steel and under the installed Racket, and show the first difference
#[derive(clap::Args)]
pub struct Arguments {
    /// A program for the assignment
    file: PathBuf,

    #[command(flatten)]
    course: CourseFlags,

    /// Games that it plays against random moves
    #[arg(long, value_name = "N", default_value_t = 4)]
    games: u32,

    /// The markers that WillWinP takes, the first player's first [default: worked out]
    #[arg(long, value_name = "X,O", allow_hyphen_values = true)]
    markers: Option<Markers>,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let Arguments { file, course, games, markers, limits } = arguments;
    let config = course.config()?;
    if file.is_dir() {
        return Err(usage("compare takes one file, not a folder"));
    }
    let (submission, _) = submissions::only(&file, &config)?.read();
    let [steel, racket] =
        [Runtime::Steel, Runtime::Racket].map(|runtime| limits.launcher(runtime, &config).map_err(usage));
    let (launchers, suite) = ([&steel?, &racket?], Suite::new(config.game(), seed.unwrap_or(0)));
    let comparison = compare(&submission, launchers, &suite, games, markers.as_ref())?;
    writeln!(anstream::stdout(), "{comparison}")?;
    Ok(if matches!(comparison, Comparison::Same { .. }) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
