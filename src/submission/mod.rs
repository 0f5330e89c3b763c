//! From files or a zip to students, each with a program and its helper files.
//!
//! A [`Class`] lists whose [`Work`] there is. Reading one parses the student's files and gives a [`Submission`], which
//! holds only texts and plain facts, so that it can go to another thread or worker.

pub mod archive;
mod bundle;
mod choices;
mod class;
mod function;
mod grouping;
mod likeness;
mod loose;
mod players;
mod rank;
mod roles;
mod roster;
mod scheme_file;
mod selection;
mod sites;
mod skipped;
mod store;

use std::path::{Path, PathBuf};

use bundle::ProgramFiles;
pub use bundle::{Bundle, SourceFile, digest};
pub use choices::Choices;
pub use class::{Class, Work};
pub use function::Function;
pub use grouping::Grouping;
pub use loose::{file_by_file, number_repeats};
pub use players::{LoadedPlayers, NoPlayer};
use scheme_file::SchemeFile;
use serde::{Deserialize, Serialize};
pub use sites::{Site, Student};
use skipped::FileError;
pub use skipped::{Skip, Skipped};
pub use store::{HandedFile, Node, Seekable, Store, Tree, is_hidden};

use crate::syntax::Diagnostic;

/// A program's file, with its texts or the reason why it has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// As messages show it. Nothing is read from it.
    pub path: PathBuf,
    pub bundle: Result<Bundle, Diagnostic>,
    /// `None` for a file that entered by itself.
    pub student: Option<Student>,
}

impl Submission {
    /// `helper` gives the bytes of a file that the program loads, by its path from the program's folder.
    pub fn of(path: &Path, bytes: &[u8], mut helper: impl FnMut(&Path) -> Option<Vec<u8>>) -> Submission {
        let helper = |name: &Path| SchemeFile::decode(&helper(name).ok_or(FileError::NotHandedIn)?);
        let program = ProgramFiles::gather(path, SchemeFile::decode(bytes), helper);
        Submission { path: path.into(), bundle: program.map(|program| program.bundle_with_player(path)), student: None }
    }
}
