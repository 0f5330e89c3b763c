//! `ASSIGNMENT_USERNAME_WORD_YYYY-MM-DD-HH-MM-SS_FILE`, where WORD is "attempt" in the site's language. A receipt has
//! `.txt` in place of `_FILE`.

use std::collections::BTreeMap;

use super::{FileOwner, Listing, Reading, is_number};
use crate::submission::store::InputFile;
use crate::submission::{CourseSite, Student};
use crate::syntax::{SOURCE_LIMIT, decode};

struct Name<'a> {
    /// `ASSIGNMENT_USERNAME`. Both may have underscores, so one name cannot show where they meet.
    head: &'a str,
    word: &'a str,
    time: &'a str,
    own_name: &'a str,
}

pub(super) fn read(listing: &Listing) -> Reading {
    let names = listing.parsed(parse);
    let mut receipts: BTreeMap<&str, Option<Student>> = BTreeMap::new();
    for Name { head, word, time, .. } in names.values() {
        let known = receipts.entry(head).or_default();
        if known.is_none() {
            *known = receipt(&listing.file(&format!("{head}_{word}_{time}.txt")));
        }
    }
    // Without receipts, the names must show that one site wrote them all.
    let word = names.values().next().map(|name| name.word);
    let has_one_word = names.values().all(|name| Some(name.word) == word);
    let assignment = assignment(&receipts).filter(|_| has_one_word);
    let owner = |name: &Name| {
        let student = receipts[name.head].clone().or_else(|| {
            let username = name.head.strip_prefix(assignment?)?;
            Some(Student::new(Some(CourseSite::Blackboard), username, username))
        });
        Some(FileOwner { attempt: name.time.into(), ..FileOwner::new(student?, name.own_name) })
    };
    Reading { owners: listing.parsed(|name| owner(names.get(name)?)), ..Reading::default() }
}

fn parse(name: &str) -> Option<Name<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at + 1..].split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
        let own_name = if rest == ".txt" { "" } else { rest.strip_prefix('_')? };
        let (head, word) = name[..at].rsplit_once('_')?;
        (time.split('-').filter(|part| is_number(part)).count() == 6).then_some(Name { head, word, time, own_name })
    })
}

/// Its first line is like `Name: Full Name (USERNAME)`. Chinese and Japanese have wide colons and brackets.
fn receipt(file: &InputFile) -> Option<Student> {
    let text = decode(&file.read(SOURCE_LIMIT).ok()?).ok()?;
    let (_, person) = text.trim_start().lines().next()?.split_once([':', '：'])?;
    let (name, username) = person.trim().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some(Student::new(Some(CourseSite::Blackboard), name.trim(), username.trim()))
}

/// The `ASSIGNMENT_` that a receipt shows, or else that all the names share.
fn assignment<'a>(receipts: &BTreeMap<&'a str, Option<Student>>) -> Option<&'a str> {
    let from_receipt = receipts.iter().find_map(|(head, student)| head.strip_suffix(&student.as_ref()?.id));
    from_receipt.or_else(|| {
        let first = *receipts.keys().next()?;
        let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        starts.find(|start| receipts.keys().all(|head| head.starts_with(start)))
    })
}
