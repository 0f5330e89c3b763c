use std::fmt;
use std::path::{Path, PathBuf};

/// A file that is not itself graded or played.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub why: Skip,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skip {
    /// A hidden file or an editor's backup.
    Litter,
    /// The course site's own record of who handed in what.
    Receipt,
    /// It belongs to no student, and its name is not that of a program.
    Stray,
    /// It belongs to no student, and was not named.
    StrayZip,
    HelperOf(PathBuf),
    DriverOf(PathBuf),
    Because(String),
}

impl Skipped {
    pub(super) fn new(path: &Path, why: Skip) -> Skipped {
        Skipped { path: path.into(), why }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Skip::Litter => f.write_str("it is hidden, or a backup"),
            Skip::Receipt => f.write_str("it is a receipt"),
            Skip::Stray => f.write_str("a program's name ends in .scm, .rkt or .ss"),
            Skip::StrayZip => f.write_str("name it to have it opened, or give --by-folder if it is a student's"),
            Skip::HelperOf(program) => write!(f, "it is a helper of {}", program.display()),
            Skip::DriverOf(program) => write!(f, "it only tries {}", program.display()),
            Skip::Because(why) => f.write_str(why),
        }
    }
}
