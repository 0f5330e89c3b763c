//! The instructor's word on which file or player to take from a student.

use std::collections::BTreeMap;

use serde::Deserialize;

/// By each student's name or id.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Choices(pub(super) BTreeMap<String, Choice>);

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `file` or `prefix`")]
pub(super) struct Choice {
    /// The end of the program's path, or the student's own name for it.
    pub file: Option<String>,
    /// That of the player, if the program has several.
    pub prefix: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("it is one file, and no student")]
    NotAStudent,
    #[error("there is no file {0}")]
    NoSuchFile(String),
    #[error("{path} has no player with the prefix {prefix}")]
    NoSuchPlayer { path: String, prefix: String },
}
