//! What a student handed in. Its bytes are read once, by the caller, and all later steps work from the texts here.

mod bundle;

use std::path::{Path, PathBuf};

pub use bundle::{Bundle, SourceFile};

use crate::syntax::Diagnostic;

/// A program's file, with its texts or the reason why it has none.
#[derive(Clone, Debug)]
pub struct Submission {
    /// As messages show it. Nothing is read from it.
    pub path: PathBuf,
    pub bundle: Result<Bundle, Diagnostic>,
}

impl Submission {
    /// `helper` gives the bytes of a file that the program loads, by its path from the program's folder.
    pub fn of(path: &Path, bytes: &[u8], helper: impl FnMut(&Path) -> Option<Vec<u8>>) -> Submission {
        Submission { path: path.into(), bundle: Bundle::gather(path, bytes, helper) }
    }

    pub fn unreadable(path: &Path, why: impl std::fmt::Display) -> Submission {
        Submission { path: path.into(), bundle: Err(bundle::cannot_load(path, why)) }
    }
}
