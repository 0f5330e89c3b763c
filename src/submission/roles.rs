//! Tells programs from their helpers and test drivers, by what each file defines and loads.

use std::collections::{BTreeMap, HashSet};

use super::players::{Player, has_player, players};
use super::sources::ProgramFiles;
use crate::course::Function;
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
    /// The loaded file is a part of the loader's program.
    Includes,
    /// It is such a part, and holds no player.
    UsesLibrary,
    /// The loader adds no player, and only tests the loaded one.
    Tests,
    /// Both are programs.
    Borrows,
}

/// The role of each of `count` files. `gather` gives one with all that it loads, and the indices of those.
pub(super) fn roles(
    count: usize,
    mut gather: impl FnMut(usize) -> Option<(ProgramFiles, Vec<usize>)>,
) -> Vec<FileRole> {
    let mut roles = vec![FileRole::Program; count];
    for loader in 0..count {
        let Some((outer, loaded)) = gather(loader) else { continue };
        let mut relations = Vec::new();
        for index in loaded.into_iter().filter(|&index| index != loader && index < count) {
            let Some((inner, its_loads)) = gather(index) else { continue };
            let relate = if its_loads.contains(&loader) { mutual_relation } else { relation };
            relations.push((index, relate(&outer, &inner)));
        }
        let tested = relations.iter().find(|(_, relation)| *relation == Relation::Tests);
        if let (Some(&(program, _)), FileRole::Program) = (tested, roles[loader]) {
            roles[loader] = FileRole::DriverOf(program);
        }
        for &(index, relation) in &relations {
            // A driver may load a whole class, whose unfinished programs are no helpers of it.
            if relation == Relation::UsesLibrary || relation == Relation::Includes && tested.is_none() {
                roles[index] = FileRole::HelperOf(loader);
            }
        }
    }
    roles
}

fn relation(outer: &ProgramFiles, inner: &ProgramFiles) -> Relation {
    let own = players(&outer.files[..1]);
    let together = players(&outer.files);
    let mut loaded = players(&inner.files);
    loaded.retain(Player::is_plausible);
    let shares_prefix = own.iter().any(|one| loaded.iter().any(|other| other.has_prefix(&one.prefix)));
    let makes_moves =
        |one: &Player| one.functions.contains(&Function::MakeMove) && !one.prefix.to_lowercase().contains("test");
    let gains_nothing =
        |part: &Player| together.iter().any(|one| one.has_prefix(&part.prefix) && one.functions == part.functions);
    let is_whole = loaded.iter().any(Player::can_play) || loaded.iter().all(gains_nothing);
    if loaded.is_empty() {
        Relation::UsesLibrary
    } else if !shares_prefix && own.iter().any(makes_moves) {
        Relation::Borrows
    } else if !is_whole || supplies_a_name(outer, inner) {
        Relation::Includes
    } else if shares_prefix {
        Relation::Borrows
    } else {
        Relation::Tests
    }
}

/// Of two files that load each other, the one with a player is the program.
fn mutual_relation(outer: &ProgramFiles, inner: &ProgramFiles) -> Relation {
    let only_outer_plays = has_player(&outer.files[..1]) && !has_player(&inner.files[..1]);
    if only_outer_plays { Relation::UsesLibrary } else { Relation::Borrows }
}

/// Whether the outer program defines a name that the inner one uses and lacks.
fn supplies_a_name(outer: &ProgramFiles, inner: &ProgramFiles) -> bool {
    fn defined(program: &ProgramFiles) -> HashSet<&str> {
        program.files.iter().flat_map(|file| &file.definitions).map(|definition| &*definition.name).collect()
    }
    let added = &defined(outer) - &defined(inner);
    !added.is_empty()
        && inner.files.iter().filter_map(|file| file.program()).any(|program| {
            let survey = host::built_in_names(Files::Only(BTreeMap::new())).survey(&program.forms_without_tests());
            survey.uses.iter().any(|used| used.target == Target::Global && added.contains(&*used.name))
        })
}
