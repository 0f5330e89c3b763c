use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::decode::{SOURCE_LIMIT, decode};
use super::{Diagnostic, Result, Source, Span};

/// The files that a program may `load` and `require`.
#[derive(Clone, Debug, Default)]
pub enum Files {
    #[default]
    Disk,
    /// These texts and no others.
    Only(BTreeMap<PathBuf, String>),
}

impl Files {
    pub fn read(&self, path: &Path) -> Result<Rc<Source>> {
        let text = match self {
            Files::Disk => read_bounded(path).map_err(explain).and_then(|it| decode(&it).map_err(|e| e.to_string())),
            Files::Only(texts) => texts.get(path).cloned().ok_or_else(|| NOT_GIVEN.into()),
        };
        let refuse = |reason| Diagnostic::new(format!("cannot load {}: {reason}", path.display()));
        Ok(Source::file(path, text.map_err(refuse)?))
    }

    /// Reads the file that the text at `asker` names: one beside the asker's file, or else in the working folder.
    pub fn read_for(&self, asker: &Span, name: &str) -> Result<Rc<Source>> {
        let beside = Files::beside(asker.source(), name);
        let elsewhere = matches!(self, Files::Disk) && !beside.exists() && Path::new(name).exists();
        self.read(if elsewhere { Path::new(name) } else { &beside }).map_err(|error| asker.says(error.message))
    }

    /// The path that `name` means in the folder of `source`.
    pub fn beside(source: &Source, name: &str) -> PathBuf {
        let folder = source.path().and_then(Path::parent).unwrap_or(Path::new(""));
        folder.join(name).components().filter(|part| *part != Component::CurDir).collect()
    }

    /// A path that is the same however the file was named.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let on_disk = matches!(self, Files::Disk).then(|| path.canonicalize().ok());
        on_disk.flatten().unwrap_or_else(|| path.into())
    }
}

const NOT_GIVEN: &str = "an entrant may load only files of its own folder that it names in a plain string";

/// Stops just past the limit, so that an endless file is refused like a large one.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(SOURCE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn explain(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    }
}
