//! Programs that lie in an editor, and on no disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Error;
use crate::course::Spelling;
use crate::submission::Submission;
use crate::syntax;

/// The editor's files by name.
pub type Texts = BTreeMap<PathBuf, String>;

/// One of the editor's files, with all those that it might load.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct EditorProgram {
    pub files: BTreeMap<PathBuf, String>,
    pub main: PathBuf,
}

impl EditorProgram {
    pub fn submission(&self, spelling: &Spelling) -> Submission {
        let bytes = |path: &Path| self.files.get(path).map(|text| text.clone().into_bytes());
        let folder = self.main.parent().unwrap_or(Path::new(""));
        Submission::of(&self.main, &bytes(&self.main).unwrap_or_default(), spelling, |helper| {
            bytes(&folder.join(helper))
        })
    }
}

/// The text of a program's file, however it was saved.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    Ok(syntax::decode(bytes).map_err(io::Error::other)?)
}
