//! All that one student handed in, and which file of it is their program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Allowance};
use super::bundle::cannot_load;
use super::loose::beside;
use super::merit::{Merit, Standing};
use super::roles::{FileRole, roles};
use super::sites::Claim;
use super::sketch::{definitions, loads};
use super::store::{HandedFile, Node, has_extension, is_backup, is_hidden, is_scheme, with_slashes};
use super::{Bundle, Skip, Skipped};
use crate::syntax::{Diagnostic, decode};

/// For all of a student's own zips together.
const ZIP_ALLOWANCE: Allowance = Allowance { files: 2_000, bytes: 128 << 20 };
/// How many of a student's zips may lie one within another.
const ZIP_DEPTH: usize = 2;
/// How many files with Scheme in them are looked at.
const PROGRAM_LIMIT: usize = 100;

/// A student's files, with their zips opened.
#[derive(Default)]
pub(super) struct HandIn {
    files: Vec<OwnFile>,
    /// The names by which the files ask for each other.
    asked_for: HashSet<String>,
    skipped: Vec<Skipped>,
    /// The resolved paths of the class's work.
    off_limits: Arc<HashSet<PathBuf>>,
}

struct OwnFile {
    file: HandedFile,
    /// Its path among the student's files.
    name: PathBuf,
    upload: u64,
    /// Why it cannot be the program, unless it can.
    objection: Option<String>,
}

impl HandIn {
    pub fn open(files: &[(HandedFile, Claim)], off_limits: Arc<HashSet<PathBuf>>) -> HandIn {
        let (mut hand_in, mut allowance) = (HandIn { off_limits, ..HandIn::default() }, ZIP_ALLOWANCE);
        let latest = files.iter().map(|(_, claim)| &claim.attempt).max();
        for (file, claim) in files {
            if claim.own_name.iter().any(is_hidden) {
                hand_in.skip(file, Skip::Litter);
            } else if file.node == Node::Folder {
                continue;
            } else if claim.own_name.as_os_str().is_empty() && !claim.attempt.is_empty() {
                hand_in.skip(file, Skip::Receipt);
            } else if Some(&claim.attempt) != latest {
                hand_in.skip(file, Skip::Because("it is from an earlier attempt".into()));
            } else if file.leaves(&claim.home) {
                hand_in.skip(file, Skip::Because("it is a link that leads out of the student's folder".into()));
            } else {
                hand_in.add(file, claim.own_name.clone(), claim.upload, 0, &mut allowance);
            }
        }
        hand_in
    }

    fn skip(&mut self, file: &HandedFile, why: Skip) {
        self.skipped.push(Skipped::new(&file.path, why));
    }

    fn add(&mut self, file: &HandedFile, name: PathBuf, upload: u64, depth: usize, allowance: &mut Allowance) {
        if name.iter().any(is_hidden) {
            return self.skip(file, Skip::Litter);
        }
        let objection = match archive::list(file, allowance) {
            None => self.objection(file),
            Some(Err(why)) => Some(why),
            Some(Ok(_)) if depth == ZIP_DEPTH => Some(format!("zips may lie only {ZIP_DEPTH} deep")),
            Some(Ok(members)) if members.iter().all(|member| member.node == Node::Folder) => {
                Some("the zip is empty".into())
            }
            Some(Ok(members)) => {
                for member in members.iter().filter(|member| member.node == Node::File) {
                    let inner = name.join(member.path.strip_prefix(&file.path).unwrap_or(&member.path));
                    self.add(member, inner, upload, depth + 1, allowance);
                }
                return;
            }
        };
        self.files.push(OwnFile { file: file.clone(), name, upload, objection });
    }

    fn objection(&mut self, file: &HandedFile) -> Option<String> {
        let text = match text_of(file) {
            _ if has_extension(&file.path, &["html", "htm"]) => return Some("it is a text entry or a web page".into()),
            Err(_) if is_scheme(&file.path) && file.node == Node::File => return None,
            Err(why) => return Some(why),
            Ok(text) => text,
        };
        let loads = loads(&text);
        let is_program = is_scheme(&file.path) || !loads.is_empty() || !definitions(&text).is_empty();
        self.asked_for.extend(loads.iter().map(|name| plain_name(Path::new(name))));
        (!is_program).then(|| "it holds no Scheme program".into())
    }

