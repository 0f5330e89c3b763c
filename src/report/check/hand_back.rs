//! The files that go back to a class: a grade sheet, and each student's feedback.

use std::collections::HashSet;
use std::io;

use super::{Graded, class};
use crate::submission::Student;

pub const GRADES: &str = "grades.csv";
pub const FEEDBACK: &str = "feedback";

/// With room for a folder, within the 255 bytes that file systems allow.
const NAME_BYTES: usize = 120;

/// Each file's path, with `/` in it, and its bytes.
pub fn files(class: &[Graded]) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = vec![(GRADES.into(), super::sheet::annotated(class)?)];
    let paths = feedback_paths(class.iter().map(|graded| (&*graded.name, graded.student.as_ref())));
    for (path, graded) in paths.into_iter().zip(class) {
        files.push((path, feedback(graded)?.into()));
    }
    Ok(files)
}

/// Plain text that names no other student.
pub fn feedback(graded: &Graded) -> io::Result<String> {
    let mut coloured = Vec::new();
    class::write_one(&mut coloured, graded)?;
    let text = String::from_utf8_lossy(&coloured);
    let mut parts = text.split('\x1b');
    Ok(parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).collect())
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
    let is_illegal = |character: char| crate::terminal::steers(character) || r#"<>:"/\|?*"#.contains(character);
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
