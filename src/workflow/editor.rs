//! Programs that lie in an editor, and on no disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Error, Problem, Rules};
use crate::check::{Proofreading, Severity};
use crate::course::Spelling;
use crate::report::problem::Place;
use crate::submission::Submission;
use crate::syntax::{self, Span};

/// The editor's files by name.
pub type Texts = BTreeMap<PathBuf, String>;

/// One of the editor's files, with all those that it might load.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct EditorProgram {
    pub files: BTreeMap<PathBuf, String>,
    pub main: PathBuf,
}

/// What an editor can show of a program without running it.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Proofs {
    remarks: Vec<(Severity, Problem)>,
    /// Each global's name, and where it is defined.
    definitions: Vec<(String, Place)>,
}

impl EditorProgram {
    pub fn proofread(&self, rules: &Rules) -> Result<Proofs, Error> {
        let config = rules.config()?;
        let found = Proofreading::of(&self.submission(&config.spelling).sources.map_err(Error::Text)?, &config);
        let definition = |name: &Span| Some((name.text().into(), name.location()?.into()));
        Ok(Proofs {
            remarks: found.remarks.into_iter().map(|(severity, remark)| (severity, remark.into())).collect(),
            definitions: found.definitions.iter().filter_map(definition).collect(),
        })
    }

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
