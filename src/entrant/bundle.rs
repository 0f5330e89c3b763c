//! An entrant's file with the files that it loads. Workers get these texts and no access to the disk.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::syntax::{Datum, Diagnostic, Files, Program};

const FILE_LIMIT: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// Its path from the entrant's folder.
    pub name: String,
    /// Its path as messages show it.
    pub path: String,
    pub text: String,
}

#[derive(Debug)]
pub struct Bundle {
    /// The entrant's own file comes first.
    pub files: Vec<File>,
    pub warnings: Vec<Diagnostic>,
}

impl Bundle {
    pub fn read(path: &Path) -> Result<Bundle, Diagnostic> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut bundle = Bundle { files: Vec::new(), warnings: Vec::new() };
        let mut wanted = bundle.add(folder, Path::new(path.file_name().unwrap_or_default()))?;
        while let Some(name) = wanted.pop() {
            if bundle.files.iter().all(|file| Path::new(&file.name) != name) && lies_within(folder, &name) {
                if bundle.files.len() == FILE_LIMIT {
                    return Err(Diagnostic::new(format!("an entrant may have at most {FILE_LIMIT} files")));
                }
                // A file that cannot be read fails the form that asks for it, and only that.
                wanted.extend(bundle.add(folder, &name).unwrap_or_default());
            }
        }
        Ok(bundle)
    }

    /// Adds a file, and returns the names that it asks for.
    fn add(&mut self, folder: &Path, name: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let path = tidy(&folder.join(name));
        if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return Err(Diagnostic::new(format!("cannot load {}: it is not a plain file", path.display())));
        }
        let source = Files::Disk.read(&path)?;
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
        self.files.push(File { name: name.display().to_string(), path: path.display().to_string(), text });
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

fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn lies_within(folder: &Path, name: &Path) -> bool {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    name.components().all(|part| matches!(part, Component::Normal(_)))
        && real(&folder.join(name)).zip(real(folder)).is_some_and(|(file, folder)| file.starts_with(folder))
}

fn collect_names(form: &Datum, names: &mut Vec<String>) {
    match form.as_form() {
        Some(("require" | "load" | "load-relative", operands)) => {
            operands.iter().for_each(|operand| collect_strings(operand, names));
        }
        _ => form.children().iter().for_each(|child| collect_names(child, names)),
    }
}

fn collect_strings(datum: &Datum, strings: &mut Vec<String>) {
    strings.extend(datum.as_string().map(String::from));
    datum.children().iter().for_each(|child| collect_strings(child, strings));
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_named_files_of_the_own_folder_are_taken() {
        let root = tempfile::tempdir().unwrap();
        let own = root.path().join("own");
        fs::create_dir_all(own.join("lib")).unwrap();
        let outside = root.path().join("outside.scm");
        let main = format!(
            r#"(require (only-in "./lib/a.rkt" f)) (load "../outside.scm") (load "link.scm") (load {outside:?})"#
        );
        for (name, text) in
            [("main.scm", &*main), ("lib/a.rkt", r#"(load "b.scm")"#), ("lib/b.scm", r#"(load "a.rkt")"#)]
        {
            fs::write(own.join(name), text).unwrap();
        }
        fs::write(own.join("unasked.scm"), "1").unwrap();
        fs::write(&outside, "1").unwrap();
        std::os::unix::fs::symlink(&outside, own.join("link.scm")).unwrap();
        let names: Vec<_> = Bundle::read(&own.join("main.scm")).unwrap().files.into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["main.scm", "lib/a.rkt", "lib/b.scm"]);
    }
}
