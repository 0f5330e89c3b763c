//! How each course site says, in a file's path, whose file it is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::roster::{self, Submitter};
use super::store::{FileType, InputFile};
use crate::syntax::{SOURCE_LIMIT, decode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CourseSite {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
}

impl fmt::Display for CourseSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Who handed something in, as far as the course site says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    pub late: bool,
    /// The site that gave the id. It is `None` if the student is known by a folder's name.
    pub site: Option<CourseSite>,
    /// What else a gradebook may know them by: an email address, or the id of each member of a group.
    pub aliases: Vec<String>,
}

/// Whose a file is, and what they called it.
#[derive(Clone, Default)]
pub(super) struct FileOwner {
    pub student: Student,
    /// Its path among the student's files. It is empty for the student's folder itself, and for a receipt.
    pub own_name: PathBuf,
    /// The student's folder, or else the one that all the class's files share.
    pub folder: PathBuf,
    /// Blackboard's time of the attempt. Only the latest attempt counts.
    pub attempt: String,
    /// Canvas's number for the file, which is higher for a later upload.
    pub upload: u64,
}

/// What some files of a download say about the others.
#[derive(Default)]
pub(super) struct Download {
    canvas_folders: HashSet<PathBuf>,
    /// By `ASSIGNMENT_USERNAME`.
    blackboard_students: HashMap<String, Student>,
    /// By the folder of their submission.
    pub gradescope_students: BTreeMap<PathBuf, Student>,
    gradescope_folders: HashSet<PathBuf>,
    pub warnings: Vec<String>,
}

impl Download {
    pub fn survey<'a>(files: impl Iterator<Item = &'a InputFile>) -> Download {
        let mut download = Download::default();
        let mut receipts = HashMap::new();
        for file in files.filter(|file| file.file_type == FileType::File) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            if let Some((head, _, own_name)) = blackboard(&name) {
                let known: &mut Option<Student> = receipts.entry(head.to_owned()).or_default();
                if own_name.is_empty() && known.is_none() {
                    *known = receipt(file);
                }
            } else if name == roster::FILE && !is_in_a_students_folder(&file.path) {
                download.read_roster(file);
            } else if canvas(&name).is_some() {
                download.canvas_folders.insert(file.folder().into());
            }
        }
        let assignment = assignment(&receipts);
        for (head, student) in receipts {
            let username = assignment.as_ref().and_then(|assignment| head.strip_prefix(assignment));
            let username = username.or(head.rsplit('_').next()).unwrap_or(&head);
            let student = student.unwrap_or_else(|| Student::new(username, username));
            download.blackboard_students.insert(head, student);
        }
        download
    }

    fn read_roster(&mut self, file: &InputFile) {
        self.gradescope_folders.insert(file.folder().into());
        match roster::read(file) {
            Ok(groups) => {
                for (folder, group) in groups {
                    let student = Student::of_group(&group.submitters, &folder);
                    self.gradescope_students.insert(file.folder().join(folder), student);
                }
            }
            Err(why) => {
                let path = file.path.display();
                self.warnings.push(format!("cannot read {path}: {why}; students are named after their folders"));
            }
        }
    }

    /// Goes by the first part of the path that a site has written. Canvas is tried last, and only if `or_canvas`, as
    /// its names are the easiest to write by chance.
    pub fn owner(&self, file: &InputFile, or_canvas: bool) -> Option<FileOwner> {
        let on_other_site = |part: &Path, name: &str| {
            moodle(name).or_else(|| self.blackboard(name)).or_else(|| self.gradescope(part, name))
        };
        let on_canvas = |part: &Path, name: &str| {
            if or_canvas && self.canvas_folders.contains(part.parent()?) { canvas(name) } else { None }
        };
        outermost_owner(&file.path, on_other_site).or_else(|| outermost_owner(&file.path, on_canvas))
    }

    fn blackboard(&self, name: &str) -> Option<FileOwner> {
        let (head, attempt, own_name) = blackboard(name)?;
        let student = self.blackboard_students.get(head)?.clone();
        Some(FileOwner { attempt: attempt.into(), ..FileOwner::new(CourseSite::Blackboard, student, own_name) })
    }

    /// `submission_ID`
    fn gradescope(&self, folder: &Path, name: &str) -> Option<FileOwner> {
        let export = folder.parent()?;
        let is_export = self.gradescope_folders.contains(export) || export.to_string_lossy().ends_with("_export");
        name.strip_prefix("submission_").filter(|id| is_number(id) && is_export)?;
        let student = self.gradescope_students.get(folder).cloned().unwrap_or_else(|| Student::new(name, name));
        Some(FileOwner::new(CourseSite::Gradescope, student, ""))
    }
}

