//! Finds the assignment's functions in a program, under their right names or near ones.

use std::collections::BTreeMap;

use super::Function;
use crate::entrant::{self, Game, Global};

/// What a program calls the things that the assignment asks for.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// `None` if the program has none of the functions.
    pub prefix: Option<String>,
    pub functions: BTreeMap<Function, Global>,
}

impl Names {
    pub fn among(globals: &[Global], stem: &str) -> Names {
        let Some(prefix) = entrant::prefix(globals, stem).ok().or_else(|| commonest_prefix(globals)) else {
            return Names::default();
        };
        let same = |it: Function| Some((it, entrant::function(globals, &prefix, &it.to_string())?.clone()));
        let mut functions: BTreeMap<_, _> = Function::ALL.into_iter().filter_map(same).collect();
        for function in Function::ALL {
            let unclaimed = globals.iter().filter(|global| functions.values().all(|it| it.name != global.name));
            let near = unclaimed.filter_map(|global| Some((distance(function, &prefix, global)?, global)));
            if let Some((_, global)) = near.min_by_key(|(distance, _)| *distance) {
                functions.entry(function).or_insert_with(|| global.clone());
            }
        }
        Names { prefix: Some(prefix), functions }
    }

    /// The name that the assignment gives to a function or to `Game`.
    pub fn proper(&self, unprefixed: impl ToString) -> String {
        format!("{}{}", self.prefix.as_deref().unwrap_or_default(), unprefixed.to_string())
    }

    /// The name that the program uses, or else the proper one.
    pub fn of(&self, function: Function) -> String {
        self.functions.get(&function).map_or_else(|| self.proper(function), |global| global.name.clone())
    }

    pub fn is_proper(&self, function: Function, game: Game) -> bool {
        self.of(function).strip_prefix(&self.proper("")).is_some_and(|rest| function.is_spelt(rest, game))
    }

    pub fn function_named(&self, name: &str) -> Option<Function> {
        self.functions.iter().find(|(_, global)| global.name == name).map(|(&function, _)| function)
    }
}

/// The prefix that most of the functions have, for a program that lacks some.
fn commonest_prefix(globals: &[Global]) -> Option<String> {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for global in globals {
        // From the end, so that WillWinP is tried before the WinP within it.
        let prefix = Function::ALL.iter().rev().find_map(|it| entrant::prefix_before(global, &it.to_string()));
        prefix.into_iter().for_each(|prefix| *votes.entry(prefix).or_default() += 1);
    }
    votes.into_iter().rev().max_by_key(|&(_, count)| count).map(|(prefix, _)| prefix.into())
}

/// How many slips of the pen turn the function's name into this global's, if it can have been meant as that function.
fn distance(function: Function, prefix: &str, global: &Global) -> Option<usize> {
    let arity = global.arity.filter(|arity| function.arities().iter().any(|&count| arity.accepts(count)));
    let wanted = letters(&function.to_string());
    let name = letters(&global.name.replace('?', "p"));
    let own = name.strip_prefix(&letters(prefix)).map(|rest| strsim::osa_distance(rest, &wanted));
    let under_another_prefix =
        name.strip_suffix(&wanted).filter(|other| strsim::osa_distance(other, &letters(prefix)) <= 1);
    let slips = own.filter(|&slips| slips <= 1 + wanted.len() / 10);
    arity.and(slips.or((name == wanted || under_another_prefix.is_some()).then_some(2)))
}

fn letters(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Arity;

    fn among(names: &str) -> Names {
        let global =
            |name: &str| Global { name: name.into(), arity: Some(Arity::at_least(0)), assigned: false, line: None };
        Names::among(&names.split(' ').map(global).collect::<Vec<_>>(), "file")
    }

    #[test]
    fn near_names_are_found() {
        for slip in ["ABLegalMove", "ablegalmovep", "AB-legal-move?", "ABLeaglMoveP", "LegalMoveP", "BALegalMoveP"] {
            assert_eq!(among(&format!("ABStartGame ABWinP {slip}")).of(Function::LegalMoveP), slip);
        }
    }

    #[test]
    fn helpers_and_the_other_functions_are_not_taken_for_a_missing_one() {
        let names = among("ABStartGame ABMarkMove ABWillWinP ABWinner ABRowWinP ABShowRow ABMakeMoves2x");
        assert_eq!(
            Vec::from_iter(names.functions.into_keys()),
            [Function::StartGame, Function::MarkMove, Function::WillWinP]
        );
    }

    #[test]
    fn the_connect_four_sheets_own_spellings_are_right_only_there() {
        let names = among("ABLegalmoveP ABWillWInP");
        let proper = |game| [Function::LegalMoveP, Function::WillWinP].map(|function| names.is_proper(function, game));
        assert_eq!((proper(Game::Connect4), proper(Game::Qubic)), ([true; 2], [false; 2]));
    }
}
