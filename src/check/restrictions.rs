//! The assignment's five restrictions on how a program is written.

use std::collections::BTreeSet;

use super::outline::{Mention, Outline};
use super::{Config, Finding, Rule, Severity};
use crate::entrant::{Function, Global, Names};
use crate::syntax::{Role, Target};

const BINDING_FORMS: [&str; 11] = [
    "let",
    "let*",
    "letrec",
    "letrec*",
    "let-values",
    "let*-values",
    "letrec-values",
    "fluid-let",
    "match-let",
    "match-let*",
    "do",
];

/// A mention, and what is wrong with it.
type Breach<'a> = (&'a Mention, String);

pub struct Restrictions<'a> {
    pub outline: &'a Outline,
    pub names: &'a Names,
    /// What loading the program defined.
    pub globals: &'a [Global],
    pub config: &'a Config,
}

impl<'a> Restrictions<'a> {
    pub fn findings(&self) -> Vec<Finding> {
        let rules = [
            (Rule::Prefix, self.prefix()),
            (Rule::Variables, self.variables()),
            (Rule::Set, self.set()),
            (Rule::Begin, self.begin()),
            (Rule::Builtins, self.builtins()),
        ];
        let mut findings = Vec::new();
        for (rule, breaches) in rules {
            let Some(severity) = self.config.severity(rule) else { continue };
            let mut seen = BTreeSet::new();
            for (Mention { name, within, location, .. }, summary) in breaches {
                if seen.insert((&location.file, location.line, summary.clone())) {
                    let function = self.names.function_named(within.as_ref().unwrap_or(name));
                    findings.push(Finding { function, ..Finding::new(rule, severity, &summary).at(Some(location)) });
                }
            }
            if let Some(gap) = self.outline.gaps.first() {
                let summary = "not checked in full: this form is faulty, or loads a file that we could not read";
                findings.push(Finding::new(rule, Severity::Unchecked, summary).at(Some(gap)));
            }
        }
        findings
    }

    fn mentions(&self) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.outline.mentions.iter().filter(|mention| !mention.is_derived)
    }

    fn forms(&self, names: &'a [&str]) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.mentions().filter(|mention| {
            (mention.role, mention.target) == (Role::Form, Target::BuiltIn) && names.contains(&&*mention.name)
        })
    }

    fn prefix(&self) -> Vec<Breach<'a>> {
        let prefix = &self.names.prefix;
        let definitions = self.mentions().filter(|mention| mention.defines_global());
        if prefix.is_empty() {
            let summary = "the names have no prefix; start each function and the global with your initials";
            return definitions.take(1).map(|first| (first, summary.into())).collect();
        }
        let lacking = definitions.filter(|mention| !mention.name.starts_with(prefix));
        lacking.map(|mention| (mention, format!("{} does not start with {prefix}", mention.name))).collect()
    }

    /// The definitions of globals that are no functions. `(define XXXFirst car)` defines a function.
    fn global_variables(&self) -> impl Iterator<Item = &'a Mention> {
        let is_function = |name: &str| self.globals.iter().any(|global| global.name == name && global.arity.is_some());
        let variables =
            self.mentions().filter(|mention| mention.defines_global() && mention.role == Role::VariableDefinition);
        variables.filter(move |mention| !is_function(&mention.name))
    }

    /// The name of the one variable: the proper one, or else what the program has in its place.
    fn game_variable(&self) -> String {
        let proper = self.names.proper("Game");
        let assigned = |name: &str| self.globals.iter().any(|global| global.name == name && global.assigned);
        let unlikeness = |name: &str| (name != proper, !name.to_lowercase().contains("game"), !assigned(name));
        let likeliest = self.global_variables().map(|mention| &mention.name).min_by_key(|name| unlikeness(name));
        likeliest.filter(|name| unlikeness(name) != (true, true, true)).cloned().unwrap_or(proper)
    }

    fn variables(&self) -> Vec<Breach<'a>> {
        let (proper, game) = (self.names.proper("Game"), self.game_variable());
        let globals = self.global_variables().filter(|mention| mention.name != proper).map(|mention| {
            match mention.name == game {
                true => (mention, format!("the one variable must be named {proper}, not {game}")),
                false => (mention, format!("{} is a global variable, and only {proper} is allowed", mention.name)),
            }
        });
        let advice = "pass the value to a helper as a parameter instead";
        let forms =
            self.forms(&BINDING_FORMS).map(|mention| (mention, format!("{} makes variables; {advice}", mention.name)));
        let locals = self
            .mentions()
            .filter(|mention| (mention.role, mention.target) == (Role::VariableDefinition, Target::Local));
        let locals = locals.map(|mention| (mention, format!("{} is a local variable; {advice}", mention.name)));
        globals.chain(forms).chain(locals).collect()
    }

    fn set(&self) -> Vec<Breach<'a>> {
        let [start, mark] = [Function::StartGame, Function::MarkMove].map(|function| self.names.of(function));
        let (game, mut have_set) = (self.game_variable(), BTreeSet::new());
        let fault =
            |mention: &'a Mention| match mention.within.as_ref().filter(|&owner| [&start, &mark].contains(&owner)) {
                None => Some((mention, format!("set! belongs only in {start} and {mark}, not {}", place(mention)))),
                Some(_) if mention.name != game || mention.target != Target::Global => {
                    Some((mention, format!("set! may change only the global {game}, not {}", mention.name)))
                }
                Some(owner) => (!have_set.insert(owner)).then(|| (mention, format!("{owner} may use set! only once"))),
            };
        self.mentions().filter(|mention| mention.role == Role::Assignment).filter_map(fault).collect()
    }

    fn begin(&self) -> Vec<Breach<'a>> {
        let [start, mark, show] =
            [Function::StartGame, Function::MarkMove, Function::ShowGame].map(|function| self.names.of(function));
        let drawing = self.outline.reachable([show.clone()], None);
        let playing = self.outline.reachable(Function::ALL.map(|function| self.names.of(function)), Some(&show));
        let may = |owner: &String| {
            [&start, &mark, &show].contains(&owner) || drawing.contains(owner) && !playing.contains(owner)
        };
        let places = format!("{start}, {mark}, {show} and helpers that only {show} uses");
        let stray = self.forms(&["begin"]).filter(|mention| !mention.within.as_ref().is_some_and(may));
        stray.map(|mention| (mention, format!("begin belongs only in {places}, not {}", place(mention)))).collect()
    }

    fn builtins(&self) -> Vec<Breach<'a>> {
        let written =
            self.outline.mentions.iter().filter(|mention| mention.defines_global()).map(|mention| &mention.name);
        let defined: BTreeSet<_> = written.chain(self.globals.iter().map(|global| &global.name)).collect();
        let reported = |name: &str| BINDING_FORMS.contains(&name) && self.config.severity(Rule::Variables).is_some();
        let fault = |mention: &'a Mention| match (mention.target, mention.role) {
            // A module needs `provide` to be of any use.
            _ if self.config.allows(&mention.name) || reported(&mention.name) || mention.name == "provide" => None,
            (Target::BuiltIn, _) => Some((mention, format!("{} is not among the allowed built-ins", mention.name))),
            (Target::Global, Role::Reference) if !defined.contains(&mention.name) && self.outline.gaps.is_empty() => {
                Some((mention, format!("{} is neither defined in the program nor an allowed built-in", mention.name)))
            }
            _ => None,
        };
        self.mentions().filter_map(fault).collect()
    }
}

fn place(mention: &Mention) -> String {
    mention.within.as_ref().map_or("at the top level".into(), |owner| format!("in {owner}"))
}
