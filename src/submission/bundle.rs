//! A program's file with the files that it loads. Workers get these texts and no access to the disk.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::syntax::{Datum, Diagnostic, Program, Source, decode};

const FILE_LIMIT: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path from the program's folder.
    pub name: String,
    /// Its path as messages show it.
    pub path: String,
    /// With curly quotes and odd spaces repaired.
    pub text: String,
}

impl SourceFile {
    pub fn program(&self) -> Result<Program, Diagnostic> {
        Program::read(&Source::file(Path::new(&self.path), self.text.clone()))
    }
}

#[derive(Clone, Debug)]
pub struct Bundle {
    /// The program's own file comes first.
    pub files: Vec<SourceFile>,
    /// What had to be repaired.
    pub warnings: Vec<Diagnostic>,
}

impl Bundle {
    pub(super) fn gather(
        path: &Path,
        bytes: &[u8],
        mut helper: impl FnMut(&Path) -> Option<Vec<u8>>,
    ) -> Result<Bundle, Diagnostic> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut bundle = Bundle { files: Vec::new(), warnings: Vec::new() };
        let mut wanted = bundle.add(folder, Path::new(path.file_name().unwrap_or_default()), bytes)?;
        while let Some(name) = wanted.pop() {
            if bundle.files.iter().all(|file| Path::new(&file.name) != name)
                && name.components().all(|part| matches!(part, Component::Normal(_)))
                && let Some(bytes) = helper(&name)
            {
                if bundle.files.len() == FILE_LIMIT {
                    return Err(Diagnostic::new(format!("an entrant may have at most {FILE_LIMIT} files")));
                }
                // A helper that is not text fails the form that asks for it, and only that.
                wanted.extend(bundle.add(folder, &name, &bytes).unwrap_or_default());
            }
        }
        Ok(bundle)
    }

    pub fn main(&self) -> &SourceFile {
        &self.files[0]
    }

    /// The files as a worker runs them. A program's own tests are left out, whichever runtime it has.
    pub fn files_to_run(&self) -> Vec<SourceFile> {
        let without_tests = |file: &SourceFile| match file.program() {
            Ok(program) => SourceFile { text: program.text_without_tests(), ..file.clone() },
            Err(_) => file.clone(),
        };
        self.files.iter().map(without_tests).collect()
    }

    /// Adds a file, and returns the names that it asks for.
    fn add(&mut self, folder: &Path, name: &Path, bytes: &[u8]) -> Result<Vec<PathBuf>, Diagnostic> {
        let path = tidy(&folder.join(name));
        let source = Source::file(&path, decode(bytes).map_err(|why| cannot_load(&path, why))?);
        let mut names = Vec::new();
        // What our reader refuses, Racket's may take; the worker reports it otherwise.
        let text = match Program::read(&source) {
            Ok(program) => {
                program.forms.iter().for_each(|form| collect_names(form, &mut names));
                self.warnings.extend(program.warnings());
                program.repaired_text()
            }
            Err(_) => source.text().into(),
        };
        self.files.push(SourceFile { name: name.display().to_string(), path: path.display().to_string(), text });
        Ok(names.iter().map(|asked| tidy(&name.with_file_name(asked))).collect())
    }

    /// Changes whenever one of the texts does.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for file in &self.files {
            hash.update(format!("{}\0{}\0", file.name, file.text));
        }
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

pub(super) fn cannot_load(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot load {}: {why}", tidy(path).display()))
}

fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn collect_names(form: &Datum, names: &mut Vec<String>) {
    match form.as_form() {
        Some(("require" | "#%require" | "include" | "load" | "load-relative", operands)) => {
            operands.iter().for_each(|operand| collect_strings(operand, names));
        }
        _ => form.children().iter().for_each(|child| collect_names(child, names)),
    }
}

fn collect_strings(datum: &Datum, strings: &mut Vec<String>) {
    strings.extend(datum.as_string().map(String::from));
    datum.children().iter().for_each(|child| collect_strings(child, strings));
}