/// `read` is given each part of the path, from the left, both with what precedes it and alone.
fn outermost_owner(path: &Path, read: impl Fn(&Path, &str) -> Option<FileOwner>) -> Option<FileOwner> {
    let parts: Vec<&Path> = path.ancestors().collect();
    parts.into_iter().rev().find_map(|part| {
        let owner = read(part, &part.file_name()?.to_string_lossy())?;
        let own_name = owner.own_name.iter().chain(path.strip_prefix(part).ok()?).collect();
        let folder = if owner.own_name.as_os_str().is_empty() { part } else { part.parent()? };
        Some(FileOwner { own_name, folder: folder.into(), ..owner })
    })
}

impl FileOwner {
    pub fn new(site: CourseSite, student: Student, own_name: &str) -> FileOwner {
        FileOwner {
            student: Student { site: Some(site), ..student },
            own_name: own_name.into(),
            ..FileOwner::default()
        }
    }
}

impl Student {
    pub(super) fn new(name: &str, id: &str) -> Student {
        Student { name: name.into(), id: id.into(), ..Student::default() }
    }

    /// A submitter without a name or an id goes by their email address, or else by the folder's name.
    fn of_group(submitters: &[Submitter], folder: &str) -> Student {
        let [mut names, mut ids, mut aliases] = [const { Vec::new() }; 3];
        for submitter in submitters {
            let fields = [&submitter.name, &submitter.sid, &submitter.email];
            let [name, id, email] = fields.map(|field| field.as_deref().map(str::trim).filter(|text| !text.is_empty()));
            names.push(name.or(email).unwrap_or(folder).to_owned());
            ids.push(id.or(email).unwrap_or(folder).to_owned());
            aliases.extend([id, email].into_iter().flatten().map(String::from));
        }
        Student { aliases, ..Student::new(&names.join(" & "), &ids.join(" & ")) }
    }
}

