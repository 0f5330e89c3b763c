use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::failure::Failure;
use super::files::cannot_write;
use super::games;
use super::solve::Resources;
use crate::board::Side;
use crate::engine::Progress;
use crate::terminal::printable;

/// Prove from nothing who wins on the cube, from the start or after some moves, and verify the proof; it fails on a draw
#[derive(clap::Args)]
pub struct Arguments {
    /// Write the verified strategy to this file, as an opening book
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    resources: Resources,

    /// A game's moves, as for `solve` [default: the empty cube]
    #[arg(value_name = "MOVE", allow_negative_numbers = true)]
    moves: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let game = games::parse_unfinished(&arguments.moves.join(" ")).map_err(failed)?;
    if let Some(path) = &arguments.out {
        // A bad path is reported before the search, and an old book stays whole until the new one is verified.
        File::options().append(true).create(true).open(path).map_err(|error| cannot_write(path, error))?;
    }

    let engine = arguments.resources.engine();
    let (found, time) =
        stage("Searching for a strategy", |bar| engine.find_proof(&game, &|progress| show(bar, progress)))?;
    let proof = found.map_err(failed)?.ok_or_else(|| failed("the position is a draw, so there is no win to prove"))?;
    let (book, moves) = (&proof.book, proof.moves);
    let winner = if proof.winner == Side::X { "first" } else { "second" };
    writeln!(io::stdout(), "Found {moves} moves in {time:.2} s; blocks and forcing sequences do the rest.")?;

    let (verified, time) = stage("Playing it against every defence", |_| engine.verify(&game, &proof))?;
    let games = verified.map_err(failed)?;
    writeln!(io::stdout(), "Won all {games} games in {time:.2} s. The {winner} player wins.")?;

    if let Some(path) = &arguments.out {
        fs::write(path, book).map_err(|error| cannot_write(path, error))?;
        writeln!(io::stdout(), "Wrote {} bytes to {}.", book.len(), printable(&path.to_string_lossy()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Announces a job and runs it, with a spinner on a terminal. Returns its result and the seconds that it took.
fn stage<T>(title: &str, job: impl FnOnce(&ProgressBar) -> T) -> io::Result<(T, f64)> {
    writeln!(io::stdout(), "{title}…")?;
    let started = Instant::now();
    let bar = ProgressBar::new_spinner();
    bar.enable_steady_tick(Duration::from_millis(100));
    let result = job(&bar);
    bar.finish_and_clear();
    Ok((result, started.elapsed().as_secs_f64()))
}

fn show(bar: &ProgressBar, progress: Progress) {
    bar.set_message(match progress {
        Progress::Searching { positions } => format!("{positions} positions searched"),
        Progress::Gathering { moves } => format!("{moves} moves gathered"),
    });
}

fn failed(cause: impl ToString) -> Failure {
    Failure::Failed(cause.to_string())
}
