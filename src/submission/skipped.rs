//! Why a file is not graded or played.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub why: SkipReason,
}

impl Skipped {
    pub(super) fn new(path: &Path, why: SkipReason) -> Skipped {
        Skipped { path: path.into(), why }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkipReason {
    #[error("it is hidden, or a backup")]
    HiddenOrBackup,
    /// The course site's own record of who handed in what.
    #[error("it is a receipt")]
    Receipt,
    #[error("a program's name ends in .scm, .rkt or .ss")]
    NotSchemeName,
    #[error("name it to have it opened, or give --by-folder if it is a student's")]
    UnopenedZip,
    #[error("it is from an earlier attempt")]
    EarlierAttempt,
    #[error("it is a helper of {}", .0.display())]
    HelperOf(PathBuf),
    #[error("it only tries {}", .0.display())]
    DriverOf(PathBuf),
    #[error("it has no player, and is not loaded")]
    NoPlayer,
    #[error("{}{taken} was taken instead", if *.is_sample { "it is one of qubic's samples; " } else { "" })]
    Outranked { taken: String, is_sample: bool },
    #[error(transparent)]
    Unusable(FileError),
}

/// Why a file can be neither a program nor a helper.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// In the words of the system, or of the library that read it.
    #[error("{0}")]
    Unreadable(String),
    #[error("there is no such file")]
    NotFound,
    #[error("it is missing from the submission")]
    NotHandedIn,
    #[error("it is over the limit of {} MB", .0 >> 20)]
    TooLarge(u64),
    #[error("it is a link that leads out of the {0}'s folder")]
    LinkLeaves(&'static str),
    #[error("it is another entrant's program")]
    Forbidden,
    #[error("it is a text entry or a web page")]
    WebPage,
    #[error("it holds no Scheme program")]
    NotScheme,
    #[error("only {0} files of Scheme are looked at")]
    TooManyPrograms(usize),
    #[error("it names no submitters")]
    NoSubmitters,
    #[error("the zip is damaged or incomplete")]
    ZipDamaged,
    #[error("the zip is empty")]
    ZipEmpty,
    #[error("the zip needs a password")]
    ZipEncrypted,
    #[error("the zip is compressed by another method than Deflate")]
    ZipMethod,
    #[error("the zip holds more than the limit of {0} files")]
    ZipTooManyFiles(usize),
    #[error("the zip holds more than the limit of {} MB", .0 >> 20)]
    ZipTooLarge(u64),
    #[error("zips may lie only {0} deep")]
    ZipTooDeep(usize),
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> FileError {
        if error.kind() == ErrorKind::NotFound { FileError::NotFound } else { FileError::Unreadable(error.to_string()) }
    }
}
