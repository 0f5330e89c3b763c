//! Which folders and zips are one student's, where no course site says so.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::archive::{self, ZipBudget};
use super::sites::{Downloads, FileOwner};
use super::skipped::FileError;
use super::store::{FileType, InputFile, InputTree, has_extension, is_scheme};
use super::{ClassError, Student};

const DOWNLOAD_BUDGET: ZipBudget = ZipBudget { files: 100_000, bytes: 16 << 30 };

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

/// A zip that was named counts as a folder, unless it is one student's.
pub(super) fn unzipped_all(trees: Vec<InputTree>, grouping: Grouping) -> Result<Vec<InputTree>, ClassError> {
    let is_alone = trees.len() == 1;
    let open = |tree: InputTree| {
        let root = tree.root.clone();
        unzipped(tree, grouping, is_alone).map_err(|why| ClassError::UnreadableZip(root, why))
    };
    trees.into_iter().map(open).collect()
}

fn unzipped(tree: InputTree, grouping: Grouping, is_alone: bool) -> Result<InputTree, FileError> {
    let [file] = &tree.files[..] else { return Ok(tree) };
    if file.path != tree.root || grouping == Grouping::AsOne {
        return Ok(tree);
    }
    let Some(entries) = archive::list(file, &mut { DOWNLOAD_BUDGET }).transpose() else { return Ok(tree) };
    let is_download = entries.as_ref().is_ok_and(|files| names_a_student(files, &tree.root));
    if !is_download && (grouping == Grouping::ByFolder && !is_alone || names_a_student(&tree.files, Path::new(""))) {
        return Ok(tree);
    }
    let mut zip = InputTree { root: tree.root, files: entries? };
    // Zipping a folder of students' folders puts that one folder at the top.
    let tops: HashSet<_> = zip.visible().filter_map(|file| zip.below(file).iter().next()).collect();
    if tops.len() == 1 && zip.visible().any(|file| zip.depth(file) > 1) {
        zip.root = zip.root.join(tops.into_iter().collect::<PathBuf>());
    }
    Ok(zip)
}

/// Whether a course site has written any of these paths, from `root` on.
fn names_a_student(files: &[InputFile], root: &Path) -> bool {
    let shortened =
        |file: &InputFile| Some(InputFile { path: file.path.strip_prefix(root).ok()?.into(), ..file.clone() });
    let files: Vec<_> = files.iter().filter_map(shortened).collect();
    !Downloads::find(files.iter(), |_| true).owners.is_empty()
}

/// Whom a course site's path names, as far as that one path can tell.
pub fn student_at(path: &Path) -> Option<Student> {
    let trees = InputTree::in_memory(vec![(path.into(), Vec::new())]);
    // A student's zip is a file, though the path goes on within it.
    let zip = path
        .ancestors()
        .filter(|part| has_extension(part, &["zip"]))
        .map(|zip| InputFile { path: zip.into(), ..trees[0].files[0].clone() });
    let files: Vec<InputFile> = trees[0].files.iter().cloned().chain(zip).collect();
    Some(Downloads::find(files.iter(), |_| true).owner(path)?.student)
}

/// Whether the paths are students' own folders, as in `class/*`, and not folders of those.
pub(super) fn are_students_folders(trees: &[InputTree]) -> bool {
    let has_program = |tree: &InputTree| tree.visible().any(|file| tree.depth(file) == 1 && is_scheme(&file.path));
    let has_folder =
        |tree: &InputTree| tree.visible().any(|file| tree.depth(file) > usize::from(file.file_type == FileType::File));
    let folders = || trees.iter().filter(|tree| tree.files.iter().any(|file| tree.depth(file) > 0));
    // A student's folder may have others in it, and a class's may have a program of the instructor's.
    folders().any(has_program) && (!folders().all(has_folder) || trees.len() > 1 && folders().all(has_program))
}

/// Gives a file to the student after whom its folder or zip is named.
pub(super) fn by_folder(tree: &InputTree, file: &InputFile, root_is_student: bool) -> Option<FileOwner> {
    let folder = match tree.depth(file) {
        0 if file.file_type == FileType::Folder && !root_is_student => return None,
        depth if depth == 0 || root_is_student => &tree.root,
        depth => file.path.ancestors().nth(depth - 1)?,
    };
    let is_zip = has_extension(folder, &["zip"]);
    if folder == file.path && file.file_type == FileType::File && !is_zip {
        return None;
    }
    // `.` has no name until it is resolved.
    let named = if folder.file_name().is_some() { folder.into() } else { file.store.resolve(folder)? };
    let name = if is_zip { named.file_stem() } else { named.file_name() }?.to_string_lossy();
    let own_name = file.path.strip_prefix(folder).ok()?.into();
    Some(FileOwner {
        student: Student::new(None, &name, &name),
        own_name,
        folder: folder.into(),
        ..FileOwner::default()
    })
}

pub(super) fn as_one(tree: &InputTree, file: &InputFile) -> FileOwner {
    let folder = if file.path == tree.root && file.file_type == FileType::File { file.folder() } else { &tree.root };
    FileOwner {
        own_name: file.path.strip_prefix(folder).unwrap_or(&file.path).into(),
        folder: folder.into(),
        ..FileOwner::default()
    }
}
