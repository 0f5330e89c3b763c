//! Which of a student's files is likeliest to be their program.

use std::path::Path;
use std::rc::Rc;

use super::players::{Player, ranked};
use super::roles::FileRole;
use super::scheme_file::SchemeFile;
use super::store::{is_backup, is_scheme, with_slashes};

/// Words in a path that mark what is not meant to be graded.
const DRAFT_WORDS: [&str; 12] =
    ["old", "older", "backup", "bak", "copy", "draft", "orig", "previous", "test", "tests", "dummy", "opponent"];

/// The greater is the likelier. The fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileRank {
    pub kind: FileKind,
    written_functions: usize,
    has_no_draft_word: bool,
    is_well_formed: bool,
    has_player_itself: bool,
    upload: u64,
    has_scheme_extension: bool,
    is_called_final: bool,
    /// The last number in its name, as in `game-2.scm`.
    version: Option<u64>,
    length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileKind {
    HelperOrDriver,
    NoPlayer,
    Sample,
    /// Such as a `.rkt` with a picture in it. Its author is better told so than graded on a sample.
    NotText,
    Backup,
    Player,
}

impl FileRank {
    /// `files` are the file and its helpers, or none if it is unreadable. `prefix` is the instructor's choice of player.
    pub fn of(name: &Path, upload: u64, files: &[Rc<SchemeFile>], role: FileRole, prefix: Option<&str>) -> FileRank {
        let is_wanted = |player: &Player| prefix.is_none_or(|prefix| player.has_prefix(prefix));
        let player = ranked(files, name).into_iter().find(is_wanted).unwrap_or_default();
        let kind = match role {
            FileRole::HelperOf(_) | FileRole::DriverOf(_) => FileKind::HelperOrDriver,
            _ if files.is_empty() && prefix.is_none() && !name.iter().any(is_backup) => FileKind::NotText,
            _ if !player.is_plausible() => FileKind::NoPlayer,
            _ if player.is_sample => FileKind::Sample,
            _ if name.iter().any(is_backup) => FileKind::Backup,
            _ => FileKind::Player,
        };
        let path = with_slashes(name).to_lowercase();
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        FileRank {
            kind,
            written_functions: player.written,
            has_no_draft_word: !path.split(|c: char| !c.is_alphabetic()).any(|word| DRAFT_WORDS.contains(&word)),
            is_well_formed: files.first().is_some_and(|file| file.program().is_some()),
            has_player_itself: player.is_in_main,
            upload,
            has_scheme_extension: is_scheme(name),
            is_called_final: path.contains("final"),
            version: stem.rsplit(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()),
            length: files.first().map_or(0, |file| file.text().len()),
        }
    }
}