fn is_in_a_students_folder(path: &Path) -> bool {
    let is_students = |name: &str| moodle(name).is_some() || name.strip_prefix("submission_").is_some_and(is_number);
    path.iter().any(|name| is_students(&name.to_string_lossy()))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `lastfirst_USERID_FILEID_FILE` or `anon_TOKEN_FILEID_FILE`, with `LATE_` before the id if it was late.
fn canvas(name: &str) -> Option<FileOwner> {
    let parts: Vec<&str> = name.split('_').collect();
    (1..parts.len()).find_map(|at| {
        let id = parts[at];
        let person: Vec<&str> = parts[..at].iter().copied().filter(|&part| part != "LATE").collect();
        let is_anonymous = person == ["anon"] && id != "LATE";
        let (upload, own_name) = match &parts[at + 1..] {
            _ if person.is_empty() || !(is_number(id) || is_anonymous) => return None,
            [entry @ ("text.html" | "link.html")] => (0, entry.to_string()),
            // `game_2024_10_05.scm` has a date, and no ids.
            [month, day, ..]
                if id.len() == 4 && id.starts_with("20") && month.len() <= 2 && day.starts_with(char::is_numeric) =>
            {
                return None;
            }
            [upload, own_name @ ..] if is_number(upload) && !own_name.is_empty() => {
                (upload.parse().ok()?, own_name.join("_"))
            }
            _ => return None,
        };
        let name = if is_anonymous { format!("anon_{id}") } else { person.join("_") };
        let student = Student { late: person.len() < at, ..Student::new(&name, id) };
        Some(FileOwner { upload, ..FileOwner::new(CourseSite::Canvas, student, &own_name) })
    })
}

/// `Full Name_ID_assignsubmission_file_`, as a folder or before the file's own name.
fn moodle(name: &str) -> Option<FileOwner> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (person, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let person = if person == "Participant" { &format!("Participant {id}") } else { person };
    Some(FileOwner::new(
        CourseSite::Moodle,
        Student::new(person, id),
        tail.split_once('_').map_or("", |(_, own_name)| own_name),
    ))
}

/// The three parts of `ASSIGNMENT_USERNAME_attempt_YYYY-MM-DD-HH-MM-SS_FILE`. A receipt has `.txt` in place of `_FILE`.
fn blackboard(name: &str) -> Option<(&str, &str, &str)> {
    name.match_indices("_attempt_").find_map(|(at, word)| {
        let (time, rest) = name[at + word.len()..].split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
        let own_name = if rest == ".txt" { "" } else { rest.strip_prefix('_')? };
        (time.split('-').filter(|part| is_number(part)).count() == 6).then_some((&name[..at], time, own_name))
    })
}

/// Its first line is `Name: Full Name (USERNAME)`.
fn receipt(file: &InputFile) -> Option<Student> {
    let text = decode(&file.read(SOURCE_LIMIT).ok()?).ok()?;
    let (_, person) = text.trim_start().lines().next()?.split_once(':')?;
    let (name, username) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some(Student::new(name.trim(), username.trim()))
}

/// The `ASSIGNMENT_` of Blackboard's names. Both it and a username may have underscores, so one name cannot show it.
fn assignment(heads: &HashMap<String, Option<Student>>) -> Option<String> {
    let from_receipt = heads.iter().filter_map(|(head, student)| head.strip_suffix(&student.as_ref()?.id)).min();
    let shared = || {
        let first = heads.keys().min()?;
        let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        starts.find(|start| heads.keys().all(|head| head.starts_with(start)))
    };
    from_receipt.or_else(shared).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(owner: Option<FileOwner>) -> Option<String> {
        owner.map(|FileOwner { student, own_name, .. }| {
            format!("{}|{}|{}|{}", student.name, student.id, student.late, own_name.display())
        })
    }

    #[test]
    fn canvas_names_are_taken_apart() {
        for (name, expected) in [
            ("doejane_12_345_my_game_1_2_3.scm", Some("doejane|12|false|my_game_1_2_3.scm")),
            ("de_la cruzjosé_LATE_12_345_a", Some("de_la cruzjosé|12|true|a")),
            ("anon_x7Kq_345_a.scm", Some("anon_x7Kq|x7Kq|false|a.scm")),
            ("anon_LATE_x7Kq_345_a.scm", Some("anon_x7Kq|x7Kq|true|a.scm")),
            ("doejane_12_link.html", Some("doejane|12|false|link.html")),
            ("doejane_12_345_text.html", Some("doejane|12|false|text.html")),
            ("game_2024_10_05.scm", None),
            ("hw_3_2.scm", None),
        ] {
            assert_eq!(parts(canvas(name)).as_deref(), expected, "{name}");
        }
    }

    #[test]
    fn moodle_names_are_taken_apart() {
        for (name, expected) in [
            ("Zoë O_Neil_77_assignsubmission_file_", "Zoë O_Neil|77|false|"),
            ("Jo_77_assignsubmission_file", "Jo|77|false|"),
            ("Participant_77_assignsubmission_file_a_b.scm", "Participant 77|77|false|a_b.scm"),
        ] {
            assert_eq!(parts(moodle(name)).as_deref(), Some(expected));
        }
    }
}
