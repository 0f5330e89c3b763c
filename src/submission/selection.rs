//! Which of the files that one student handed in is their program, and what each other file is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::archive::{self, ZipBudget};
use super::choices::{Choice, ChoiceError};
use super::loose::read_beside;
use super::rank::{FileKind, FileRank};
use super::roles::{FileRole, roles};
use super::scheme_file::SchemeFile;
use super::sites::FileOwner;
use super::skipped::{FileError, SkipReason, Skipped};
use super::sources::ProgramFiles;
use super::store::{FileType, InputFile, has_extension, is_backup, is_litter, is_scheme, with_slashes};
use crate::course::Spelling;
use crate::syntax::Diagnostic;

/// For all of a student's own zips together.
const ZIP_BUDGET: ZipBudget = ZipBudget { files: 2_000, bytes: 128 << 20 };
/// How many of a student's zips may lie one within another.
const ZIP_DEPTH: usize = 2;
/// How many files with Scheme in them are looked at.
const PROGRAM_LIMIT: usize = 100;

pub(super) struct Selection {
    pub path: PathBuf,
    /// The student's own name for the file.
    pub name: PathBuf,
    pub program: Result<ProgramFiles, Diagnostic>,
    /// Says which was taken, if several files could be the program.
    pub note: Option<Diagnostic>,
    pub skipped: Vec<Skipped>,
}

/// A student's files, with their zips opened.
pub(super) struct Selector<'a> {
    candidates: Vec<Candidate>,
    /// The names by which the files load each other.
    loaded_names: HashSet<String>,
    skipped: Vec<Skipped>,
    /// The canonical paths of the class's work.
    forbidden: &'a HashSet<PathBuf>,
    spelling: &'a Spelling,
    budget: ZipBudget,
}

struct Candidate {
    file: InputFile,
    /// Its path among the student's files.
    name: PathBuf,
    upload: u64,
    /// An error says why it cannot be the program. `None` is a file that is named as Scheme but is unreadable.
    scheme: Result<Option<Rc<SchemeFile>>, FileError>,
}

impl Candidate {
    fn read(&self, spelling: &Spelling) -> Result<Rc<SchemeFile>, FileError> {
        if let Ok(Some(scheme)) = &self.scheme { Ok(scheme.clone()) } else { self.file.scheme(spelling) }
    }
}

