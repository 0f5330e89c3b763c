//! A program's file with the files that it loads. Workers get these texts and no access to the disk.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::sketch::{LOADERS, loads};
use super::store::with_slashes;
use crate::syntax::{Datum, Diagnostic, Program, Source, Span, decode};

const FILE_LIMIT: usize = 32;

pub(super) const MISSING: &str = "it is missing from the submission";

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bundle {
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
}

/// A file that a program asks for.
struct Wanted {
    /// From the program's folder.
    name: PathBuf,
    /// The string that names it, unless the text could not be read.
    span: Option<Span>,
}

impl Bundle {
    /// `helper` gives a file's bytes by its path from the program's folder, or the reason why it cannot be loaded.
    pub(super) fn gather(
        path: &Path,
        bytes: &[u8],
        mut helper: impl FnMut(&Path) -> Result<Vec<u8>, String>,
    ) -> Result<Bundle, Diagnostic> {
        let (folder, main) = (path.parent().unwrap_or(Path::new("")), Path::new(path.file_name().unwrap_or_default()));
        let (mut bundle, mut seen) = (Bundle::default(), HashSet::from([main.to_owned()]));
        let mut wanted = bundle.add(folder, main, decode(bytes).map_err(|why| cannot_load(path, why))?);
        while let Some(Wanted { name, span }) = wanted.pop() {
            if !name.components().all(|part| matches!(part, Component::Normal(_))) || !seen.insert(name.clone()) {
                continue;
            }
            match helper(&name).and_then(|bytes| decode(&bytes).map_err(|why| why.to_string())) {
                Ok(_) if bundle.files.len() == FILE_LIMIT => {
                    return Err(Diagnostic::new(format!("an entrant may have at most {FILE_LIMIT} files")));
                }
                Ok(text) => wanted.extend(bundle.add(folder, &name, text)),
                // That fails the form that asks for it, and only that.
                Err(why) if bundle.absent.len() < FILE_LIMIT && name.extension().is_some() => {
                    let name = with_slashes(&name);
                    let error = span.map(|span| span.says(format!("cannot load {name}: {why}")));
                    bundle.absent.extend(error.map(|error| (name, error)));
                }
                Err(_) => {}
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

    /// Adds a file, and returns those that it asks for.
    fn add(&mut self, folder: &Path, name: &Path, text: String) -> Vec<Wanted> {
        let path = tidy(&folder.join(name));
        let source = Source::file(&path, text);
        let request = |asked: &str, span| Wanted { name: tidy(&name.with_file_name(asked)), span };
        // What our reader refuses, Racket's may take; the worker reports it otherwise.
        let (text, requests) = match Program::read(&source) {
            Ok(program) => {
                let mut strings = Vec::new();
                program.forms.iter().for_each(|form| collect_names(form, &mut strings));
                self.warnings.extend(program.warnings());
                (
                    program.repaired_text(),
                    strings.into_iter().map(|(asked, span)| request(asked, Some(span.clone()))).collect(),
                )
            }
            Err(_) => (source.text().into(), loads(source.text()).iter().map(|asked| request(asked, None)).collect()),
        };
        self.files.push(SourceFile { name: with_slashes(name), path: path.display().to_string(), text });
        requests
    }

    /// Changes whenever one of the texts does.
    pub fn fingerprint(&self) -> String {
        digest(self.files.iter().flat_map(|file| [&file.name, &file.text]))
    }
}

/// The SHA-256 of some texts, in hexadecimal.
pub fn digest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hash = Sha256::new();
    for text in texts {
        hash.update(text.as_ref());
        hash.update([0]);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn cannot_load(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot load {}: {why}", tidy(path).display()))
}

fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn collect_names<'a>(form: &'a Datum, names: &mut Vec<(&'a str, &'a Span)>) {
    match form.as_form() {
        Some((head, operands)) if LOADERS.contains(&head) => {
            operands.iter().for_each(|operand| collect_strings(operand, names));
        }
        _ => form.children().iter().for_each(|child| collect_names(child, names)),
    }
}

fn collect_strings<'a>(datum: &'a Datum, strings: &mut Vec<(&'a str, &'a Span)>) {
    strings.extend(datum.as_string().map(|text| (text, &datum.span)));
    // `(lib "list.ss")` is one of Racket's own.
    if !matches!(datum.as_form(), Some(("lib" | "planet", _))) {
        datum.children().iter().for_each(|child| collect_strings(child, strings));
    }
}
