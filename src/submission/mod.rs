//! From files or a zip to students, each with a program and its helper files.
//!
//! A [`Class`] lists whose [`Work`] there is. Reading one gives a [`Submission`], and all later steps use its texts.

pub mod archive;
mod bundle;
mod choices;
mod class;
mod function;
mod grouping;
mod hand_in;
mod likeness;
mod loose;
mod merit;
mod players;
mod roles;
mod roster;
mod sites;
mod sketch;
mod skipped;
mod store;

use std::path::{Path, PathBuf};

pub use bundle::{Bundle, SourceFile, digest};
pub use choices::Choices;
pub use class::{Class, Work};
pub use function::Function;
pub use grouping::Grouping;
pub use loose::{file_by_file, number_repeats};
use serde::{Deserialize, Serialize};
pub use sites::Site;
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

/// Who handed something in, as far as the course site says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    pub late: bool,
    /// The site that gave the id. It is `None` if the student is known by a folder's name.
    pub site: Option<Site>,
    /// What else a gradebook may know them by: an email address, or the id of each member of a group.
    pub aliases: Vec<String>,
}

impl Submission {
    /// `helper` gives the bytes of a file that the program loads, by its path from the program's folder.
    pub fn of(path: &Path, bytes: &[u8], mut helper: impl FnMut(&Path) -> Option<Vec<u8>>) -> Submission {
        let mut bundle = Bundle::gather(path, bytes, |name| helper(name).ok_or_else(|| bundle::MISSING.into()));
        bundle.iter_mut().for_each(|bundle| bundle.choose_player(path));
        Submission { path: path.into(), bundle, student: None }
    }
}
