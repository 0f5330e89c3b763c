//! A folder for each attempt: `STUDENT-ASSIGNMENT - First Last - DATE`.

use super::{FileOwner, Listing, Reading, is_number};
use crate::submission::{CourseSite, Student, folded};

/// How each month's name starts in English, French, Spanish, Portuguese, Dutch and German.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fev",
    "mar mrt maa",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aou ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec dic dez",
];

pub(super) fn read(listing: &Listing) -> Reading {
    let mut owners = listing.parsed(parse);
    let mut warning = None;
    if let Some((name, _)) = owners.iter().find(|(_, owner)| owner.attempt.is_empty()) {
        warning = Some(format!("cannot read the date of {name}, so a student's attempts are taken together"));
        for owner in owners.values_mut() {
            owner.attempt.clear();
        }
    }
    Reading { index: (!owners.is_empty()).then_some("index.html"), owners, warning }
}

fn parse(name: &str) -> Option<FileOwner> {
    let (numbers, rest) = name.split_once(" - ")?;
    let (id, _) = numbers.split_once('-').filter(|(id, assignment)| is_number(id) && is_number(assignment))?;
    let (person, date) = rest.rsplit_once(" - ").filter(|(_, date)| date.contains("20"))?;
    let student = Student::new(Some(CourseSite::Brightspace), person, id);
    Some(FileOwner { attempt: sortable(date).unwrap_or_default(), ..FileOwner::new(student, "") })
}

/// `202409242126` for `Sep 24, 2024 926 PM`, `24 septembre 2024 21 h 26` or `2024-09-24 2126`.
fn sortable(date: &str) -> Option<String> {
    let words: Vec<String> = date.split([' ', '-', ',', '_', '\u{a0}', '\u{202f}']).map(folded).collect();
    let numbers: Vec<&str> =
        date.split(|character: char| !character.is_ascii_digit()).filter(|n| is_number(n)).collect();
    let is_named = |starts: &&str| starts.split(' ').any(|start| words.iter().any(|word| word.starts_with(start)));
    let (year, month, day, time) = match (MONTHS.iter().position(is_named), &numbers[..]) {
        (Some(month), [day, year, time @ ..]) if year.len() == 4 => (year, month + 1, day, time),
        (None, [year, month, day, time @ ..]) if year.len() == 4 => (year, month.parse().ok()?, day, time),
        _ => return None,
    };
    let clock: u32 = time.concat().parse().ok()?;
    let half = folded(date.rsplit(|character: char| character.is_ascii_digit()).next()?);
    let clock = match half.as_str() {
        "am" => clock % 1200,
        "pm" => clock % 1200 + 1200,
        _ => clock,
    };
    Some(format!("{year}{month:02}{day:0>2}{clock:04}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_are_read_in_each_locale() {
        for (date, expected) in [
            ("Sep 24, 2024 926 PM", Some("202409242126")),
            ("13 September 2025 310 PM", Some("202509131510")),
            ("Jan 2, 2025 1205 AM", Some("202501020005")),
            ("Jan 2, 2025 1205\u{202f}PM", Some("202501021205")),
            ("3 août 2024 21 h 06", Some("202408032106")),
            ("9 de dic. de 2024 926 p. m.", Some("202412092126")),
            ("2024-09-24 0926", Some("202409240926")),
            ("03-04-2024 0926", None),
        ] {
            assert_eq!(super::sortable(date).as_deref(), expected, "{date}");
        }
    }
}
