//! Which of a student's files is likeliest to be their program.

use std::path::Path;

use super::Bundle;
use super::players::{Contender, ranked};
use super::roles::FileRole;
use super::store::{is_backup, is_scheme, with_slashes};

/// Words in a path that mark what is not meant to be graded.
const SIDELINED: [&str; 12] =
    ["old", "older", "backup", "bak", "copy", "draft", "orig", "previous", "test", "tests", "dummy", "opponent"];

/// How likely a file is to be the program. The fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    pub standing: Standing,
    written_functions: usize,
    is_not_sidelined: bool,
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
pub(super) enum Standing {
    HelperOrDriver,
    NoPlayer,
    Sample,
    /// Such as a `.rkt` with a picture in it. Its author is better told so than graded on a sample.
    NotText,
    Backup,
    Player,
}

impl Merit {
    /// `name` is the student's own, and `prefix` that of a player whom the instructor asks for.
    pub fn of(name: &Path, upload: u64, bundle: Option<&Bundle>, role: FileRole, prefix: Option<&str>) -> Merit {
        let files = bundle.map_or(&[][..], |bundle| &bundle.files);
        let is_wanted = |player: &Contender| prefix.is_none_or(|prefix| player.has_prefix(prefix));
        let player = ranked(files, name).into_iter().find(is_wanted).unwrap_or_default();
        let standing = match role {
            FileRole::HelperOf(_) | FileRole::DriverOf(_) => Standing::HelperOrDriver,
            _ if bundle.is_none() && prefix.is_none() && !name.iter().any(is_backup) => Standing::NotText,
            _ if !player.is_player() => Standing::NoPlayer,
            _ if player.is_sample => Standing::Sample,
            _ if name.iter().any(is_backup) => Standing::Backup,
            _ => Standing::Player,
        };
        let path = with_slashes(name).to_lowercase();
        let words = Vec::from_iter(path.split(|character: char| !character.is_alphabetic()));
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        Merit {
            standing,
            written_functions: player.written,
            is_not_sidelined: !words.iter().any(|word| SIDELINED.contains(word)),
            is_well_formed: files.first().is_some_and(|file| file.program().is_ok()),
            has_player_itself: player.is_in_main,
            upload,
            has_scheme_extension: is_scheme(name),
            is_called_final: path.contains("final"),
            version: stem.rsplit(|character: char| !character.is_ascii_digit()).find_map(|digits| digits.parse().ok()),
            length: files.first().map_or(0, |file| file.text.len()),
        }
    }
}
