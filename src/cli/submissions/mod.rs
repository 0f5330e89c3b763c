//! Finding the programs that a command names.

mod disk;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use super::check::usage;
use crate::check::Config;
use crate::report::check::hand_back::FEEDBACK;
use crate::submission::{Choices, Class, Grouping, Skip, Skipped, Tree, Work};
use crate::syntax::Files;
use crate::terminal::printable;

/// What a program gets when it is saved or handed in the wrong way.
const STRAY_EXTENSIONS: [&str; 10] = ["txt", "scheme", "sch", "lisp", "pdf", "doc", "docx", "rtf", "odt", "zip"];

/// The flags that decide whose program is which.
#[derive(Default, clap::Args)]
pub struct ClassFlags {
    /// Take each folder in PATH as one student's
    #[arg(long)]
    by_folder: bool,

    /// A TOML file with the rules and points of `check`, and any choice among a student's programs
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl ClassFlags {
    pub(super) fn config(&self) -> Result<Config, Failure> {
        self.config.as_ref().map_or(Ok(Config::default()), |path| Config::read(&Files::Disk.read(path)?)).map_err(usage)
    }

    pub fn grouping(&self) -> Grouping {
        if self.by_folder { Grouping::ByFolder } else { Grouping::ByFile }
    }
}

/// The files at these paths, but for what we wrote to `out`.
pub(super) fn trees(paths: &[PathBuf], out: Option<&Path>) -> Result<Vec<Tree>, Failure> {
    let ours = Vec::from_iter(out.into_iter().flat_map(|out| [out.into(), out.join(FEEDBACK)]));
    let unreadable = |path: &Path, why| usage(printable(&format!("cannot read {}: {why}", path.display())));
    paths.iter().map(|path| disk::tree(path, &ours).map_err(|why| unreadable(path, why))).collect()
}

pub(super) fn class(trees: Vec<Tree>, grouping: Grouping, choices: &Choices) -> Result<Class, Failure> {
    let class = Class::of(trees, grouping, choices).map_err(|why| usage(printable(&why)))?;
    class.warnings.iter().try_for_each(|warning| writeln!(io::stderr(), "warning: {}", printable(warning)))?;
    Ok(class)
}

/// Names the skipped files that may be somebody's program, so that no student's work vanishes unseen.
pub(super) fn warn_of_skipped(class: &Class) -> io::Result<()> {
    for Skipped { path, why } in &class.skipped {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if matches!(why, Skip::DriverOf(_))
            || *why == Skip::Stray && STRAY_EXTENSIONS.iter().any(|known| extension == *known)
        {
            writeln!(io::stderr(), "warning: {}", printable(&format!("skipped {}; {why}", path.display())))?;
        }
    }
    Ok(())
}

/// The programs at these paths, for a command that has none of the [`ClassFlags`].
pub(super) fn works(paths: &[PathBuf]) -> Result<Vec<Work>, Failure> {
    Ok(class(trees(paths, None)?, Grouping::ByFile, &Choices::default())?.works)
}

/// The one program at a path.
pub(super) fn only(path: &Path) -> Result<Work, Failure> {
    let class = class(trees(&[path.into()], None)?, Grouping::ByFile, &Choices::default())?;
    warn_of_skipped(&class)?;
    let [work] = <[Work; 1]>::try_from(class.works).map_err(|all| {
        usage(format!("{} holds {} programs, and one is needed", printable(&path.to_string_lossy()), all.len()))
    })?;
    Ok(work)
}

pub struct Found {
    pub name: String,
    pub path: PathBuf,
    submission: crate::submission::Submission,
}

pub use crate::submission::number_repeats;

pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<Found>, Failure> {
    let found = |work: Work| {
        let (submission, _) = work.read();
        Found { name: work.name, path: submission.path.clone(), submission }
    };
    Ok(works(paths)?.into_iter().map(found).collect())
}

impl From<Found> for (String, crate::tournament::Entry) {
    fn from(Found { name, submission, .. }: Found) -> Self {
        (name, crate::tournament::Entry::Program(submission))
    }
}
