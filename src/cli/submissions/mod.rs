//! Finding the programs that a command names.

mod disk;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::check::usage;
use super::{Failure, contest, files};
use crate::check::Config;
use crate::report::check::account::Account;
use crate::report::check::hand_back::FEEDBACK;
use crate::submission::{Choices, Class, Grouping, Submission, Tree, Work, file_by_file};
use crate::syntax::FileSystem;
use crate::terminal::printable;

/// The flags that decide whose program is which.
#[derive(Default, clap::Args)]
pub struct ClassFlags {
    /// Take each folder in PATH as one student's
    #[arg(long)]
    by_folder: bool,

    /// A TOML file with the rules and points of `check`, and any choice among a student's programs
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ClassFlags {
    pub(super) fn config(&self) -> Result<Config, Failure> {
        self.config
            .as_ref()
            .map_or(Ok(Config::default()), |path| Config::read(&files::read_source(path)?))
            .map_err(usage)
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
    warn(class.warnings.clone())?;
    Ok(class)
}

pub(super) fn warn(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| writeln!(io::stderr(), "warning: {}", printable(&line)))
}

/// The one program at a path.
pub(super) fn only(path: &Path) -> Result<Work, Failure> {
    let class = class(trees(&[path.into()], None)?, Grouping::ByFile, &Choices::default())?;
    warn(Account::of(&class).overlooked())?;
    let [work] = <[Work; 1]>::try_from(class.works).map_err(|all| not_one(path, all.len()))?;
    Ok(work)
}

pub(super) fn not_one(path: &Path, count: usize) -> Failure {
    usage(format!("{} holds {count} programs, and one is needed", printable(&path.to_string_lossy())))
}

/// The entrants at these paths under their names, and the account of their files.
pub(super) fn entrants(
    paths: &[PathBuf],
    flags: &ClassFlags,
    contest: &contest::Arguments,
) -> Result<(Vec<(String, Submission)>, Account), Failure> {
    let (choices, trees) = (flags.config()?.students, trees(paths, contest.out.as_deref())?);
    if contest.resumes_version_1() {
        return Ok((file_by_file(&trees), Account::default()));
    }
    let class = class(trees, flags.grouping(), &choices)?;
    let mut account = Account::of(&class);
    Ok((class.works.iter().map(|work| (work.name.clone(), account.read(work))).collect(), account))
}

/// The disk, as the prompt's `load` sees it.
#[derive(Default)]
pub struct PromptFiles {
    /// The texts that a tournament gave the entrant which was last mounted, wherever in a download they lie.
    mounted: RefCell<BTreeMap<PathBuf, String>>,
}

impl FileSystem for PromptFiles {
    fn read(&self, path: &Path) -> io::Result<String> {
        match self.mounted.borrow().get(path) {
            Some(text) => Ok(text.clone()),
            None => files::read_text(path),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        self.mounted.borrow().contains_key(path) || path.exists()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }

    fn mount(&self, program: &Path) {
        self.mounted.replace(texts_in_download(program).unwrap_or_default());
    }
}

fn texts_in_download(path: &Path) -> Option<BTreeMap<PathBuf, String>> {
    let plain = |path: &Path| PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
    let find_in = |root: &Path| {
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let class = |grouping| Class::of(vec![disk::tree(root, &[]).ok()?], grouping, &Choices::default()).ok();
        let works = [Grouping::ByFile, Grouping::ByFolder].into_iter().filter_map(class).flat_map(|class| class.works);
        let handed_in = works.filter(|work| work.student.is_some() || !path.exists()).map(|work| work.read().0);
        handed_in
            .filter(|submission| plain(&submission.path) == plain(path))
            .find_map(|submission| submission.bundle.ok())
    };
    let nearest = path.ancestors().find(|ancestor| ancestor.is_file())?;
    let mut bundle = find_in(nearest)?;
    if !bundle.absent.is_empty() {
        bundle = nearest.parent().and_then(find_in).unwrap_or(bundle);
    }
    Some(bundle.files_to_run().into_iter().map(|file| (plain(file.path.as_ref()), file.text)).collect())
}