impl<'a> Selector<'a> {
    pub fn open(
        files: &[(InputFile, FileOwner)],
        forbidden: &'a HashSet<PathBuf>,
        spelling: &'a Spelling,
    ) -> Selector<'a> {
        let mut selector = Selector {
            candidates: Vec::new(),
            loaded_names: HashSet::new(),
            skipped: Vec::new(),
            forbidden,
            spelling,
            budget: ZIP_BUDGET,
        };
        let latest = files.iter().map(|(_, owner)| &owner.attempt).max();
        for (file, owner) in files {
            let why = if is_litter(&owner.own_name) {
                SkipReason::HiddenOrBackup
            } else if file.file_type == FileType::Folder {
                continue;
            } else if owner.own_name.as_os_str().is_empty() && !owner.attempt.is_empty() {
                SkipReason::Receipt
            } else if Some(&owner.attempt) != latest {
                SkipReason::EarlierAttempt
            } else if file.links_out_of(&owner.folder) {
                SkipReason::Unusable(FileError::LinkLeaves("student"))
            } else {
                selector.add(file, owner.own_name.clone(), owner.upload, 0);
                continue;
            };
            selector.skipped.push(Skipped::new(&file.path, why));
        }
        // The likeliest files come first, in case there are too many.
        selector.candidates.sort_by_key(|one| (one.scheme.is_err(), !is_scheme(&one.name), one.name.iter().count()));
        for candidate in selector.candidates.iter_mut().skip(PROGRAM_LIMIT).filter(|one| one.scheme.is_ok()) {
            candidate.scheme = Err(FileError::TooManyPrograms(PROGRAM_LIMIT));
        }
        selector
    }

    /// Adds a file, or those in it if it is a zip. It lies within `depth` zips.
    fn add(&mut self, file: &InputFile, name: PathBuf, upload: u64, depth: usize) {
        if is_litter(&name) {
            return self.skipped.push(Skipped::new(&file.path, SkipReason::HiddenOrBackup));
        }
        let scheme = match archive::list(file, &mut self.budget) {
            Ok(None) => self.examine(file),
            Err(why) => Err(why),
            Ok(Some(_)) if depth == ZIP_DEPTH => Err(FileError::ZipTooDeep(ZIP_DEPTH)),
            Ok(Some(entries)) if entries.iter().all(|entry| entry.file_type == FileType::Folder) => {
                Err(FileError::ZipEmpty)
            }
            Ok(Some(entries)) => {
                for entry in entries.iter().filter(|entry| entry.file_type == FileType::File) {
                    let inner = name.join(entry.path.strip_prefix(&file.path).unwrap_or(&entry.path));
                    self.add(entry, inner, upload, depth + 1);
                }
                return;
            }
        };
        self.candidates.push(Candidate { file: file.clone(), name, upload, scheme });
    }

    fn examine(&mut self, file: &InputFile) -> Result<Option<Rc<SchemeFile>>, FileError> {
        if has_extension(&file.path, &["html", "htm"]) {
            return Err(FileError::WebPage);
        }
        let scheme = match file.scheme(self.spelling) {
            Err(_) if is_scheme(&file.path) && file.file_type == FileType::File => return Ok(None),
            result => result?,
        };
        if !is_scheme(&file.path) && scheme.loads.is_empty() && scheme.definitions.is_empty() {
            return Err(FileError::NotScheme);
        }
        self.loaded_names.extend(scheme.loads.iter().map(|(name, _)| plain_name(Path::new(name))));
        Ok(Some(scheme))
    }

    /// `folder` stands for the program's path if the student has no file.
    pub fn select(mut self, choice: &Choice, folder: &Path) -> Result<Selection, ChoiceError> {
        let count = self.candidates.iter().take_while(|candidate| candidate.scheme.is_ok()).count();
        let roles = roles(count, |index| self.gather(index).ok());
        let mut ranks = Vec::new();
        for (index, (candidate, &role)) in self.candidates.iter().zip(&roles).enumerate() {
            let files = self.gather(index).map(|(program, _)| program.files).unwrap_or_default();
            ranks.push(FileRank::of(&candidate.name, candidate.upload, &files, role, choice.prefix.as_deref()));
        }
        let best = |indices: Vec<usize>| indices.into_iter().rev().max_by_key(|&index| ranks.get(index));
        let taken = match &choice.file {
            Some(wanted) => best(self.named(wanted)).ok_or_else(|| ChoiceError::NoSuchFile(wanted.clone()))?,
            None if let Some(best) = best((0..count).collect()) => best,
            None => return Ok(self.nothing_usable(folder)),
        };

        let gathered = self.gather(taken);
        let Candidate { file, name, .. } = &self.candidates[taken];
        let path_of = |index: usize| self.candidates[index].file.path.clone();
        let mut rivals = Vec::new();
        for (index, other) in self.candidates.iter().enumerate().filter(|&(index, _)| index != taken) {
            let why = match (&other.scheme, roles.get(index)) {
                _ if gathered.as_ref().is_ok_and(|(_, loaded)| loaded.contains(&index)) => {
                    SkipReason::HelperOf(path_of(taken))
                }
                _ if other.name.iter().any(is_backup) => SkipReason::HiddenOrBackup,
                (Err(why), _) => SkipReason::Unusable(why.clone()),
                (_, Some(&FileRole::HelperOf(program))) => SkipReason::HelperOf(path_of(program)),
                (_, Some(&FileRole::DriverOf(program))) => SkipReason::DriverOf(path_of(program)),
                _ if ranks[index].kind == FileKind::NoPlayer => SkipReason::NoPlayer,
                _ => {
                    rivals.push(with_slashes(&other.name));
                    SkipReason::Outranked {
                        taken: with_slashes(name),
                        is_sample: ranks[index].kind == FileKind::Sample,
                    }
                }
            };
            self.skipped.push(Skipped::new(&other.file.path, why));
        }
        let note = (choice.file.is_none() && !rivals.is_empty()).then(|| {
            let choice = format!("{} was taken, not {}", with_slashes(name), rivals.join(" or "));
            Diagnostic::new(format!("several files could be the program; {choice}"))
        });
        let program = gathered.map(|(program, _)| program);
        Ok(Selection { path: file.path.clone(), name: name.clone(), program, note, skipped: self.skipped })
    }

    /// The files with this name among the student's, or else those whose paths end in it.
    fn named(&self, wanted: &str) -> Vec<usize> {
        let has_exact = self.candidates.iter().any(|one| one.name == Path::new(wanted));
        let fits = |one: &Candidate| match has_exact {
            true => one.name == Path::new(wanted),
            false => one.name.ends_with(wanted) || one.file.path.ends_with(wanted),
        };
        (0..self.candidates.len()).filter(|&index| fits(&self.candidates[index])).collect()
    }

    fn nothing_usable(mut self, folder: &Path) -> Selection {
        let path = self.candidates.first().map_or(folder, |first| &first.file.path).into();
        let mut reasons = Vec::new();
        for Candidate { file, name, scheme, .. } in self.candidates {
            let Err(why) = scheme else { continue };
            let name = if name.as_os_str().is_empty() { file.path.display().to_string() } else { with_slashes(&name) };
            reasons.push(format!("{name}: {why}"));
            self.skipped.push(Skipped::new(&file.path, SkipReason::Unusable(why)));
        }
        reasons.truncate(3);
        let error = match reasons.is_empty() {
            true => Diagnostic::new("no file was handed in"),
            false => Diagnostic::new(format!("no program was found. {}", reasons.join(". "))),
        };
        Selection { path, name: PathBuf::new(), program: Err(error), note: None, skipped: self.skipped }
    }

    /// A file with all that it loads, and the indices of those.
    fn gather(&self, index: usize) -> Result<(ProgramFiles, Vec<usize>), Diagnostic> {
        let main = &self.candidates[index];
        let mut loaded = Vec::new();
        let helper = |name: &Path| match self.find(&main.name.with_file_name(name)) {
            Some(found) if found != index => {
                loaded.push(found);
                self.candidates[found].read(self.spelling)
            }
            _ => read_beside(&main.file, name, self.spelling, |path| !self.forbidden.contains(path)),
        };
        Ok((ProgramFiles::gather(&main.file.path, main.read(self.spelling), helper)?, loaded))
    }

    /// The file that a path meant on the student's own computer. Sites drop folders, and Canvas renames a second
    /// `lists.scm` to `lists-1.scm`.
    fn find(&self, wanted: &Path) -> Option<usize> {
        let name = plain_name(wanted);
        let fits = |one: &Candidate| {
            let own_name = plain_name(&one.name);
            own_name == name || !self.loaded_names.contains(&own_name) && without_repeat_mark(&own_name) == name
        };
        let closeness = |one: &Candidate| (one.name.parent() == wanted.parent(), one.upload, one.name == wanted);
        let fitting = self.candidates.iter().enumerate().filter(|(_, one)| fits(one));
        fitting.max_by_key(|(_, one)| closeness(one)).map(|(index, _)| index)
    }
}

/// A file's name without what Windows ignores, and what sites and macOS change.
fn plain_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .nfc()
        .collect::<String>()
        .to_lowercase()
        .replace([' ', '+'], "_")
}

/// `lists.scm` for `lists-2.scm`.
fn without_repeat_mark(name: &str) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match stem.rsplit_once('-') {
        Some((original, number)) if number.parse::<u32>().is_ok() => format!("{original}{extension}"),
        _ => name.into(),
    }
}
