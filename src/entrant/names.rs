//! Finds the assignment's functions among a program's globals, whatever their prefix and however they are spelt.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Entrant, Function, Global};
use crate::board::Game;

/// What a program calls the things that the assignment asks for.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub prefix: String,
    functions: BTreeMap<Function, Global>,
}

impl Names {
    /// The names of a program that has all of [`Function::TO_PLAY`], or why it can't play. Only letter case may differ.
    pub fn of_player(entrant: &Entrant) -> Result<Names, String> {
        Names::complete(&entrant.globals, &entrant.path, entrant.bundle.player.as_deref())
    }

    /// Like [`Names::of_player`], for a program that may lack functions or misspell them. It is `None` if it has none.
    pub fn closest(entrant: &Entrant) -> Option<Names> {
        let (globals, chosen) = (&entrant.globals, entrant.bundle.player.as_deref());
        let player = Names::of_player(entrant).ok();
        let names = player.or_else(|| Some(Names::under(globals, chosen.or_else(|| commonest_prefix(globals))?)))?;
        Some(names.with_near_names(globals))
    }

    /// Of several players, the `chosen` one is taken, or else the one whose prefix starts the file's name.
    fn complete(globals: &[Global], file: &Path, chosen: Option<&str>) -> Result<Names, String> {
        let prefixes_of = |function| globals.iter().filter_map(move |global| prefix_before(global, function));
        let mut prefixes: BTreeSet<&str> = Function::TO_PLAY.into_iter().flat_map(prefixes_of).chain(chosen).collect();
        prefixes.retain(|prefix| chosen.is_none_or(|chosen| chosen.to_lowercase() == prefix.to_lowercase()));
        let missing = |prefix: &str| {
            let absent = Function::TO_PLAY.into_iter().filter(|&function| find(globals, prefix, function).is_none());
            Vec::from_iter(absent.map(|function| format!("{prefix}{function}")))
        };
        let mut complete = Vec::from_iter(prefixes.iter().copied().filter(|prefix| missing(prefix).is_empty()));
        // Of one prefix's spellings, the one that most names agree on stays.
        let uses = |prefix: &str| globals.iter().filter(|global| global.name.starts_with(prefix)).count();
        complete.sort_by_key(|prefix| (prefix.to_lowercase(), Reverse(uses(prefix))));
        complete.dedup_by_key(|prefix| prefix.to_lowercase());
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let own = complete.iter().filter(|prefix| !prefix.is_empty() && stem.starts_with(&prefix.to_lowercase()));
        match (&complete[..], own.max_by_key(|prefix| prefix.len())) {
            ([prefix], _) | (_, Some(prefix)) => Ok(Names::under(globals, prefix)),
            ([], _) => {
                let fewest = prefixes.iter().map(|prefix| missing(prefix)).min_by_key(Vec::len);
                Err(format!("it does not define {}", fewest.unwrap_or_else(|| missing("")).join(" or ")))
            }
            _ => {
                Err(format!("it defines players under the prefixes {complete:?}; name the file after the one to enter"))
            }
        }
    }

    fn with_near_names(mut self, globals: &[Global]) -> Names {
        for function in Function::ALL {
            let unclaimed = globals.iter().filter(|global| self.function_named(&global.name).is_none());
            let near = unclaimed.filter_map(|global| Some((typos(function, &self.prefix, global)?, global)));
            if let Some((_, global)) = near.min_by_key(|&(typos, _)| typos) {
                self.functions.entry(function).or_insert_with(|| global.clone());
            }
        }
        self
    }

    fn under(globals: &[Global], prefix: &str) -> Names {
        let found = |function| Some((function, find(globals, prefix, function)?.clone()));
        Names { prefix: prefix.into(), functions: Function::ALL.into_iter().filter_map(found).collect() }
    }

    /// The program's definition of a function.
    pub fn global(&self, function: Function) -> Option<&Global> {
        self.functions.get(&function)
    }

    /// Whether the program has the function, and it takes this many arguments.
    pub fn accepts(&self, function: Function, count: usize) -> bool {
        self.global(function).and_then(|global| global.arity).is_some_and(|arity| arity.accepts(count))
    }

    /// The name that the assignment gives to a function or to `Game`.
    pub fn proper(&self, unprefixed: impl ToString) -> String {
        format!("{}{}", self.prefix, unprefixed.to_string())
    }

    /// The name that the program uses, or else the proper one.
    pub fn of(&self, function: Function) -> String {
        self.global(function).map_or_else(|| self.proper(function), |global| global.name.clone())
    }

    /// Whether the program spells a function as the assignment for this game does.
    pub fn is_proper(&self, function: Function, game: Game) -> bool {
        self.of(function).strip_prefix(&self.prefix).is_some_and(|rest| function.is_spelt(rest, game))
    }

    /// Which of the assignment's functions a global is.
    pub fn function_named(&self, name: &str) -> Option<Function> {
        self.functions.iter().find(|(_, global)| global.name == name).map(|(&function, _)| function)
    }
}

