//! Which folders and zips are one student's, where no course site says so.

use std::collections::HashSet;
use std::path::Path;

use super::Student;
use super::archive::{self, Allowance};
use super::sites::{Claim, Download};
use super::store::{HandedFile, Node, Tree, has_extension, is_scheme};

const DOWNLOAD_ALLOWANCE: Allowance = Allowance { files: 100_000, bytes: 16 << 30 };

/// Whose a file is, when its name is not a course site's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// Nobody's: it enters by itself.
    ByFile,
    /// Each folder is one student's.
    ByFolder,
    /// All the files are one student's, whatever their names.
    AsOne,
}

/// A zip that was named counts as a folder, unless it is one student's. `is_alone` if no other path was named.
pub(super) fn unzipped(tree: Tree, grouping: Grouping, is_alone: bool) -> Result<Tree, String> {
    let listing = match &tree.files[..] {
        [file] if file.path == tree.root && grouping != Grouping::AsOne => {
            archive::list(file, &mut { DOWNLOAD_ALLOWANCE })
        }
        _ => None,
    };
    let Some(listing) = listing else { return Ok(tree) };
    let is_download = listing.as_ref().is_ok_and(|files| names_a_student(files, &tree.root));
    if !is_download && (grouping == Grouping::ByFolder && !is_alone || names_a_student(&tree.files, Path::new(""))) {
        return Ok(tree);
    }
    let files = listing.map_err(|why| format!("cannot read {}: {why}", tree.root.display()))?;
    let zip = Tree { root: tree.root, files };
    // Zipping a folder of students' folders puts that one folder at the top.
    let tops: HashSet<_> = zip.visible().filter_map(|file| zip.below(file).iter().next()).collect();
    let root = match Vec::from_iter(tops)[..] {
        [top] if zip.visible().any(|file| zip.depth(file) > 1) => zip.root.join(top),
        _ => zip.root.clone(),
    };
    Ok(Tree { root, ..zip })
}

/// Whether a course site has written any of these paths, from `root` on.
fn names_a_student(files: &[HandedFile], root: &Path) -> bool {
    let shortened =
        |file: &HandedFile| Some(HandedFile { path: file.path.strip_prefix(root).ok()?.into(), ..file.clone() });
    let files = Vec::from_iter(files.iter().filter_map(shortened));
    let download = Download::survey(files.iter());
    files.iter().any(|file| download.claim(file, true).is_some())
}

/// Whether the paths are students' own folders, as in `class/*`, and not folders of those.
pub(super) fn are_students_folders(trees: &[Tree]) -> bool {
    let has_program = |tree: &Tree| tree.visible().any(|file| tree.depth(file) == 1 && is_scheme(&file.path));
    let has_folder = |tree: &Tree| tree.visible().any(|file| tree.depth(file) > usize::from(file.node == Node::File));
    let folders = || trees.iter().filter(|tree| tree.files.iter().any(|file| tree.depth(file) > 0));
    // A student's folder may have others in it, and a class's may have a program of the instructor's.
    folders().any(has_program) && (!folders().all(has_folder) || trees.len() > 1 && folders().all(has_program))
}

/// Gives a file to the student after whom its folder or zip is named.
pub(super) fn by_folder(tree: &Tree, file: &HandedFile, is_root_a_students: bool) -> Option<Claim> {
    let home = match tree.depth(file) {
        0 if file.node == Node::Folder && !is_root_a_students => return None,
        depth if depth == 0 || is_root_a_students => &tree.root,
        depth => file.path.ancestors().nth(depth - 1)?,
    };
    let is_zip = has_extension(home, &["zip"]);
    if home == file.path && file.node == Node::File && !is_zip {
        return None;
    }
    // `.` has no name until it is resolved.
    let place = if home.file_name().is_some() { home.into() } else { file.store.resolve(home)? };
    let name = if is_zip { place.file_stem() } else { place.file_name() }?.to_string_lossy();
    let own_name = file.path.strip_prefix(home).ok()?.into();
    Some(Claim { student: Student::new(&name, &name), own_name, home: home.into(), ..Claim::default() })
}

pub(super) fn as_one(tree: &Tree, file: &HandedFile) -> Claim {
    let home = if file.path == tree.root && file.node == Node::File { file.folder() } else { &tree.root };
    Claim { own_name: file.path.strip_prefix(home).unwrap_or(&file.path).into(), home: home.into(), ..Claim::default() }
}
