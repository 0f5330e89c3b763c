use std::collections::BTreeMap;

use serde::Deserialize;

/// The instructor's word on what to take from a student, who is given by name or id.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Choices(pub(super) BTreeMap<String, Choice>);

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    /// The end of the program's path, or the student's own name for it.
    pub file: Option<String>,
    /// That of the player, if the program has several.
    pub prefix: Option<String>,
}