/// The function under its proper name, or else under one that differs from that only in letter case.
fn find<'a>(globals: &'a [Global], prefix: &str, function: Function) -> Option<&'a Global> {
    let wanted = format!("{prefix}{function}");
    let mut functions = globals.iter().filter(|global| global.arity.is_some());
    let exact = functions.clone().find(|global| global.name == wanted);
    exact.or_else(|| functions.find(|global| global.name.to_lowercase() == wanted.to_lowercase()))
}

/// What stands before a function's name, in any letter case, if the global is a function that ends in it.
fn prefix_before(global: &Global, function: Function) -> Option<&str> {
    global.arity.and(function.prefix_in(&global.name))
}

fn commonest_prefix(globals: &[Global]) -> Option<&str> {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for global in globals {
        // From the end, so that WillWinP is tried before the WinP within it.
        let prefix = Function::ALL.into_iter().rev().find_map(|function| prefix_before(global, function));
        prefix.into_iter().for_each(|prefix| *votes.entry(prefix).or_default() += 1);
    }
    votes.into_iter().rev().max_by_key(|&(_, count)| count).map(|(prefix, _)| prefix)
}

/// How many typing mistakes turn the function's name into this global's, if it can have been meant as that function.
fn typos(function: Function, prefix: &str, global: &Global) -> Option<usize> {
    global.arity.filter(|&arity| function.can_have(arity))?;
    let (wanted, prefix) = (letters(&function.to_string()), letters(prefix));
    let name = letters(&global.name.replace('?', "p"));
    let after_prefix = name.strip_prefix(&prefix).map(|rest| strsim::osa_distance(rest, &wanted));
    let has_other_prefix =
        name.strip_suffix(&wanted).is_some_and(|other| other.is_empty() || strsim::osa_distance(other, &prefix) <= 1);
    after_prefix.filter(|&typos| typos <= 1 + wanted.len() / 10).or(has_other_prefix.then_some(2))
}

fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Arity;

    fn globals(names: &str) -> Vec<Global> {
        let global =
            |name: &str| Global { name: name.into(), arity: Some(Arity::at_least(0)), assigned: false, line: None };
        names.split(' ').map(global).collect()
    }

    fn prefix_among(names: &str, file: &str) -> Result<String, String> {
        Names::complete(&globals(names), Path::new(file), None).map(|names| names.prefix)
    }

    fn closest(names: &str) -> Names {
        let globals = globals(names);
        Names::under(&globals, commonest_prefix(&globals).unwrap()).with_near_names(&globals)
    }

    #[test]
    fn the_prefix_is_the_one_with_all_three_functions() {
        assert_eq!(prefix_among("StartGame MarkMove MakeMove", "x").unwrap(), "");
        assert_eq!(prefix_among("ABStartGame ABMarkMove abmakemove ABTryMarkMove", "x").unwrap(), "AB");
        assert_eq!(prefix_among("éStartGame éMarkMove éMakeMove ééééé", "x").unwrap(), "é");
    }

    #[test]
    fn the_file_name_chooses_between_two_players() {
        let names = "AStartGame AMarkMove AMakeMove BStartGame BMarkMove BMakeMove";
        assert_eq!(prefix_among(names, "all/b-final.scm").unwrap(), "B");
        assert!(prefix_among(names, "final").unwrap_err().contains(r#"["A", "B"]"#));
    }

    #[test]
    fn what_is_missing_is_named() {
        assert_eq!(prefix_among("ABStartGame ABMarkMove", "x").unwrap_err(), "it does not define ABMakeMove");
        assert_eq!(prefix_among("f", "x").unwrap_err(), "it does not define StartGame or MarkMove or MakeMove");
    }

    #[test]
    fn near_names_are_found() {
        for typo in ["ABLegalMove", "ablegalmovep", "AB-legal-move?", "ABLeaglMoveP", "LegalMoveP", "BALegalMoveP"] {
            assert_eq!(closest(&format!("ABStartGame ABWinP {typo}")).of(Function::LegalMoveP), typo);
        }
    }

    #[test]
    fn helpers_and_the_other_functions_are_not_taken_for_a_missing_one() {
        let names = closest("ABStartGame ABMarkMove ABWillWinP ABWinner ABRowWinP ABShowRow ABMakeMoves2x");
        assert_eq!(
            Vec::from_iter(names.functions.into_keys()),
            [Function::StartGame, Function::MarkMove, Function::WillWinP]
        );
    }

    #[test]
    fn the_connect_four_sheets_own_spellings_are_right_only_there() {
        let names = closest("ABLegalmoveP ABWillWInP");
        let proper = |game| [Function::LegalMoveP, Function::WillWinP].map(|function| names.is_proper(function, game));
        assert_eq!((proper(Game::CONNECT_FOUR), proper(Game::QUBIC)), ([true; 2], [false; 2]));
    }
}
