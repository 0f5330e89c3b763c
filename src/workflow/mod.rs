//! What a user does, as steps with typed results. The command and the page only schedule these steps and show them.
//!
//! | To | Start with |
//! |---|---|
//! | Use the prompt | [`Prompt`] |
//! | Hand the assignment out | [`Handout`] |
//! | Read a class | [`Roster`] |
//! | Check a file, or grade a class | [`Grader`], then [`ClassFolder`] and [`Gradebook`] |
//! | Play a match, or hold a tournament | [`Registration`], then [`Event`] |
//! | Keep a whole class in memory | [`classroom`] |
//! | Play a game oneself | [`play`] |
//!
//! A step runs on the calling thread, and reads only the files that its caller hands it. What passes between steps can travel as JSON, since the
//! page's workers share no memory.

mod arrangements;
mod catalogue;
pub mod classroom;
mod csv_file;
mod editor;
mod error;
mod event;
mod folder;
mod gradebook;
mod grading;
mod hand_back;
mod handout;
mod identity;
mod match_game;
mod overview;
mod plan;
pub mod play;
mod position;
mod prompt;
mod registration;
mod roster;
mod rules;

use std::io;

pub use arrangements::Arrangements;
pub use catalogue::{About, GameFacts, skeleton};
pub use editor::{EditorProgram, Proofs, Texts, decode};
pub use error::Error;
pub use event::{Event, Leader, Leaderboard, Pairing};
pub use folder::{
    ClassFolder, EXPORT, FEEDBACK_ZIP, Files, FolderError, GRADES, KEPT, Ledger, Saved, Storage, VERDICTS,
};
pub use gradebook::{FilledGradebook, Gradebook};
pub use grading::Grader;
pub use hand_back::{FEEDBACK, feedback};
pub use handout::Handout;
pub use identity::Identity;
pub use match_game::{MatchGame, MatchSummary};
pub use overview::{Overview, class_remarks};
pub use plan::Plan;
pub use position::Position;
pub use prompt::{FollowedGame, Prompt};
pub use registration::{Enrolled, Registration, Tryout};
pub use roster::{NamedProgram, Roster};
pub use rules::{Headline, Rules};

pub use crate::check::Graded;
pub use crate::check::compare::compare;
pub use crate::course::Assignment;
pub use crate::report::call_rows::CallRow;
pub use crate::report::check::scorecard::Scorecard;
pub use crate::report::colours::{Painter, Run};
pub use crate::report::problem::Problem;
pub use crate::report::replay::Replay;
pub use crate::submission::archive::zip;
pub use crate::tournament::{Pool, Record};

/// Does some work again, twice at most, if something outside has killed one of its workers.
fn with_retries<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..2 {
        match work() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
    work()
}