    /// The program's path and texts, and the account of the other files. `wanted` is the instructor's choice of file.
    pub fn choose(mut self, wanted: Option<&str>, prefix: Option<&str>) -> Result<Chosen, String> {
        // The likeliest files come first, in case there are too many.
        self.files.sort_by_key(|own| (own.objection.is_some(), !is_scheme(&own.name), own.name.iter().count()));
        for own in self.files.iter_mut().skip(PROGRAM_LIMIT) {
            own.objection.get_or_insert_with(|| format!("only {PROGRAM_LIMIT} files of Scheme are looked at"));
        }
        let count = self.files.iter().take_while(|own| own.objection.is_none()).count();
        let roles = roles(count, |index| {
            let (bundle, loaded) = self.gather(index);
            Some((bundle.ok()?, loaded.into_iter().filter(|&other| other < count).collect()))
        });
        let merit = |index: usize| {
            let (own, (bundle, _)) = (&self.files[index], self.gather(index));
            Merit::of(&own.name, own.upload, bundle.ok().as_ref(), roles[index], prefix)
        };
        let merits = Vec::from_iter((0..count).map(merit));
        let best_of = |indices: Vec<usize>| indices.into_iter().rev().max_by_key(|&index| merits.get(index));
        let taken = match wanted {
            None => best_of((0..count).collect()),
            Some(wanted) => Some(best_of(self.named(wanted)).ok_or_else(|| format!("there is no file {wanted}"))?),
        };
        let Some(taken) = taken else { return Ok(self.nothing_usable()) };

        let (mut bundle, loaded) = self.gather(taken);
        let (program, mut rivals) = (&self.files[taken], Vec::new());
        for (index, own) in self.files.iter().enumerate().filter(|&(index, _)| index != taken) {
            let why = match (&own.objection, roles.get(index)) {
                _ if loaded.contains(&index) => Skip::HelperOf(program.file.path.clone()),
                _ if own.name.iter().any(is_backup) => Skip::Litter,
                (Some(objection), _) => Skip::Because(objection.clone()),
                (_, Some(&FileRole::HelperOf(other))) => Skip::HelperOf(self.files[other].file.path.clone()),
                (_, Some(&FileRole::DriverOf(other))) => Skip::DriverOf(self.files[other].file.path.clone()),
                _ if merits[index].standing == Standing::NoPlayer => {
                    Skip::Because("it has no player, and is not loaded".into())
                }
                _ => {
                    rivals.push(with_slashes(&own.name));
                    let sample =
                        if merits[index].standing == Standing::Sample { "it is one of qubic's samples; " } else { "" };
                    Skip::Because(format!("{sample}{} was taken instead", with_slashes(&program.name)))
                }
            };
            self.skipped.push(Skipped::new(&own.file.path, why));
        }
        if let (Ok(bundle), None, [_, ..]) = (&mut bundle, wanted, &rivals[..]) {
            let (name, rivals) = (with_slashes(&program.name), rivals.join(" or "));
            bundle
                .choices
                .push(Diagnostic::new(format!("several files could be the program; {name} was taken, not {rivals}")));
        }
        Ok(Chosen {
            path: Some(program.file.path.clone()),
            own_name: program.name.clone(),
            bundle,
            skipped: self.skipped,
        })
    }

    /// The files with this name among the student's, or else those whose paths end in it.
    fn named(&self, wanted: &str) -> Vec<usize> {
        let those =
            |fits: &dyn Fn(&OwnFile) -> bool| Vec::from_iter((0..self.files.len()).filter(|&at| fits(&self.files[at])));
        let exact = those(&|own| own.name == Path::new(wanted));
        if exact.is_empty() {
            those(&|own| own.name.ends_with(wanted) || own.file.path.ends_with(wanted))
        } else {
            exact
        }
    }

    fn nothing_usable(mut self) -> Chosen {
        let why = |own: &OwnFile| own.objection.clone().unwrap_or_default();
        let name = |own: &OwnFile| {
            if own.name.as_os_str().is_empty() { own.file.path.display().to_string() } else { with_slashes(&own.name) }
        };
        let reasons = Vec::from_iter(self.files.iter().take(3).map(|own| format!("{}: {}", name(own), why(own))));
        let message = match reasons.is_empty() {
            true => "no file was handed in".into(),
            false => format!("no program was found. {}", reasons.join(". ")),
        };
        self.skipped.extend(self.files.iter().map(|own| Skipped::new(&own.file.path, Skip::Because(why(own)))));
        let path = self.files.first().map(|own| own.file.path.clone());
        Chosen { path, own_name: PathBuf::new(), bundle: Err(Diagnostic::new(message)), skipped: self.skipped }
    }

    /// A file's texts, and the indices of the files that it loads.
    fn gather(&self, index: usize) -> (Result<Bundle, Diagnostic>, Vec<usize>) {
        let (OwnFile { file, name, .. }, mut loaded) = (&self.files[index], Vec::new());
        let helper = |asked: &Path| {
            let Some(found) = self.find(&name.with_file_name(asked)).filter(|&found| found != index) else {
                return beside(file, asked, |place| !self.off_limits.contains(place));
            };
            loaded.push(found);
            self.files[found].file.source()
        };
        let bytes = file.source().map_err(|why| cannot_load(&file.path, why));
        (bytes.and_then(|bytes| Bundle::gather(&file.path, &bytes, helper)), loaded)
    }

    /// The file that a path meant on the student's own computer. Sites drop folders, and Canvas renames a second
    /// `lists.scm` to `lists-1.scm`.
    fn find(&self, wanted: &Path) -> Option<usize> {
        let name = plain_name(wanted);
        let fits = |own: &OwnFile| {
            let own_name = plain_name(&own.name);
            own_name == name
                || !self.asked_for.contains(&own_name) && plain_name(&without_repeat_mark(&own.name)) == name
        };
        let merit = |own: &OwnFile| (own.name.parent() == wanted.parent(), own.upload, own.name == wanted);
        (0..self.files.len()).filter(|&at| fits(&self.files[at])).max_by_key(|&at| merit(&self.files[at]))
    }
}

/// What was made of a student's files.
pub(super) struct Chosen {
    pub path: Option<PathBuf>,
    pub own_name: PathBuf,
    pub bundle: Result<Bundle, Diagnostic>,
    pub skipped: Vec<Skipped>,
}

fn text_of(file: &HandedFile) -> Result<String, String> {
    decode(&file.source()?).map_err(|why| why.to_string())
}

/// A file's name without what Windows ignores and sites change.
fn plain_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace([' ', '+'], "_")
}

/// `lists.scm` for `lists-2.scm`.
fn without_repeat_mark(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map_or(String::new(), |extension| format!(".{}", extension.display()));
    match stem.rsplit_once('-') {
        Some((original, number)) if number.parse::<u32>().is_ok() => format!("{original}{extension}").into(),
        _ => path.into(),
    }
}
