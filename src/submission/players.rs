//! The players in a program's text, and which of them its author meant.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;

use super::sketch::{Definition, definitions};
use super::{Bundle, Function, SourceFile};
use crate::syntax::{Diagnostic, samples};

const SAMPLES: [(&str, &str); 3] = [
    ("REF", samples::REFERENCE),
    ("BLK", include_str!("../../scheme/players/blocker.scm")),
    ("RND", include_str!("../../scheme/players/random.scm")),
];

/// The assignment's functions under one prefix.
#[derive(Default)]
pub(super) struct Contender {
    pub prefix: String,
    pub functions: BTreeSet<Function>,
    /// How many of those use another definition. A stub such as `(define (ABWinP move) #f)` does not.
    pub written: usize,
    /// How many words those functions have.
    length: usize,
    /// Whether it is one of the players that come with qubic.
    pub is_sample: bool,
    /// Whether the first file has a part of it.
    pub is_in_main: bool,
}

impl Contender {
    /// Helpers such as `ABRowWinP` and `ABRestartGame` also end in a function's name, but they come alone.
    pub fn is_player(&self) -> bool {
        self.functions.len() >= if self.functions.contains(&Function::StartGame) { 2 } else { 4 }
    }

    pub fn can_play(&self) -> bool {
        Function::TO_PLAY.iter().all(|function| self.functions.contains(function))
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.prefix.to_lowercase() == prefix.to_lowercase()
    }
}

/// In the order of their first definitions.
pub(super) fn contenders(files: &[SourceFile]) -> Vec<Contender> {
    let by_file = Vec::from_iter(files.iter().map(|file| definitions(&file.text)));
    let defined: HashMap<&str, &Definition> = by_file.iter().flatten().map(|found| (found.name, found)).collect();
    let mut contenders: IndexMap<String, Contender> = IndexMap::new();
    for (file, definition) in by_file.iter().enumerate().flat_map(|(file, all)| all.iter().map(move |one| (file, one)))
    {
        let Some((prefix, function)) = definition.function() else { continue };
        let contender = contenders.entry(prefix.to_lowercase()).or_insert_with(|| Contender {
            prefix: prefix.into(),
            is_sample: SAMPLES.iter().any(|&(known, text)| known == prefix && has_most_of(&defined, text)),
            is_in_main: file == 0,
            ..Contender::default()
        });
        if contender.functions.insert(function) {
            contender.written += usize::from(definition.words.iter().any(|word| defined.contains_key(word)));
            contender.length += definition.words.len();
        }
    }
    contenders.into_values().collect()
}

fn has_most_of(defined: &HashMap<&str, &Definition>, sample: &str) -> bool {
    let all = definitions(sample);
    2 * all.iter().filter(|&definition| defined.get(definition.name) == Some(&definition)).count() > all.len()
}

/// The likeliest to be meant comes first. `file` is the program's, under its author's name for it.
pub(super) fn ranked(files: &[SourceFile], file: &Path) -> Vec<Contender> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: HashSet<&str> = stem.split(|character: char| !character.is_alphabetic()).collect();
    let mut all = contenders(files);
    all.sort_by_cached_key(|one| {
        let prefix = one.prefix.trim_end_matches(['-', '_']).to_lowercase();
        let names_the_file = !prefix.is_empty() && words.contains(&*prefix);
        let starts_the_name = if stem.starts_with(&prefix) { prefix.len() } else { 0 };
        let is_named_first = names_the_file && starts_the_name > 0 && one.can_play();
        let hints = (one.is_in_main, names_the_file, starts_the_name, one.length);
        Reverse((one.is_player(), !one.is_sample, is_named_first, one.written, hints))
    });
    all
}

impl Bundle {
    /// Settles which player counts, if there are several.
    pub(super) fn choose_player(&mut self, file: &Path) {
        let players = Vec::from_iter(ranked(&self.files, file).into_iter().filter(Contender::is_player));
        if let [taken, others @ ..] = &players[..]
            && !others.is_empty()
        {
            let shown = |player: &Contender| match &*player.prefix {
                "" => "the one without a prefix".into(),
                prefix => prefix.to_owned(),
            };
            let count = if others.len() == 1 { "two".into() } else { players.len().to_string() };
            let others = Vec::from_iter(others.iter().take(5).map(shown)).join(" or ");
            let message = format!("the program has {count} players; {} was taken, not {others}", shown(taken));
            self.choices.push(Diagnostic::new(message));
            self.player = Some(taken.prefix.clone());
        }
    }

    /// Takes the player that the instructor chose.
    pub(super) fn insist_on_player(&mut self, prefix: &str) -> Result<(), String> {
        let player = contenders(&self.files).into_iter().find(|player| player.has_prefix(prefix));
        let player = player.ok_or_else(|| format!("{} has no player with the prefix {prefix}", self.main().path))?;
        self.player = Some(player.prefix);
        Ok(())
    }
}
