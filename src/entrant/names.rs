//! Finds a player's functions among its program's globals, however they are spelt.

use std::collections::BTreeMap;

use super::{Entrant, Function, Global};
use crate::board::Game;
use crate::course::{PLACEHOLDER, Spelling};
use crate::submission::{LoadedPlayers, NoPlayer, Sources};
use crate::syntax::lexemes;

/// What a program calls the things that the assignment asks for.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub prefix: String,
    spelling: Spelling,
    functions: BTreeMap<Function, Global>,
}

impl Names {
    /// The names of a program that has all of [`Function::TO_PLAY`], or why it can't play. Only letter case may differ.
    pub fn of_player(entrant: &Entrant) -> Result<Names, NoPlayer> {
        let Entrant { globals, sources, .. } = entrant;
        Ok(Names::under(globals, players(globals, sources, &sources.spelling).entrant()?, &sources.spelling))
    }

    /// Like [`Names::of_player`], for a program that may lack functions or misspell them. It is `None` if it has none.
    pub fn closest(globals: &[Global], sources: &Sources) -> Option<Names> {
        // A program with only the original names is still checked in a course that has changed them all.
        let prefix_by = |spelling: &Spelling| players(globals, sources, spelling).closest().map(String::from);
        let prefix = prefix_by(&sources.spelling).or_else(|| prefix_by(&Spelling::default()))?;
        Some(Names::under(globals, &prefix, &sources.spelling).with_near_names(globals))
    }

    fn with_near_names(mut self, globals: &[Global]) -> Names {
        for function in Function::ALL {
            let unclaimed = globals.iter().filter(|global| self.function_named(&global.name).is_none());
            let callable = unclaimed.filter(|global| global.arity.is_some_and(|arity| function.can_have(arity)));
            let meant = [self.spelling.of(function), function.to_string()];
            let fewest = |name: &str| meant.iter().filter_map(|meant| typos(meant, &self.prefix, name)).min();
            let near = callable.filter_map(|global| Some((fewest(&global.name)?, global)));
            if let Some((_, global)) = near.min_by_key(|&(typos, _)| typos) {
                self.functions.entry(function).or_insert_with(|| global.clone());
            }
        }
        self
    }

    fn under(globals: &[Global], prefix: &str, spelling: &Spelling) -> Names {
        let found = |function| Some((function, find(globals, &format!("{prefix}{}", spelling.of(function)))?.clone()));
        let functions = Function::ALL.into_iter().filter_map(found).collect();
        Names { prefix: prefix.into(), spelling: spelling.clone(), functions }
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
    pub fn proper(&self, original: impl ToString) -> String {
        format!("{}{}", self.prefix, self.spelling.of(original))
    }

    /// The name that the program uses, or else the proper one.
    pub fn of(&self, function: Function) -> String {
        if let Some(global) = self.global(function) { global.name.clone() } else { self.proper(function) }
    }

    /// Whether the program spells a function as the assignment for this game does.
    pub fn is_proper(&self, function: Function, game: Game) -> bool {
        self.of(function).strip_prefix(&self.prefix).is_some_and(|rest| {
            let proper = self.spelling.of(function);
            rest == proper || proper == function.to_string() && function.is_misprinted(rest, game)
        })
    }

    /// An instructor's Scheme, with the program's names for those that start with XXX. Those may be the original ones.
    pub fn fill_in(&self, text: &str) -> String {
        let (mut filled, mut done) = (String::new(), 0);
        for lexeme in lexemes(text).unwrap_or_default() {
            let Some(name) = lexeme.text.strip_prefix(PLACEHOLDER).filter(|name| !name.is_empty()) else { continue };
            let is_own = |function: &Function| self.spelling.of(function) == name;
            let is_original = |function: &Function| function.to_string() == name;
            let function = Function::ALL.into_iter().find(is_own).or(Function::ALL.into_iter().find(is_original));
            let start = lexeme.text.as_ptr().addr() - text.as_ptr().addr();
            filled += &text[done..start];
            filled += &if let Some(function) = function { self.of(function) } else { self.proper(name) };
            done = start + lexeme.text.len();
        }
        filled + &text[done..]
    }

    /// Which of the assignment's functions a global is.
    pub fn function_named(&self, name: &str) -> Option<Function> {
        self.functions.iter().find(|(_, global)| global.name == name).map(|(&function, _)| function)
    }
}

fn players(globals: &[Global], sources: &Sources, spelling: &Spelling) -> LoadedPlayers {
    let functions = globals.iter().filter(|global| global.arity.is_some());
    let names: Vec<&str> = functions.map(|global| &*global.name).collect();
    LoadedPlayers::new(&names, sources.main().path.as_ref(), sources.player.as_deref(), spelling)
}

/// The function under its proper name, or else under one that differs from that only in letter case.
fn find<'a>(globals: &'a [Global], wanted: &str) -> Option<&'a Global> {
    let mut functions = globals.iter().filter(|global| global.arity.is_some());
    let exact = functions.clone().find(|global| global.name == wanted);
    exact.or_else(|| functions.find(|global| global.name.to_lowercase() == wanted.to_lowercase()))
}

/// How many typing mistakes turn a function's name into this one, if they are few.
fn typos(meant: &str, prefix: &str, name: &str) -> Option<usize> {
    let wanted = letters(&meant.replace('?', "p"));
    let prefix = letters(prefix);
    let name = letters(&name.replace('?', "p"));
    if let Some(typos) = name.strip_prefix(&prefix).map(|rest| strsim::osa_distance(rest, &wanted))
        && typos <= 1 + wanted.len() / 10
    {
        return Some(typos);
    }
    let other_prefix = name.strip_suffix(&wanted)?;
    (other_prefix.is_empty() || strsim::osa_distance(other_prefix, &prefix) <= 1).then_some(2)
}

fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::syntax::Arity;

    fn players(names: &str, file: &str) -> LoadedPlayers {
        LoadedPlayers::new(&names.split(' ').collect::<Vec<_>>(), Path::new(file), None, &Spelling::default())
    }

    fn prefix_among(names: &str, file: &str) -> Result<String, String> {
        players(names, file).entrant().map(String::from).map_err(|why| why.to_string())
    }

    fn closest(names: &str) -> Names {
        let global =
            |name: &str| Global { name: name.into(), arity: Some(Arity::at_least(0)), assigned: false, line: None };
        let globals: Vec<_> = names.split(' ').map(global).collect();
        Names::under(&globals, players(names, "").closest().unwrap(), &Spelling::default()).with_near_names(&globals)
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
        assert!(names.functions.into_keys().eq([Function::StartGame, Function::MarkMove, Function::WillWinP]));
    }

    #[test]
    fn the_connect_four_sheets_own_spellings_are_right_only_there() {
        let names = closest("ABLegalmoveP ABWillWInP");
        let proper = |game| [Function::LegalMoveP, Function::WillWinP].map(|function| names.is_proper(function, game));
        assert_eq!((proper(Game::CONNECT_FOUR), proper(Game::QUBIC)), ([true; 2], [false; 2]));
    }
}
