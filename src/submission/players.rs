//! The players in a program, and which of them its author meant.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;

use super::scheme_file::{Definition, SchemeFile};
use crate::course::samples::SAMPLES;
use crate::course::{Function, Spelling};
use crate::syntax::Diagnostic;

/// The assignment's functions under one prefix, in any letter case.
#[derive(Default)]
pub(super) struct Player {
    /// As its first function spells it.
    pub prefix: String,
    pub functions: BTreeSet<Function>,
    /// How many of those use another definition. A stub such as `(define (ABWinP move) #f)` does not.
    pub written: usize,
    /// How many lexemes those functions have.
    length: usize,
    /// Whether it is one of the players that come with qubic.
    pub is_sample: bool,
    /// Whether the program's own file has a part of it.
    pub is_in_main: bool,
}

impl Player {
    /// Helpers such as `ABRowWinP` and `ABRestartGame` also end in a function's name, but they come alone.
    pub fn is_plausible(&self) -> bool {
        self.functions.len() >= if self.functions.contains(&Function::StartGame) { 2 } else { 4 }
    }

    pub fn can_play(&self) -> bool {
        Function::TO_PLAY.iter().all(|function| self.functions.contains(function))
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.prefix.to_lowercase() == prefix.to_lowercase()
    }
}

/// The players of a program's files, likeliest first. `name` is the author's own for the first file.
pub(super) fn ranked(files: &[Rc<SchemeFile>], name: &Path) -> Vec<Player> {
    let definitions: Vec<_> = files.iter().map(|file| &file.definitions[..]).collect();
    files.first().map(|main| rank(&definitions, &stem(name), &main.spelling)).unwrap_or_default()
}

pub(super) fn players(files: &[Rc<SchemeFile>]) -> Vec<Player> {
    ranked(files, Path::new(""))
}

pub(super) fn has_player(files: &[Rc<SchemeFile>]) -> bool {
    players(files).iter().any(Player::is_plausible)
}

/// If there are several players, the prefix of the one that counts, and a note that says so.
pub(super) fn choose(files: &[Rc<SchemeFile>], name: &Path) -> Option<(String, Diagnostic)> {
    let mut players = ranked(files, name);
    players.retain(Player::is_plausible);
    let count = match players.len() {
        0 | 1 => return None,
        2 => "two".into(),
        count => count.to_string(),
    };
    let prefixes = players.iter().take(6).map(|player| player.prefix.as_str());
    let shown: Vec<_> = prefixes.map(|own| if own.is_empty() { "the one without a prefix" } else { own }).collect();
    let note = format!("the program has {count} players; {} was taken, not {}", shown[0], shown[1..].join(" or "));
    Some((players[0].prefix.clone(), Diagnostic::new(note)))
}

fn rank(files: &[&[Definition]], stem: &str, spelling: &Spelling) -> Vec<Player> {
    let defined: HashMap<&str, &Definition> = files.iter().copied().flatten().map(|one| (&*one.name, one)).collect();
    let mut by_prefix: IndexMap<String, Player> = IndexMap::new();
    for (index, &file) in files.iter().enumerate() {
        for definition in file {
            let Some((prefix, function)) = definition.function(spelling) else { continue };
            let player = by_prefix.entry(prefix.to_lowercase()).or_insert_with(|| Player {
                prefix: prefix.into(),
                is_sample: SAMPLES.iter().any(|(_, sample)| is_copy_of(sample, prefix, &defined)),
                is_in_main: index == 0,
                ..Player::default()
            });
            if player.functions.insert(function) {
                player.written += usize::from(definition.lexemes().any(|lexeme| defined.contains_key(lexeme)));
                player.length += definition.lexemes().count();
            }
        }
    }
    let mut players: Vec<Player> = by_prefix.into_values().collect();
    players.sort_by_cached_key(|player| {
        let prefix = player.prefix.trim_end_matches(['-', '_']).to_lowercase();
        let is_in_stem = !prefix.is_empty() && stem.split(|c: char| !c.is_alphabetic()).any(|word| word == prefix);
        let shared_start = if stem.starts_with(&prefix) { prefix.len() } else { 0 };
        let is_named_first = is_in_stem && shared_start > 0 && player.can_play();
        let hints = (player.is_in_main, is_in_stem, shared_start, player.length);
        Reverse((player.is_plausible(), !player.is_sample, is_named_first, player.written, hints))
    });
    players
}

