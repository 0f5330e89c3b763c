//! Knowing a submission again on another day, in a later download or by itself.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use crate::submission::{CourseSite, Student, tidy};
use crate::syntax::nearest;
use crate::tournament::Entry;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub student: Option<Student>,
    path: PathBuf,
    /// The end of the path that tells a file from the others that entered by themselves with it.
    tail: PathBuf,
}

/// A way to tell that a submission of today is one of an earlier day.
type Likeness<'a> = dyn Fn(&Identity, &Identity) -> bool + 'a;

impl Identity {
    /// For submissions that were found together, each by its name, its student and its program's path.
    /// A built-in player has its name for a path.
    pub fn of_all<'a>(class: impl Iterator<Item = (&'a str, Option<&'a Student>, &'a Path)>) -> Vec<Identity> {
        let identity = |(name, student, path): (&str, Option<&Student>, &Path)| Identity {
            name: name.into(),
            student: student.cloned(),
            path: tidy(path),
            tail: tidy(path),
        };
        let mut class: Vec<Identity> = class.map(identity).collect();
        let is_file = |one: &&mut Identity| one.student.is_none() && one.path != Path::new(&one.name);
        let files: Vec<&mut Identity> = class.iter_mut().filter(is_file).collect();
        if let [first, _, ..] = &files[..] {
            let is_shared = |folder: &&Path| files.iter().all(|file| file.path.starts_with(folder));
            let shared = first.path.ancestors().skip(1).find(is_shared).map_or(0, |folder| folder.iter().count());
            for file in files {
                file.tail = file.path.iter().skip(shared).collect();
            }
        }
        class
    }

    pub fn of_entries(entries: &[Entry]) -> Vec<Identity> {
        Identity::of_all(entries.iter().map(|entry| match entry.submission() {
            Some(submission) => (&*entry.name, submission.student.as_ref(), &*submission.path),
            None => (&*entry.name, None, entry.name.as_ref()),
        }))
    }

    /// For each of a class, which of the `known` it is. No two are given the same.
    pub fn recognise(class: &[Identity], known: &[&Identity]) -> Vec<Option<usize>> {
        let is_download = class.len() > 1;
        let surest_first: [&Likeness; 4] = [
            &|now, then| now.students(then).is_some_and(|(now, then)| now.is(then)),
            &|now, then| now.students(then).is_none() && now.path == then.path,
            // A student may change their name, but one file's name can look like Canvas's by chance.
            &|now, then| {
                let is_sure = |student: &Student| is_download || student.site != Some(CourseSite::Canvas);
                now.students(then).is_some_and(|(now, then)| is_sure(now) && has_same_sites_id(now, then))
            },
            &|now, then| now.student.is_none() && then.student.is_none() && now.path.ends_with(&then.tail),
        ];
        let (mut found, mut is_taken) = (vec![None; class.len()], vec![false; known.len()]);
        for is_same in surest_first {
            for (now, found) in class.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
                let fitting = (0..known.len()).filter(|&index| !is_taken[index] && is_same(now, known[index]));
                *found = fitting.max_by_key(|&index| (known[index].path == now.path, known[index].tail.iter().count()));
                if let Some(index) = *found {
                    is_taken[index] = true;
                }
            }
        }
        found
    }

    /// What to know someone by from now on. A file that is named alone says less than its class did.
    pub fn updated(&self, now: &Identity, is_alone: bool) -> Identity {
        match (&self.student, &now.student) {
            (Some(_), Some(_)) => now.clone(),
            (None, _) if !is_alone => now.clone(),
            _ => Identity { path: now.path.clone(), ..self.clone() },
        }
    }

    /// Whom the user means by a name, an id or a file. A misspelt name is an error, so that it is not overlooked.
    pub fn find(class: &[&Identity], who: &str) -> Result<usize, Error> {
        let has_id_or_file = |one: &&Identity| {
            one.path == tidy(who.as_ref()) || one.student.as_ref().is_some_and(|student| student.id == who)
        };
        let found = class.iter().position(|one| one.name == who).or_else(|| class.iter().position(has_id_or_file));
        found.ok_or_else(|| {
            let names = || class.iter().map(|one| one.name.as_str());
            let holding =
                Vec::from_iter(names().filter(|name| name.to_lowercase().contains(&who.to_lowercase())).take(5));
            let nearest = match holding.len() {
                0 => nearest(who, names()).map(String::from),
                _ => Some(holding.join("` or `")),
            };
            Error::NoSuchName { name: who.into(), nearest }
        })
    }

    fn students<'a>(&'a self, other: &'a Identity) -> Option<(&'a Student, &'a Student)> {
        self.student.as_ref().zip(other.student.as_ref())
    }
}

/// Gradescope's ids are typed in by people, and two may have one.
fn has_same_sites_id(one: &Student, other: &Student) -> bool {
    one.site.is_some_and(|site| site != CourseSite::Gradescope) && one.site == other.site && one.id == other.id
}
