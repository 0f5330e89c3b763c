//! Names that are undefined or defined twice, and calls with the wrong number of arguments.

use std::collections::{BTreeMap, HashSet};

use super::exports::{self, Export, PRETTY_BIG_CONSTANTS};
use crate::entrant::Global;
use crate::syntax::{Arity, Call, Datum, Diagnostic, Language, Program, Role, Target, Use, library_name, mistakes};

/// What the names of one program can mean in DrRacket.
pub struct Namespace<'a> {
    pub language: Language,
    pub is_module: bool,
    /// If so, a name that Racket lacks could be one of them.
    pub has_hidden_definitions: bool,
    /// The required libraries, which come before the language, and then the language.
    modules: Vec<String>,
    /// If so, any name could come from there.
    has_unknown_library: bool,
    /// What the program defines or gets from its other files, with each function's arity.
    own: BTreeMap<&'a str, Option<Arity>>,
}

impl<'a> Namespace<'a> {
    /// For `files` that share their names, the first of which gives the language.
    ///
    /// `globals` are those that they have once they are loaded, if that is known.
    pub fn new(files: &[&Program], definitions: &[&'a Use], globals: &[&'a Global]) -> Namespace<'a> {
        let forms = files.iter().flat_map(|file| &file.forms).filter_map(Datum::as_form);
        let requires = forms.filter(|(head, _)| matches!(*head, "require" | "#%require"));
        let libraries: Vec<_> = requires.flat_map(|(_, specifications)| specifications).map(library).collect();
        // What a required file provides shows only in the globals.
        let is_unknown =
            |library: &Option<String>| library.as_ref().map_or(globals.is_empty(), |name| !exports::is_known(name));
        let has_unknown_library = libraries.iter().any(is_unknown);
        let language = files[0].source.language();
        let mut modules: Vec<_> = libraries.into_iter().flatten().collect();
        modules.push(language.module_path().into());
        let known = globals.iter().map(|global| (global.name.as_str(), global.arity.filter(|_| !global.assigned)));
        let own = definitions.iter().map(|used| (&*used.name, None)).chain(known).collect();
        Namespace {
            language,
            is_module: is_module(files[0]),
            has_hidden_definitions: false,
            modules,
            has_unknown_library,
            own,
        }
    }

    fn export(&self, name: &str) -> Option<&'static Export> {
        // Pretty Big's `struct` belongs to its units, and makes no structure.
        let means_otherwise = |module: &&String| name == "struct" && *module == Language::PrettyBig.module_path();
        self.modules.iter().filter(|module| !means_otherwise(module)).find_map(|module| exports::find(module, name))
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.own.contains_key(name)
    }

    /// The complaint about a use of a name that DrRacket would not know.
    pub fn unknown(&self, used: &Use) -> Option<Diagnostic> {
        let name = &*used.name;
        let is_own = self.is_own(name) || used.role == Role::Form && used.target == Target::Global;
        if used.target == Target::Local || is_own || self.has_unknown_library || self.export(name).is_some() {
            return None;
        }
        Some(match exports::library_with(name) {
            _ if used.target == Target::Global && self.has_hidden_definitions => return None,
            None if used.target == Target::Global => {
                let notes = mistakes::undefined_note(name, &used.span, self.own.keys().copied()).into_iter().collect();
                Diagnostic { notes, ..used.span.diagnostic(format!("{name} is not defined")) }
            }
            library => {
                let remedy = library.map_or("do without it".into(), |library| format!("add (require {library})"));
                used.span.diagnostic(format!("{} has no {name}, so DrRacket would stop here; {remedy}", self.language))
            }
        })
    }

    /// The definitions that DrRacket would refuse.
    pub fn redefinitions<'u>(&self, definitions: impl Iterator<Item = &'u Use>) -> Vec<Diagnostic> {
        let language = self.language;
        let mut seen = HashSet::new();
        let refusal = |used: &Use| {
            let name = &used.name;
            let is_fixed = match language {
                Language::PrettyBig => !self.is_module && exports::find(PRETTY_BIG_CONSTANTS, name).is_some(),
                _ => language.is_teaching() && self.export(name).is_some(),
            };
            let message = match seen.insert(name.clone()) {
                _ if is_fixed => {
                    format!("{name} is built in, and DrRacket refuses to define it again in {language}; rename yours")
                }
                false if self.is_module => format!("{name} is defined a second time, which {language} refuses"),
                _ => return None,
            };
            Some(used.span.diagnostic(message))
        };
        definitions.filter_map(refusal).collect()
    }

    pub fn wrong_argument_count(&self, call: &Call) -> Option<Diagnostic> {
        let of_global = || self.own.get(&*call.name).copied().unwrap_or_else(|| self.export(&call.name)?.arity);
        let arity = call.local_arity.or_else(of_global).filter(|arity| !arity.accepts(call.arguments))?;
        Some(call.span.diagnostic(format!("{} takes {arity}, and is called with {}", call.name, call.arguments)))
    }
}

/// Whether a program is compiled as a whole, and not form by form as at a prompt.
pub fn is_module(program: &Program) -> bool {
    program.is_module && program.source.language() != Language::RacketLoad
}

/// The library that a `require` specification takes names from, unless it names a file.
fn library(specification: &Datum) -> Option<String> {
    match specification.as_form() {
        Some(("file", _)) => None,
        Some(("only-in" | "except-in", [inner, ..])) => library(inner),
        _ => specification.as_string().is_none().then(|| library_name(specification)),
    }
}
