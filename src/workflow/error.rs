use std::io;

use super::folder::FolderError;
use super::folder::sheet::BadAdjustment;
use crate::course::BadInitials;
use crate::report::problem::Problem;
use crate::submission::ClassError;
use crate::syntax::Diagnostic;
use crate::tournament::journal::JournalError;
use crate::tournament::{NoSuchBuiltIn, Tournament};

/// Why a step could not be taken.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A mistake at a place in the user's text, be it a program or a config.
    #[error("{0}")]
    Text(Diagnostic),
    #[error(transparent)]
    Class(#[from] ClassError),
    #[error("there is no .scm, .rkt or .ss file there")]
    NoPrograms,
    #[error("that is more than the limit of {} games", Tournament::GAME_LIMIT)]
    TooManyGames,
    #[error(
        "an opening must have no threat in it, and the longest found on this board has {longest} moves, not {length}"
    )]
    LongOpening { length: usize, longest: usize },
    #[error("a game needs two entrants that can play")]
    TooFewToPlay,
    #[error("a playoff of {size} needs that many entrants, and {competitors} can play")]
    TooFewForPlayoff { size: usize, competitors: usize },
    #[error("nobody is called `{name}`; {}", advice(nearest.as_deref()))]
    NoSuchName { name: String, nearest: Option<String> },
    #[error(transparent)]
    NoSuchBuiltIn(#[from] NoSuchBuiltIn),
    #[error("this board has no such level")]
    NoSuchLevel,
    #[error(transparent)]
    Initials(#[from] BadInitials),
    #[error("the game is over")]
    GameOver,
    #[error("cannot use the class: {0}")]
    Folder(#[from] FolderError),
    #[error("cannot use the class: {0}")]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Adjustment(#[from] BadAdjustment),
    #[error("cannot use {0}: {1}")]
    Dropped(String, String),
    #[error("the program called exit")]
    Exited,
    /// Trouble of ours, for which no program is to blame.
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn advice(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!("did you mean `{name}`?"),
        None => "--dry-run lists them".into(),
    }
}

impl From<crate::host::Error> for Error {
    fn from(error: crate::host::Error) -> Error {
        Error::Text(error.diagnostic)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        match error {
            Error::Text(diagnostic) => diagnostic.into(),
            other => Diagnostic::new(other.to_string()).into(),
        }
    }
}
