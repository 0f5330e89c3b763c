//! Gradescope's `submission_metadata.yml`, which says whose each folder is.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::skipped::FileError;
use super::store::InputFile;
use crate::syntax::decode_text;

pub(super) const FILE: &str = "submission_metadata.yml";
/// It also holds each run of the autograder, so it is far larger than a program.
const BYTE_LIMIT: usize = 32 << 20;

#[derive(Deserialize)]
pub(super) struct Group {
    #[serde(alias = ":submitters", default)]
    pub submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
pub(super) struct Submitter {
    #[serde(alias = ":name")]
    pub name: Option<String>,
    #[serde(alias = ":sid")]
    pub sid: Option<String>,
    #[serde(alias = ":email")]
    pub email: Option<String>,
}

/// Who handed in each folder, by its name.
pub(super) fn read(file: &InputFile) -> Result<BTreeMap<String, Group>, FileError> {
    let bytes = file.read(BYTE_LIMIT)?;
    if bytes.len() > BYTE_LIMIT {
        return Err(FileError::TooLarge(BYTE_LIMIT as u64));
    }
    // The library's own budget is for small files.
    let budget =
        serde_saphyr::budget! { max_events: BYTE_LIMIT, max_nodes: BYTE_LIMIT, enforce_alias_anchor_ratio: false };
    let options = serde_saphyr::options! { budget: budget, with_snippet: false };
    let mut groups: BTreeMap<String, Group> = serde_saphyr::from_str_with_options(&decode_text(&bytes), options)
        .map_err(|error| FileError::Unreadable(error.to_string()))?;
    groups.retain(|_, group| !group.submitters.is_empty());
    if groups.is_empty() { Err(FileError::NoSubmitters) } else { Ok(groups) }
}
