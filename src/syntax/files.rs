use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::{Diagnostic, Missing, Result, Source, Span};

/// The files that a program may `load` and `require`.
#[derive(Clone)]
pub enum Files {
    System(Rc<dyn FileSystem>),
    /// The texts that were chosen from an entrant's folder.
    Only(BTreeMap<PathBuf, String>),
    /// All the texts that there are, as in an editor.
    Open(BTreeMap<PathBuf, String>),
}

/// A disk, which only the command has.
pub trait FileSystem {
    fn read(&self, path: &Path) -> io::Result<String>;

    fn exists(&self, path: &Path) -> bool;

    /// A path that is the same however the file was named.
    fn canonical(&self, path: &Path) -> PathBuf;

    /// Makes a program and its helper files readable under their own names, even if they lie in a zip.
    fn mount(&self, program: &Path);
}

impl Files {
    pub fn read(&self, path: &Path) -> Result<Rc<Source>> {
        match self {
            Files::System(system) => Files::source(path, system.read(path)),
            Files::Only(texts) if !texts.contains_key(path) => {
                let rule = "an entrant may load only files of its own folder that it names in a plain string";
                Err(cannot_load(path, rule).about(Missing::File(path.display().to_string())))
            }
            Files::Only(texts) | Files::Open(texts) => {
                Files::source(path, texts.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()))
            }
        }
    }

    /// What reading a file gave, as a source or in the user's terms.
    pub fn source(path: &Path, text: io::Result<String>) -> Result<Rc<Source>> {
        match text {
            Ok(text) => Ok(Source::file(path, text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(cannot_load(path, "there is no such file")),
            Err(error) if error.kind() == io::ErrorKind::IsADirectory => Err(cannot_load(path, "it is a folder")),
            Err(error) => Err(cannot_load(path, error)),
        }
    }

    /// Reads the file that the text at `asker` names: one beside the asker's file, or else in the working folder.
    pub fn read_for(&self, asker: &Span, name: &str) -> Result<Rc<Source>> {
        let beside = Files::beside(asker.source(), name);
        let path = match self {
            Files::System(system) if !system.exists(&beside) && system.exists(Path::new(name)) => Path::new(name),
            _ => &beside,
        };
        self.read(path).map_err(|error| Diagnostic { location: asker.location().map(Box::new), ..error })
    }

    /// The path that `name` means in the folder of `source`.
    pub fn beside(source: &Source, name: &str) -> PathBuf {
        let folder = source.path().and_then(Path::parent).unwrap_or(Path::new(""));
        folder.join(name).components().filter(|part| *part != Component::CurDir).collect()
    }

    /// A path that is the same however the file was named.
    pub fn identity(&self, path: &Path) -> PathBuf {
        match self {
            Files::System(system) => system.canonical(path),
            Files::Only(_) | Files::Open(_) => path.into(),
        }
    }
}

pub fn cannot_load(path: &Path, reason: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot load {}: {reason}", path.display()))
}
