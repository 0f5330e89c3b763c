//! Tells programs from their helpers and test drivers, by what each file defines and loads.

use std::collections::{BTreeMap, HashSet};

use super::players::{Contender, contenders};
use super::sketch::definitions;
use super::{Bundle, Function, SourceFile};
use crate::host;
use crate::syntax::{Files, Target};

/// What a file is among others, which are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileRole {
    Program,
    HelperOf(usize),
    DriverOf(usize),
}

/// What it means that one file loads another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// The loaded file is a part of the first one's program.
    Includes,
    /// It is such a part, and holds no player.
    UsesLibrary,
    /// The first file adds no player, and only tries the loaded one.
    Tries,
    /// Both are programs.
    Borrows,
}

/// The role of each of `count` files. `gather` gives one's texts, and the indices of the others among those.
pub(super) fn roles(count: usize, mut gather: impl FnMut(usize) -> Option<(Bundle, Vec<usize>)>) -> Vec<FileRole> {
    let mut roles = vec![FileRole::Program; count];
    for loader in 0..count {
        let Some((outer, loaded)) = gather(loader) else { continue };
        let mut relate = |index: usize| {
            let (inner, its_loads) = gather(index)?;
            Some((index, if its_loads.contains(&loader) { mutual(&outer, &inner) } else { relation(&outer, &inner) }))
        };
        let relations = Vec::from_iter(loaded.into_iter().filter(|&index| index != loader).filter_map(&mut relate));
        let tried = relations.iter().find(|(_, relation)| *relation == Relation::Tries);
        if let (Some(&(program, _)), FileRole::Program) = (tried, roles[loader]) {
            roles[loader] = FileRole::DriverOf(program);
        }
        for &(index, relation) in &relations {
            // A driver may load a whole class, whose unfinished programs are no helpers of it.
            if relation == Relation::UsesLibrary || relation == Relation::Includes && tried.is_none() {
                roles[index] = FileRole::HelperOf(loader);
            }
        }
    }
    roles
}

fn relation(outer: &Bundle, inner: &Bundle) -> Relation {
    let (own, mut theirs) = (contenders(&outer.files[..1]), contenders(&inner.files));
    theirs.retain(Contender::is_player);
    let can_play = theirs.iter().any(Contender::can_play);
    let shares_prefix = own.iter().any(|one| theirs.iter().any(|other| other.has_prefix(&one.prefix)));
    let makes_moves =
        |one: &Contender| one.functions.contains(&Function::MakeMove) && !one.prefix.to_lowercase().contains("test");
    let is_all_there_is = || {
        let whole = contenders(&outer.files);
        theirs
            .iter()
            .all(|part| whole.iter().any(|one| one.has_prefix(&part.prefix) && one.functions == part.functions))
    };
    if theirs.is_empty() {
        Relation::UsesLibrary
    } else if !shares_prefix && own.iter().any(makes_moves) {
        Relation::Borrows
    } else if !(can_play || is_all_there_is()) || supplies(outer, inner) {
        Relation::Includes
    } else if shares_prefix {
        Relation::Borrows
    } else {
        Relation::Tries
    }
}

/// Of two files that load each other, the one with a player is the program.
fn mutual(outer: &Bundle, inner: &Bundle) -> Relation {
    let has_player = |bundle: &Bundle| contenders(&bundle.files[..1]).iter().any(Contender::is_player);
    if has_player(outer) && !has_player(inner) { Relation::UsesLibrary } else { Relation::Borrows }
}

/// Whether the outer program defines a name that the inner one uses and lacks.
fn supplies(outer: &Bundle, inner: &Bundle) -> bool {
    fn defined(bundle: &Bundle) -> HashSet<&str> {
        bundle.files.iter().flat_map(|file| definitions(&file.text)).map(|definition| definition.name).collect()
    }
    let added = &defined(outer) - &defined(inner);
    let needs_one = |file: &SourceFile| {
        let Ok(program) = file.program() else { return false };
        let uses = host::built_in_names(Files::Only(BTreeMap::new())).survey(&program.forms_without_tests()).uses;
        uses.iter().any(|used| used.target == Target::Global && added.contains(&*used.name))
    };
    !added.is_empty() && inner.files.iter().any(needs_one)
}
