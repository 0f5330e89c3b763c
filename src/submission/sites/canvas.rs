//! `NAME[_LATE]_USERID_FILEID_FILE`, `anon_TOKEN_FILEID_FILE`, and a quiz's `NAMEUSERID_question_N_FILEID_FILE`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{FileOwner, Listing, Reading, is_number};
use crate::submission::store::is_scheme;
use crate::submission::{CourseSite, Student};

const LATE: &str = "LATE";

pub(super) fn read(listing: &Listing) -> Reading {
    let choices = listing.parsed(parse);
    let has_file = choices.keys().any(|name| listing.names[name]);
    let other_programs = listing.names.keys().filter(|name| is_scheme(name.as_ref()) && !choices.contains_key(*name));
    if !has_file || other_programs.count() > choices.len() {
        return Reading::default();
    }
    let is_sure = |(owner, other): &&(FileOwner, Option<FileOwner>)| other.is_none() && owner.upload > 0;
    let model = choices.values().find(is_sure).map(|(owner, _)| owner.clone());
    let owners = choices.into_iter().map(|(name, pair)| (name, likelier(pair, model.as_ref()))).collect();
    let Some([one, other]) = contradiction(&owners) else { return Reading { owners, ..Reading::default() } };
    let warning = format!("Canvas cannot have named both {one} and {other}, so each file there enters by itself");
    Reading { warning: Some(warning), ..Reading::default() }
}

/// A name with three numbers in a row has a second meaning, since a group's name may end in one.
fn parse(name: &str) -> Option<(FileOwner, Option<FileOwner>)> {
    let parts: Vec<&str> = name.split('_').collect();
    let (at, owner) = (0..parts.len()).find_map(|at| Some((at, with_id_at(&parts, at)?)))?;
    let other = with_id_at(&parts, at + 1).filter(|_| !owner.student.late && is_number(parts[at]));
    Some((owner, other))
}

fn with_id_at(parts: &[&str], at: usize) -> Option<FileOwner> {
    let mut person: Vec<&str> = parts.get(..at)?.iter().copied().filter(|&part| part != LATE).collect();
    let (late, is_anonymous) = (person.len() < at, person == ["anon"]);
    let (id, upload, own_name) = match parts[at..] {
        [joined, "question", question, upload, ref own_name @ ..] if is_number(question) => {
            let name = joined.trim_end_matches(|character: char| character.is_ascii_digit());
            person.push(name);
            (&joined[name.len()..], upload, own_name)
        }
        [id, "text.html" | "link.html"] => (id, "0", &parts[at + 1..]),
        [id, upload, ref own_name @ ..] if !upload.starts_with('0') => (id, upload, own_name),
        _ => return None,
    };
    let (name, own_name) = (person.join("_"), own_name.join("_"));
    // `game_2024_10_05.scm` has a date, and no ids.
    let is_date = id.len() == 4 && id.starts_with("20") && upload.len() <= 2 && own_name.starts_with(char::is_numeric);
    let is_moodles = name.contains("assignsubmission") || own_name.starts_with("assignsubmission");
    let has_id = is_number(id) || is_anonymous && id != LATE;
    let has_names =
        !name.is_empty() && !own_name.is_empty() && !name.contains(|letter: char| letter.is_ascii_uppercase());
    if !has_id || !has_names || is_date || is_moodles {
        return None;
    }
    let upload = upload.parse().ok()?;
    let feedback_path = (upload > 0).then(|| format!("{name}_{id}_{upload}_feedback.txt"));
    let name = if is_anonymous { format!("anon_{id}") } else { name };
    let student = Student { late, feedback_path, ..Student::new(Some(CourseSite::Canvas), &name, id) };
    Some(FileOwner { upload, ..FileOwner::new(student, &own_name) })
}

/// The numbers in one download are about the size of the `model`'s. Without one, a group's number is the short one.
fn likelier((first, second): (FileOwner, Option<FileOwner>), model: Option<&FileOwner>) -> FileOwner {
    let Some(second) = second else { return first };
    let digits = |owner: &FileOwner| [owner.student.id.len(), owner.upload.to_string().len()];
    let [[first_id, first_upload], [second_id, second_upload]] = [&first, &second].map(digits);
    let is_second = match model.map(digits) {
        Some([id, upload]) => {
            second_id.abs_diff(id) + second_upload.abs_diff(upload)
                < first_id.abs_diff(id) + first_upload.abs_diff(upload)
        }
        None => first_id < second_id.min(4) && second_upload >= second_id.min(4),
    };
    if is_second { second } else { first }
}

/// Two names that give one USERID to two people, one FILEID to two files, or one student two files of one name.
fn contradiction(owners: &BTreeMap<String, FileOwner>) -> Option<[&str; 2]> {
    let (mut by_id, mut by_upload, mut by_own_name) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (name, FileOwner { student, own_name, upload, .. }) in owners {
        let with_id = *by_id.entry(&student.id).or_insert(name);
        let with_upload = *by_upload.entry(upload).or_insert(name);
        let with_own_name = *by_own_name.entry((&student.id, own_name)).or_insert(name);
        if owners[with_id].student.name != student.name {
            return Some([with_id, name]);
        } else if *upload > 0 && !is_copy(name, with_upload) && !is_copy(with_upload, name) {
            return Some([with_upload, name]);
        } else if with_own_name != name {
            return Some([with_own_name, name]);
        }
    }
    None
}

/// Whether the instructor made one from the other, as `game copy.scm` from `game.scm`, or `hw` from `hw.zip`.
fn is_copy(name: &str, original: &str) -> bool {
    let stem = Path::new(original).file_stem().unwrap_or_default().to_string_lossy();
    name.strip_prefix(&*stem).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
