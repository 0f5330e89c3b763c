//! `Full Name_ID_assignsubmission_file`, as a folder or before the file's own name. A team has its group's name and id.

use super::{FileOwner, Listing, Reading, is_number};
use crate::submission::{CourseSite, Student};

pub(super) fn read(listing: &Listing) -> Reading {
    Reading { owners: listing.parsed(parse), ..Reading::default() }
}

fn parse(name: &str) -> Option<FileOwner> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (person, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let person = if person == "Participant" { &format!("Participant {id}") } else { person };
    let feedback_path = Some(format!("{head}_assignsubmission_file/feedback.txt"));
    let (_, own_name) = tail.split_once('_').unwrap_or_default();
    Some(FileOwner::new(Student { feedback_path, ..Student::new(Some(CourseSite::Moodle), person, id) }, own_name))
}
