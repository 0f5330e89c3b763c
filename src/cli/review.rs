//! `qubic review`

use std::process::ExitCode;

use super::course_flags::CourseFlags;
use super::failure::Failure;
use super::games::{Games, parse};
use crate::report;
use crate::story::{Review, Story};

/// Tell the story of a game: who was winning when, the move that lost it, and what was missed
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    course: CourseFlags,

    /// Print each story as a line of JSON, which counts moves from 0
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    games: Games,
}

pub fn run(Arguments { course, json, games }: Arguments) -> Result<ExitCode, Failure> {
    let game = course.config()?.game();
    games.answer_each(|text| {
        let board = &parse(game, text)?;
        let story = Story::new(board, 0, Review::of(board, 0, Review::THOROUGH), ["X", "O"]);
        Ok(if json { serde_json::json!(story).to_string() } else { report::story::text(board, &story) + "\n" })
    })
}
