//! `qubic review`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use super::Failure;
use super::entrant_flags::GameFlag;
use super::games::{Games, parse};
use super::parallel::map_in_parallel;
use crate::report;
use crate::story::{Review, Story};
use crate::tournament::Tournament;

/// Tell the story of a game: who was winning when, the move that lost it, and what was missed
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    board: GameFlag,

    /// Print each story as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    games: Games,
}

pub fn run(Arguments { board: GameFlag { game }, json, games }: Arguments) -> Result<ExitCode, Failure> {
    games.answer_each(|text| {
        let board = &parse(game, text)?;
        let story = Story::new(board, Review::of(board, Review::THOROUGH), ["X", "O"]);
        Ok(if json { serde_json::json!(story).to_string() } else { report::story::text(board, &story) + "\n" })
    })
}

/// Tells the story of each lost game, for `match --review`.
pub fn losses(out: &mut dyn Write, tournament: &Tournament, jobs: NonZeroUsize) -> io::Result<()> {
    // A few games at a time, so that the first stories need not wait for the last.
    for records in tournament.records.chunks(jobs.get()) {
        let lessons =
            map_in_parallel(records, jobs, |record| Ok(report::story::lesson(tournament, record)), |_| Ok(()))?;
        for lesson in lessons.into_iter().flatten() {
            writeln!(out, "\n{lesson}")?;
        }
    }
    Ok(())
}