/// Whether a program has a sample's prefix and most of its definitions.
fn is_copy_of(sample: &str, prefix: &str, defined: &HashMap<&str, &Definition>) -> bool {
    if !sample.contains(&format!("(define ({prefix}StartGame)")) {
        return false;
    }
    let all = SchemeFile::new(sample.into()).definitions;
    let kept = all.iter().filter(|&definition| defined.get(&*definition.name) == Some(&definition));
    2 * kept.count() > all.len()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The players that loading a program has defined. Macros and modules can make others than its text shows.
pub struct LoadedPlayers {
    /// The likeliest comes first.
    players: Vec<Player>,
    stem: String,
    chosen: Option<String>,
    spelling: Spelling,
}

/// Why a program cannot play.
#[derive(Debug, thiserror::Error)]
pub enum NoPlayer {
    #[error("it does not define {}", .0.join(" or "))]
    Missing(Vec<String>),
    #[error("it defines players under the prefixes {0:?}; name the file after the one to enter")]
    Several(Vec<String>),
}

impl LoadedPlayers {
    /// From the names of the program's functions. If a player was `chosen`, no other counts.
    pub fn new(functions: &[&str], file: &Path, chosen: Option<&str>, spelling: &Spelling) -> LoadedPlayers {
        let mut definitions: Vec<_> =
            functions.iter().map(|&name| Definition { name: name.into(), ..Definition::default() }).collect();
        // Of one prefix's spellings, the one that most names have must come first.
        definitions.sort_by_cached_key(|definition| {
            let (prefix, _) = definition.function(spelling)?;
            Some((Reverse(functions.iter().filter(|name| name.starts_with(prefix)).count()), prefix.to_owned()))
        });
        let mut players = rank(&[&definitions], &stem(file), spelling);
        players.retain(|player| chosen.is_none_or(|chosen| player.has_prefix(chosen)));
        LoadedPlayers { players, stem: stem(file), chosen: chosen.map(String::from), spelling: spelling.clone() }
    }

    /// The prefix of the only one that can play, or else of the one that starts the file's name.
    pub fn entrant(&self) -> Result<&str, NoPlayer> {
        let able: Vec<&str> = self.players.iter().filter(|one| one.can_play()).map(|one| &*one.prefix).collect();
        let named = able.iter().filter(|prefix| !prefix.is_empty() && self.stem.starts_with(&prefix.to_lowercase()));
        match (&able[..], named.max_by_key(|prefix| prefix.len())) {
            ([prefix], _) | (_, Some(prefix)) => Ok(prefix),
            ([], _) => Err(NoPlayer::Missing(self.missing())),
            _ => Err(NoPlayer::Several(able.into_iter().map(String::from).collect())),
        }
    }

    /// The likeliest prefix, even if it has too few functions to play.
    pub fn closest(&self) -> Option<&str> {
        let likeliest = self.players.first().map(|player| &*player.prefix);
        self.entrant().ok().or(likeliest).or(self.chosen.as_deref())
    }

    /// The fewest names that would let the program play.
    fn missing(&self) -> Vec<String> {
        let lacking = |player: &Player| -> Vec<String> {
            let absent = Function::TO_PLAY.iter().filter(|function| !player.functions.contains(function));
            absent.map(|function| player.prefix.clone() + &self.spelling.of(function)).collect()
        };
        // A helper such as `RowWinP` has no prefix that is worth naming.
        let none = Player { prefix: self.chosen.clone().unwrap_or_default(), ..Player::default() };
        [&none].into_iter().chain(&self.players).map(lacking).min_by_key(Vec::len).unwrap_or_default()
    }
}
