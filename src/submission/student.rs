use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CourseSite {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl fmt::Display for CourseSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Who handed something in, as far as the course site says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    pub late: bool,
    /// The site that gave the id. It is `None` if the student is known by a folder's name.
    pub site: Option<CourseSite>,
    /// What else a gradebook may know them by: an email address, or the id of each member of a group.
    pub aliases: Vec<String>,
    /// Where the site looks for their feedback, in a zip for the whole class.
    pub feedback_path: Option<String>,
    /// Later work has a greater text. It is empty where the site's names do not tell.
    #[serde(default)]
    pub handed_in: String,
}

impl Student {
    pub fn new(site: Option<CourseSite>, name: &str, id: &str) -> Student {
        Student { name: name.into(), id: id.into(), site, ..Student::default() }
    }

    /// Whether both are from the same site, with the same id and name.
    pub fn is(&self, other: &Student) -> bool {
        self.site == other.site && self.id == other.id && folded(&self.name) == folded(&other.name)
    }

    /// Whether this work is known to have come after the other.
    pub fn came_after(&self, other: &Student) -> bool {
        !other.handed_in.is_empty() && self.handed_in > other.handed_in
    }
}

/// A name's letters and digits in lower case, without accents. Sites, systems and spreadsheets change all else.
pub fn folded(name: &str) -> String {
    name.nfd().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
