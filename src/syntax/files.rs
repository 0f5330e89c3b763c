use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::{Diagnostic, Result, Source, Span};

const NO_SUCH_FILE: &str = "there is no such file";
const NOT_GIVEN: &str = "an entrant may load only files of its own folder that it names in a plain string";

/// The files that a program may `load` and `require`.
#[derive(Clone, Debug)]
pub enum Files {
    #[cfg(feature = "cli")]
    Disk,
    /// These texts, and the disk for any other path.
    #[cfg(feature = "cli")]
    OverDisk(BTreeMap<PathBuf, String>),
    /// The texts that were chosen from an entrant's folder.
    Only(BTreeMap<PathBuf, String>),
    /// All the texts that there are, as in an editor.
    Open(BTreeMap<PathBuf, String>),
}

impl Files {
    pub fn read(&self, path: &Path) -> Result<Rc<Source>> {
        let text: std::result::Result<String, String> = match self {
            #[cfg(feature = "cli")]
            Files::Disk => super::samples::text(path).map_or_else(|| read_from_disk(path), |text| Ok(text.into())),
            #[cfg(feature = "cli")]
            Files::OverDisk(texts) => match texts.get(path) {
                Some(text) => Ok(text.clone()),
                None => return Files::Disk.read(path),
            },
            Files::Only(texts) => texts.get(path).cloned().ok_or_else(|| NOT_GIVEN.into()),
            Files::Open(texts) => texts.get(path).cloned().ok_or_else(|| NO_SUCH_FILE.into()),
        };
        let refuse = |reason| Diagnostic::new(format!("cannot load {}: {reason}", path.display()));
        Ok(Source::file(path, text.map_err(refuse)?))
    }

    /// Reads the file that the text at `asker` names: one beside the asker's file, or else in the working folder.
    pub fn read_for(&self, asker: &Span, name: &str) -> Result<Rc<Source>> {
        let beside = Files::beside(asker.source(), name);
        let path = match self {
            #[cfg(feature = "cli")]
            Files::Disk if !beside.exists() && Path::new(name).exists() => Path::new(name),
            _ => &beside,
        };
        self.read(path).map_err(|error| asker.says(error.message))
    }

    /// The path that `name` means in the folder of `source`.
    pub fn beside(source: &Source, name: &str) -> PathBuf {
        let folder = source.path().and_then(Path::parent).unwrap_or(Path::new(""));
        folder.join(name).components().filter(|part| *part != Component::CurDir).collect()
    }

    /// A path that is the same however the file was named.
    pub fn identity(&self, path: &Path) -> PathBuf {
        match self {
            #[cfg(feature = "cli")]
            Files::Disk if let Ok(canonical) = path.canonicalize() => canonical,
            _ => path.into(),
        }
    }
}

#[cfg(feature = "cli")]
fn read_from_disk(path: &Path) -> std::result::Result<String, String> {
    use std::io::{ErrorKind, Read};

    let mut bytes = Vec::new();
    // Stopping just past the limit has an endless file refused like a large one.
    let most = super::SOURCE_LIMIT as u64 + 1;
    match std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
        Ok(_) => super::decode::decode(&bytes).map_err(|error| error.to_string()),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(NO_SUCH_FILE.into()),
        Err(error) if error.kind() == ErrorKind::IsADirectory => Err("it is a folder".into()),
        Err(error) => Err(error.to_string()),
    }
}
