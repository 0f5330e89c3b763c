//! A program's file with the files that it loads. Workers get these texts and no access to the disk.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::players;
use super::scheme_file::SchemeFile;
use super::skipped::FileError;
use super::store::with_slashes;
use crate::course::Spelling;
use crate::syntax::{Diagnostic, cannot_load};

const FILE_LIMIT: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path from the program's folder.
    pub name: String,
    /// Its path as messages show it.
    pub path: String,
    /// With curly quotes and odd spaces repaired.
    pub text: String,
    /// The same with spaces in place of its tests, if it has any.
    text_without_tests: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    /// The program's own file comes first.
    pub files: Vec<SourceFile>,
    /// What had to be repaired.
    pub warnings: Vec<Diagnostic>,
    /// Each file that it asks for and cannot have: the name that it uses, and the error at the place where it does.
    pub absent: Vec<(String, Diagnostic)>,
    /// The prefix of the player that counts, if there are several.
    pub player: Option<String>,
    /// Which file or player was taken, where several could be meant.
    pub choices: Vec<Diagnostic>,
    /// What its course calls the functions.
    pub spelling: Spelling,
}

impl Sources {
    pub fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The files as a worker runs them. A program's own tests are left out, whichever runtime it has.
    pub fn files_to_run(&self) -> Vec<SourceFile> {
        let mut files = self.files.clone();
        for file in &mut files {
            if let Some(text) = file.text_without_tests.take() {
                file.text = text;
            }
        }
        files
    }

    /// Each choice that was made among the files or the players, and each helper that is missing.
    pub fn remarks(&self) -> impl Iterator<Item = &Diagnostic> {
        self.choices.iter().chain(self.absent.iter().map(|(_, why)| why))
    }

    /// Changes whenever one of the texts does.
    pub fn fingerprint(&self) -> String {
        digest(self.files.iter().flat_map(|file| [&file.name, &file.text]))
    }
}

/// The files of a [`Sources`], while they are being read and compared with others.
pub(super) struct ProgramFiles {
    folder: PathBuf,
    /// The program's own file comes first.
    pub files: Vec<Rc<SchemeFile>>,
    /// The path of each from the program's folder.
    names: Vec<PathBuf>,
    absent: Vec<(String, Diagnostic)>,
}

impl ProgramFiles {
    /// Follows the loads of the file at `path`. `helper` gives a file by its path from the program's folder.
    pub fn gather(
        path: &Path,
        main: Result<Rc<SchemeFile>, FileError>,
        mut helper: impl FnMut(&Path) -> Result<Rc<SchemeFile>, FileError>,
    ) -> Result<ProgramFiles, Diagnostic> {
        let main = main.map_err(|why| cannot_load(&tidy(path), why))?;
        let mut waiting: Vec<_> = main.loads.iter().map(|load| (0, load.clone())).collect();
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let names = vec![PathBuf::from(path.file_name().unwrap_or_default())];
        let mut seen = HashSet::from([names[0].clone()]);
        let mut program = ProgramFiles { folder, files: vec![main], names, absent: Vec::new() };
        while let Some((loader, (name, span))) = waiting.pop() {
            let name = tidy(&program.names[loader].with_file_name(name));
            if !name.components().all(|part| matches!(part, Component::Normal(_))) || !seen.insert(name.clone()) {
                continue;
            }
            match helper(&name) {
                Ok(_) if program.files.len() == FILE_LIMIT => {
                    return Err(Diagnostic::new(format!("an entrant may have at most {FILE_LIMIT} files")));
                }
                Ok(file) => {
                    waiting.extend(file.loads.iter().map(|load| (program.files.len(), load.clone())));
                    program.files.push(file);
                    program.names.push(name);
                }
                Err(_) if name.extension().is_none() || program.files[loader].program().is_none() => {}
                // That fails the form that asks for it, and only that.
                Err(why) if program.absent.len() < FILE_LIMIT => {
                    let name = with_slashes(&name);
                    let error = program.located_in(loader, span.diagnostic(cannot_load(name.as_ref(), why).message));
                    program.absent.push((name, error));
                }
                Err(_) => {}
            }
        }
        Ok(program)
    }

    pub fn sources(&self) -> Sources {
        let mut sources =
            Sources { absent: self.absent.clone(), spelling: self.files[0].spelling.clone(), ..Sources::default() };
        for (index, file) in self.files.iter().enumerate() {
            let name = with_slashes(&self.names[index]);
            let mut source =
                SourceFile { name, path: self.path(index), text: file.text().into(), text_without_tests: None };
            if let Some(program) = file.program() {
                sources.warnings.extend(program.warnings().into_iter().map(|warning| self.located_in(index, warning)));
                source.text = program.repaired_text();
                let blanked = program.text_without_tests();
                if blanked != file.text() {
                    // Each of the two replaces single characters of the text as it was typed.
                    let pairs = blanked.chars().zip(source.text.chars());
                    let both = pairs.map(|(blanked, repaired)| if blanked == ' ' { ' ' } else { repaired });
                    source.text_without_tests = Some(both.collect());
                }
            }
            sources.files.push(source);
        }
        sources
    }

    /// Also settles which player counts, if there are several. `name` is the author's own for the file.
    pub fn sources_with_player(&self, name: &Path) -> Sources {
        let mut sources = self.sources();
        if let Some((prefix, note)) = players::choose(&self.files, name) {
            sources.player = Some(prefix);
            sources.choices.push(note);
        }
        sources
    }

    /// A file's path as messages show it.
    pub fn path(&self, index: usize) -> String {
        tidy(&self.folder.join(&self.names[index])).display().to_string()
    }

    fn located_in(&self, index: usize, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(location) = &mut diagnostic.location {
            location.file = self.path(index);
        }
        diagnostic
    }
}

/// The SHA-256 of some texts, in hexadecimal.
pub fn digest(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Sha256::new();
    for text in texts {
        hash.update(text.as_ref());
        hash.update([0]);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A path without its `./`.
pub fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
