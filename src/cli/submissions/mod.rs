//! Finding the programs that a command names.

mod disk;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::failure::{Failure, usage};
use super::files;
use crate::check::Config;
use crate::course::Spelling;
use crate::submission::{Choices, Class, Grouping, InputTree, UnreadSubmission, tidy};
use crate::syntax::FileSystem;
use crate::terminal::printable;
use crate::workflow::{EXPORT, FEEDBACK, FEEDBACK_ZIP, KEPT, Roster};

/// The flags that decide whose program is which.
#[derive(Default, clap::Args)]
pub struct ClassFlags {
    /// Take each folder in PATH as one student's
    #[arg(long)]
    by_folder: bool,
}

impl ClassFlags {
    pub fn grouping(&self) -> Grouping {
        if self.by_folder { Grouping::ByFolder } else { Grouping::ByFile }
    }
}

/// The files at these paths, but for what we wrote to `out`.
pub(super) fn trees(paths: &[PathBuf], out: Option<&Path>) -> Result<Vec<InputTree>, Failure> {
    let ours: Vec<PathBuf> =
        out.iter().flat_map(|out| ["", FEEDBACK, FEEDBACK_ZIP, EXPORT, KEPT].map(|name| out.join(name))).collect();
    let unreadable = |path: &Path, why| usage(format!("cannot read {}: {why}", path.display()));
    paths.iter().map(|path| disk::tree(path, &ours).map_err(|why| unreadable(path, why))).collect()
}

pub(super) fn warn(lines: Vec<String>) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(io::stderr(), "warning: {}", printable(line)))
}

/// What a dry run says of the files: the remarks and those skipped, each list under its heading.
pub(super) fn remarks(roster: &Roster) -> String {
    let mut text = String::new();
    for (heading, lines) in [("Worth a look", roster.remarks()), ("Skipped", roster.skipped())] {
        if !lines.is_empty() {
            text += &format!("\n{heading}\n");
        }
        for line in lines {
            text += &format!("{}\n", printable(&line));
        }
    }
    text
}

/// The one program at a path.
pub(super) fn only(path: &Path, config: &Config) -> Result<UnreadSubmission, Failure> {
    let class = Class::of(trees(&[path.into()], None)?, Grouping::ByFile, &Choices::default(), &config.spelling)
        .map_err(usage)?;
    warn([class.warnings.clone(), Roster::overlooked_in(&class)].concat())?;
    let [unread] = <[UnreadSubmission; 1]>::try_from(class.submissions).map_err(|all| not_one(path, all.len()))?;
    Ok(unread)
}

pub(super) fn not_one(path: &Path, count: usize) -> Failure {
    usage(format!("{} holds {count} programs, and one is needed", path.display()))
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
    let find_in = |root: &Path| {
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let class = |grouping| {
            Class::of(vec![disk::tree(root, &[]).ok()?], grouping, &Choices::default(), &Spelling::default()).ok()
        };
        let submissions =
            [Grouping::ByFile, Grouping::ByFolder].into_iter().filter_map(class).flat_map(|class| class.submissions);
        let handed_in =
            submissions.filter(|unread| unread.student.is_some() || !path.exists()).map(|unread| unread.read().0);
        handed_in
            .filter(|submission| tidy(&submission.path) == tidy(path))
            .find_map(|submission| submission.sources.ok())
    };
    let nearest = path.ancestors().find(|ancestor| ancestor.is_file())?;
    let mut sources = find_in(nearest)?;
    if !sources.absent.is_empty() {
        sources = nearest.parent().and_then(find_in).unwrap_or(sources);
    }
    Some(sources.files_to_run().into_iter().map(|file| (tidy(file.path.as_ref()), file.text)).collect())
}
