//! Gradescope's `submission_metadata.yml`, which says whose each folder is.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser};

use super::Student;

pub(super) const FILE: &str = "submission_metadata.yml";
/// It also holds each run of the autograder, so it is far larger than a program.
pub(super) const BYTE_LIMIT: usize = 32 << 20;

#[derive(Default)]
struct Submitter {
    name: String,
    sid: String,
    email: String,
}

/// A mapping or a list that is being read.
enum Level {
    /// With the key whose value comes next, if that key has been read.
    Mapping(Option<String>),
    List,
}

/// The student or group for each folder's name.
pub(super) fn read(text: &str) -> Result<BTreeMap<String, Student>, String> {
    use Level::{List, Mapping};

    let (mut groups, mut levels) = (BTreeMap::<String, Vec<Submitter>>::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, _) = event.map_err(|error| error.to_string())?;
        if let [Mapping(Some(folder)), Mapping(Some(key)), List, within @ ..] = &levels[..]
            && key == "submitters"
        {
            let group = groups.entry(folder.clone()).or_default();
            match (&event, within, group.last_mut()) {
                (Event::MappingStart(..), [], _) => group.push(Submitter::default()),
                (Event::Scalar(value, ..), [Mapping(Some(field))], Some(submitter)) => submitter.set(field, value),
                _ => {}
            }
        }
        match &event {
            Event::MappingStart(..) => levels.push(Mapping(None)),
            Event::SequenceStart(..) => levels.push(List),
            Event::MappingEnd | Event::SequenceEnd => drop(levels.pop()),
            _ => {}
        }
        if let Some(Mapping(key)) = levels.last_mut() {
            match event {
                Event::Scalar(text, ..) if key.is_none() => *key = Some(text.trim_start_matches(':').into()),
                _ => *key = None,
            }
        }
    }
    groups.retain(|_, group| !group.is_empty());
    if groups.is_empty() {
        return Err("it names no submitters".into());
    }
    Ok(groups.into_iter().map(|(folder, group)| (folder.clone(), student(folder, &group))).collect())
}

impl Submitter {
    fn set(&mut self, field: &str, value: &str) {
        let value = if matches!(value, "~" | "null") { "" } else { value.trim() };
        match field {
            "name" => self.name = value.into(),
            "sid" => self.sid = value.into(),
            "email" => self.email = value.into(),
            _ => {}
        }
    }
}

fn student(folder: String, group: &[Submitter]) -> Student {
    let first_given =
        |texts: [&String; 3]| texts.into_iter().find(|text| !text.is_empty()).cloned().unwrap_or_default();
    let names = Vec::from_iter(group.iter().map(|one| first_given([&one.name, &one.email, &folder])));
    let ids = Vec::from_iter(group.iter().map(|one| first_given([&one.sid, &one.email, &folder])));
    let aliases = group.iter().flat_map(|one| [&one.sid, &one.email]).filter(|alias| !alias.is_empty());
    Student { name: names.join(" & "), id: ids.join(" & "), aliases: aliases.cloned().collect(), ..Student::default() }
}
