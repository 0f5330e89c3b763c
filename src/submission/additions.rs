//! A class's work as one folder, to which later downloads and late files are added. The page keeps a class so.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::class::{Class, ClassError};
use super::grouping::unzipped_all;
use super::skipped::FileError;
use super::store::{FileType, InputFile, InputTree, with_slashes};
use super::{Grouping, Student};
use crate::course::Spelling;
use crate::syntax::SOURCE_LIMIT;

const BYTE_LIMIT: usize = 500 << 20;

/// Files that are to join a class's folder.
pub struct Additions {
    /// By their paths in that folder. A download is unpacked, and a student's own zip is not.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Those whose earlier files they replace.
    pub students: Vec<Student>,
    /// The names of those whose files are left out, as the class has later ones.
    pub outdated: Vec<String>,
}

impl Additions {
    /// A folder or a zip that has one of the `marks` at its top keeps its layout.
    pub fn of(
        trees: Vec<InputTree>,
        grouping: Grouping,
        marks: &[&str],
        present: &[Student],
    ) -> Result<Additions, ClassError> {
        let trees = unzipped_all(trees, grouping)?;
        let class = Class::sort_out(&trees, grouping, &Spelling::default());
        let (mut students, mut outdated, mut earlier) = (Vec::new(), Vec::new(), HashSet::new());
        for unread in &class.submissions {
            let Some(student) = &unread.student else { continue };
            let later = present.iter().find(|own| own.is(student) && own.came_after(student));
            earlier.extend(unread.paths_before(&later.unwrap_or(student).handed_in));
            match later {
                Some(_) => outdated.push(unread.name.clone()),
                None => students.push(student.clone()),
            }
        }
        let (mut files, mut room) = (BTreeMap::new(), BYTE_LIMIT);
        for tree in &trees {
            // One folder or zip stands for the class, and its name is not kept.
            let wrapper = if trees.len() == 1 && tree.files.iter().any(|file| file.path != tree.root) {
                &tree.root
            } else {
                Path::new("")
            };
            let is_marked = tree.files.iter().any(|file| marks.iter().any(|mark| file.path == wrapper.join(mark)));
            let is_wanted = |file: &&InputFile| is_marked || !earlier.contains(&*file.path);
            for file in tree.files.iter().filter(|file| file.file_type == FileType::File).filter(is_wanted) {
                let home = class.homes.iter().rfind(|home| !is_marked && file.path.starts_with(home));
                let path = file.path.strip_prefix(home.map_or(wrapper, PathBuf::as_path)).unwrap_or(&file.path);
                let unreadable = |why| ClassError::UnreadableZip(file.path.clone(), why);
                let bytes = whole_or_start(file).map_err(unreadable)?;
                room = room.checked_sub(bytes.len()).ok_or(unreadable(FileError::ZipTooLarge(BYTE_LIMIT as u64)))?;
                files.insert(with_slashes(path), bytes);
            }
        }
        Ok(Additions { files, students, outdated })
    }
}

/// Of a file that is too large to unpack, the start is enough for it to be refused as the whole would be.
fn whole_or_start(file: &InputFile) -> Result<Vec<u8>, FileError> {
    file.read(BYTE_LIMIT).or_else(|_| file.read(SOURCE_LIMIT))
}
