//! The files that go back to a class: a grade sheet, and each student's feedback.

use std::collections::{HashMap, HashSet};
use std::io;

use serde::Serialize;

use crate::check::{Graded, listed, same_programs};
use crate::report::check::{sheet, text};
use crate::submission::{Student, archive};
use crate::terminal::{printable, steers, without_colours};

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback";

/// With room for a folder, within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 120;
/// Without it, Excel reads a file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A graded class's files, for saving at once.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct GradeFiles {
    sheet: String,
    /// A zip of the sheet and the feedback.
    archive: Vec<u8>,
    copies: Vec<String>,
}

impl GradeFiles {
    pub fn of(class: &[Graded]) -> io::Result<GradeFiles> {
        let sheet = grade_sheet(class);
        let mut files = vec![(GRADES.into(), sheet.clone().into_bytes())];
        let paths = feedback_paths(class.iter().map(|graded| (&*graded.name, graded.student.as_ref())));
        for (path, graded) in paths.into_iter().zip(class) {
            files.push((path, feedback(graded).into_bytes()));
        }
        Ok(GradeFiles { sheet, archive: archive::zip(&files)?, copies: copies(class) })
    }
}

/// The text of [`GRADES`], with a note on each program that is missing or the same as another.
pub fn grade_sheet(class: &[Graded]) -> String {
    let mut copy_notes = HashMap::new();
    for group in same_programs(class) {
        let more = if group.len() > 2 { format!(" and {} more", group.len() - 2) } else { String::new() };
        for (index, graded) in group.iter().enumerate() {
            let other = group[if index == 0 { 1 } else { 0 }].label();
            copy_notes.insert(&graded.name, format!("the same program as {other}{more}, but for names and layout"));
        }
    }
    let note = |graded: &Graded| graded.obstacle().or(copy_notes.get(&graded.name).cloned()).unwrap_or_default();
    let notes: Vec<_> = class.iter().map(note).collect();
    format!("{BYTE_ORDER_MARK}{}", sheet::grades(class, Some(&notes)))
}

/// A line for each group of programs that are the same.
pub fn copies(class: &[Graded]) -> Vec<String> {
    let line = |group: Vec<&Graded>| {
        let names: Vec<_> = group.iter().map(|graded| printable(graded.label())).collect();
        format!("The same program but for names and layout: {}", listed(&names))
    };
    same_programs(class).into_iter().map(line).collect()
}

/// The text of a student's file in the folder [`FEEDBACK`].
pub fn feedback(graded: &Graded) -> String {
    without_colours(&text::feedback(graded))
}

/// A path for each one's feedback. They are legal on Windows, and differ even where letter case is ignored.
pub fn feedback_paths<'a>(class: impl Iterator<Item = (&'a str, Option<&'a Student>)>) -> Vec<String> {
    let mut taken = HashSet::new();
    let path = |(name, student): (&str, Option<&Student>)| {
        let stem = legal_name(&match student {
            Some(Student { name, id, .. }) if !name.ends_with(id) => format!("{name}_{id}"),
            _ => name.into(),
        });
        let numbered = (2..).map(|number| format!("{stem} ({number})"));
        let free = [stem.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.to_lowercase()));
        format!("{FEEDBACK}/{}.txt", free.unwrap_or_default())
    };
    class.map(path).collect()
}

fn legal_name(name: &str) -> String {
    let is_illegal = |character: char| steers(character) || r#"<>:"/\|?*"#.contains(character);
    let name = name[..name.floor_char_boundary(NAME_BYTES)].replace(is_illegal, "_");
    let first = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_device = matches!(first.trim_end_matches(char::is_numeric), "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT");
    if is_device || first.is_empty() { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feedback_names_are_legal_and_distinct() {
        let paths = feedback_paths(["../a:b", "Aux", "Zoë", "ZOË"].into_iter().map(|name| (name, None)));
        assert_eq!(paths, ["_.._a_b", "_Aux", "Zoë", "ZOË (2)"].map(|stem| format!("feedback/{stem}.txt")));
    }
}
