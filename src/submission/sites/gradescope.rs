//! `submission_ID` folders, and an index that says whose each is.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{FileOwner, Listing, Reading, is_number};
use crate::submission::skipped::FileError;
use crate::submission::store::InputFile;
use crate::submission::{CourseSite, Student};
use crate::syntax::decode_text;

const INDEX: &str = "submission_metadata.yml";
/// The index also holds each run of the autograder, so it is far larger than a program.
const BYTE_LIMIT: usize = 32 << 20;

#[derive(Deserialize)]
struct Group {
    #[serde(alias = ":submitters", default)]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(alias = ":name")]
    name: Option<String>,
    #[serde(alias = ":sid")]
    sid: Option<String>,
    #[serde(alias = ":email")]
    email: Option<String>,
}

pub(super) fn read(listing: &Listing) -> Reading {
    let unknown = |name| FileOwner::new(Student::new(Some(CourseSite::Gradescope), name, name), "");
    let mut owners = listing.parsed(|name| is_number(name.strip_prefix("submission_")?).then(|| unknown(name)));
    if owners.is_empty() {
        return Reading::default();
    }
    let (index, mut warning) = (listing.file(INDEX), None);
    match groups(&index) {
        Ok(groups) => {
            for (folder, group) in groups {
                // The whole download also has the students whose folders are missing.
                if owners.contains_key(&folder) || listing.names.contains_key(INDEX) {
                    owners.insert(folder.clone(), FileOwner::new(student(&group.submitters, &folder), ""));
                }
            }
        }
        Err(FileError::NotFound) if listing.folder.to_string_lossy().ends_with("_export") => {}
        Err(FileError::NotFound) => return Reading::default(),
        Err(why) => {
            let path = index.path.display();
            warning = Some(format!("cannot read {path}: {why}; students are named after their folders"));
        }
    }
    Reading { owners, index: Some(INDEX), warning }
}

/// Who handed in each folder, by its name.
fn groups(index: &InputFile) -> Result<BTreeMap<String, Group>, FileError> {
    let bytes = index.read(BYTE_LIMIT)?;
    if bytes.len() > BYTE_LIMIT {
        return Err(FileError::TooLarge(BYTE_LIMIT as u64));
    }
    // An old libyaml closes a quoted text in the first column, where YAML wants it indented.
    let text = decode_text(&bytes).replace("\n'\n", &format!("\n{:40}'\n", ""));
    // The library's own budget is for small files.
    let budget =
        serde_saphyr::budget! { max_events: BYTE_LIMIT, max_nodes: BYTE_LIMIT, enforce_alias_anchor_ratio: false };
    let options = serde_saphyr::options! { budget: budget, with_snippet: false };
    let mut groups: BTreeMap<String, Group> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| FileError::Unreadable(error.to_string()))?;
    groups.retain(|_, group| !group.submitters.is_empty());
    if groups.is_empty() { Err(FileError::NoSubmitters) } else { Ok(groups) }
}

/// A submitter without a name or an id goes by their email address, or else by the folder's name.
fn student(submitters: &[Submitter], folder: &str) -> Student {
    let [mut names, mut ids, mut aliases] = [const { Vec::new() }; 3];
    for submitter in submitters {
        let fields = [&submitter.name, &submitter.sid, &submitter.email];
        let [name, id, email] = fields.map(|field| field.as_deref().map(str::trim).filter(|text| !text.is_empty()));
        names.push(name.or(email).unwrap_or(folder).to_owned());
        ids.push(id.or(email).unwrap_or(folder).to_owned());
        aliases.extend([id, email].into_iter().flatten().map(String::from));
    }
    Student { aliases, ..Student::new(Some(CourseSite::Gradescope), &names.join(" & "), &ids.join(" & ")) }
}
