//! From files or a zip to students, each with a program and its helper files.
//!
//! A [`Class`] lists who has handed in what. Reading a student's files parses them and gives a [`Submission`], which
//! holds only texts and plain facts, so that it can go to another thread or worker.

mod additions;
pub mod archive;
mod choices;
mod class;
mod grouping;
mod loose;
mod players;
mod rank;
mod roles;
mod scheme_file;
mod selection;
mod sites;
mod skipped;
mod sources;
mod store;
mod student;

use std::path::{Path, PathBuf};

pub use additions::Additions;
pub use choices::Choices;
pub use class::{Class, ClassError, name_namesakes};
pub use grouping::{Grouping, student_at};
pub use loose::{file_by_file, number_repeats};
pub use players::{LoadedPlayers, NoPlayer};
use scheme_file::SchemeFile;
use serde::{Deserialize, Serialize};
use skipped::FileError;
pub use skipped::{SkipReason, Skipped};
use sources::ProgramFiles;
pub use sources::{SourceFile, Sources, digest, tidy};
pub use store::{InputTree, has_extension, is_scheme, with_slashes};
pub use student::{CourseSite, Student, folded};
#[cfg(feature = "cli")]
pub use {
    class::UnreadSubmission,
    store::{FileType, InputFile, Seekable, Store, is_hidden},
};

use crate::course::Spelling;
use crate::syntax::{Diagnostic, Edit, Source, Span};

/// A program's file, with its texts or the reason why it has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// As messages show it. Nothing is read from it.
    pub path: PathBuf,
    pub sources: Result<Sources, Diagnostic>,
    /// `None` for a file that entered by itself.
    pub student: Option<Student>,
}

impl Submission {
    /// `helper` gives the bytes of a file that the program loads, by its path from the program's folder.
    pub fn of(
        path: &Path,
        bytes: &[u8],
        spelling: &Spelling,
        mut helper: impl FnMut(&Path) -> Option<Vec<u8>>,
    ) -> Submission {
        let helper = |name: &Path| SchemeFile::decode(&helper(name).ok_or(FileError::NotHandedIn)?, spelling);
        let program = ProgramFiles::gather(path, SchemeFile::decode(bytes, spelling), helper);
        Submission {
            path: path.into(),
            sources: program.map(|program| program.sources_with_player(path)),
            student: None,
        }
    }

    /// The same program after an edit of one of its files.
    pub fn edited(&self, file: &Source, edit: &Edit) -> Submission {
        let Ok(sources) = &self.sources else { return self.clone() };
        let bytes = |own: &SourceFile| match file.path() == Some(own.path.as_ref()) {
            true => edit.applied_to(file.text()).into_bytes(),
            false => own.text.clone().into_bytes(),
        };
        let helper = |name: &Path| sources.files.iter().find(|own| Path::new(&own.name) == name).map(bytes);
        let mut edited = Submission::of(&self.path, &bytes(sources.main()), &sources.spelling, helper);
        if let (Ok(new), Some(_)) = (&mut edited.sources, &sources.player) {
            new.player.clone_from(&sources.player);
        }
        edited
    }

    /// The name by which the program loads the file of this place, unless that is its own.
    pub fn helper_name(&self, place: &Span) -> Option<String> {
        let mut helpers = self.sources.as_ref().ok()?.files.iter().skip(1);
        helpers.find(|file| place.source().path() == Some(file.path.as_ref())).map(|file| file.name.clone())
    }

    /// Changes with anything but its paths that could change a verdict.
    pub fn fingerprint(&self) -> String {
        match &self.sources {
            Ok(sources) => {
                let remarks = sources.remarks().map(|remark| remark.message.clone());
                digest(remarks.chain([sources.fingerprint(), format!("{:?}", sources.player)]))
            }
            Err(why) => digest([&why.message]),
        }
    }
}
