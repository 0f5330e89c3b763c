//! The files that go back to a class: each student's feedback, and a zip of it for the course site.

use std::collections::HashSet;
use std::path::Path;

use crate::check::Graded;
use crate::report::check::text;
use crate::submission::{CourseSite, Student};
use crate::terminal::{steers, without_colours};

pub const FEEDBACK: &str = "feedback";

/// With room for a folder, within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 120;

/// The text of a student's file in the folder [`FEEDBACK`].
pub fn feedback(graded: &Graded) -> String {
    without_colours(&text::feedback(graded))
}

/// A path for each one's feedback. They are legal on Windows, and differ even where letter case is ignored.
pub fn feedback_paths(class: &[Graded]) -> Vec<String> {
    let mut taken = HashSet::new();
    let path = |Graded { name, student, .. }: &Graded| {
        let stem = legal_name(&match student {
            Some(Student { name, id, .. }) if !name.ends_with(id) => format!("{name}_{id}"),
            _ => name.into(),
        });
        let numbered = (2..).map(|number| format!("{stem} ({number})"));
        let free = [stem.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.to_lowercase()));
        format!("{FEEDBACK}/{}.txt", free.unwrap_or_default())
    };
    class.iter().map(path).collect()
}

/// The files of the zip, given each student with the path and the text of their feedback.
///
/// Canvas and Moodle know a student's by its name, and nothing that they cannot place goes with those.
pub fn upload(feedback: Vec<(&Graded, String, String)>) -> Vec<(String, Vec<u8>)> {
    let sites_path = |graded: &Graded| graded.student.as_ref()?.feedback_path.clone();
    let is_for_site = feedback.iter().any(|(graded, ..)| sites_path(graded).is_some());
    let (mut files, mut taken) = (Vec::new(), HashSet::new());
    for (graded, path, mut text) in feedback {
        // Canvas shows it under the name of the student's own file, which opens in DrRacket.
        if graded.student.as_ref().is_some_and(|student| student.site == Some(CourseSite::Canvas)) {
            text = text.lines().map(|line| format!("; {line}\n")).collect();
        }
        let own_name = || Some(Path::new(&path).file_name()?.to_string_lossy().into());
        if let Some(name) = if is_for_site { sites_path(graded) } else { own_name() }
            && taken.insert(name.clone())
        {
            files.push((name, text.into_bytes()));
        }
    }
    files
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
    use crate::check::{Config, Verdict};

    #[test]
    fn feedback_names_are_legal_and_distinct() {
        let verdict = Verdict::new(Path::new(""), None, Vec::new(), &Config::default());
        let paths =
            feedback_paths(&["../a:b", "Aux", "Zoë", "ZOË"].map(|name| Graded::of(name, None, verdict.clone())));
        assert_eq!(paths, ["_.._a_b", "_Aux", "Zoë", "ZOË (2)"].map(|stem| format!("feedback/{stem}.txt")));
    }
}
