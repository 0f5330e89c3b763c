//! The assignment's five restrictions on how a program is written.

use std::collections::BTreeSet;

use super::outline::{Mention, Outline};
use super::{Config, Finding, Function, Names, Rule, Severity};
use crate::entrant::Global;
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
            for (mention, summary) in breaches.into_iter().filter(|(it, text)| seen.insert((it.line, text.clone()))) {
                let owner = mention.within.as_ref().unwrap_or(&mention.name);
                let (function, line) = (self.names.function_named(owner), Some(mention.line));
                findings.push(Finding { function, line, ..Finding::new(rule, severity, &summary) });
            }
            if let Some(&line) = self.outline.gaps.first() {
                let summary = "not checked in full: this form is faulty, or brings in code from elsewhere";
                findings.push(Finding { line: Some(line), ..Finding::new(rule, Severity::Unchecked, summary) });
            }
        }
        findings
    }

    fn mentions(&self) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.outline.mentions.iter()
    }

    fn forms(&self, names: &'a [&str]) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.mentions().filter(|it| (it.role, it.target) == (Role::Form, Target::BuiltIn) && names.contains(&&*it.name))
    }

    fn prefix(&self) -> Vec<Breach<'a>> {
        let prefix = self.names.proper("");
        let definitions = self.mentions().filter(|it| it.defines_global());
        if prefix.is_empty() {
            let summary = "the names have no prefix; start each function and the global with your initials";
            return definitions.take(1).map(|first| (first, summary.into())).collect();
        }
        let lacking = definitions.filter(|it| !it.name.starts_with(&prefix));
        lacking.map(|it| (it, format!("{} does not start with {prefix}", it.name))).collect()
    }

    /// The definitions of globals that are no functions. `(define XXXFirst car)` defines a function.
    fn global_variables(&self) -> impl Iterator<Item = &'a Mention> {
        let is_function = |name: &str| self.globals.iter().any(|it| it.name == name && it.arity.is_some());
        let variables = self.mentions().filter(|it| it.defines_global() && it.role == Role::VariableDefinition);
        variables.filter(move |it| !is_function(&it.name))
    }

    /// The name of the one variable: the proper one, or else what the program has in its place.
    fn game_variable(&self) -> String {
        let proper = self.names.proper("Game");
        let assigned = |name: &str| self.globals.iter().any(|it| it.name == name && it.assigned);
        let unlikeness = |name: &str| (name != proper, !name.to_lowercase().contains("game"), !assigned(name));
        let likeliest = self.global_variables().map(|it| &it.name).min_by_key(|name| unlikeness(name));
        likeliest.filter(|name| unlikeness(name) != (true, true, true)).cloned().unwrap_or(proper)
    }

    fn variables(&self) -> Vec<Breach<'a>> {
        let (proper, game) = (self.names.proper("Game"), self.game_variable());
        let globals = self.global_variables().filter(|it| it.name != proper).map(|it| match it.name == game {
            true => (it, format!("the one variable must be named {proper}, not {game}")),
            false => (it, format!("{} is a global variable, and only {proper} is allowed", it.name)),
        });
        let advice = "pass the value to a helper as a parameter instead";
        let forms = self.forms(&BINDING_FORMS).map(|it| (it, format!("{} makes variables; {advice}", it.name)));
        let locals = self.mentions().filter(|it| (it.role, it.target) == (Role::VariableDefinition, Target::Local));
        let locals = locals.map(|it| (it, format!("{} is a local variable; {advice}", it.name)));
        globals.chain(forms).chain(locals).collect()
    }

    fn set(&self) -> Vec<Breach<'a>> {
        let [start, mark] = [Function::StartGame, Function::MarkMove].map(|function| self.names.of(function));
        let (game, mut spent) = (self.game_variable(), BTreeSet::new());
        let fault = |it: &'a Mention| match it.within.as_ref().filter(|&owner| [&start, &mark].contains(&owner)) {
            None => Some((it, format!("set! belongs only in {start} and {mark}, not {}", place(it)))),
            Some(_) if it.name != game || it.target != Target::Global => {
                Some((it, format!("set! may change only the global {game}, not {}", it.name)))
            }
            Some(owner) => (!spent.insert(owner)).then(|| (it, format!("{owner} may use set! only once"))),
        };
        self.mentions().filter(|it| it.role == Role::Assignment).filter_map(fault).collect()
    }

    fn begin(&self) -> Vec<Breach<'a>> {
        let [start, mark, show] =
            [Function::StartGame, Function::MarkMove, Function::ShowGame].map(|it| self.names.of(it));
        let drawing = self.outline.reachable([show.clone()], None);
        let playing = self.outline.reachable(Function::ALL.map(|function| self.names.of(function)), Some(&show));
        let may = |owner: &String| {
            [&start, &mark, &show].contains(&owner) || drawing.contains(owner) && !playing.contains(owner)
        };
        let places = format!("{start}, {mark}, {show} and helpers that only {show} uses");
        let stray = self.forms(&["begin"]).filter(|it| !it.within.as_ref().is_some_and(may));
        stray.map(|it| (it, format!("begin belongs only in {places}, not {}", place(it)))).collect()
    }

    fn builtins(&self) -> Vec<Breach<'a>> {
        let written = self.mentions().filter(|it| it.defines_global()).map(|it| &it.name);
        let defined: BTreeSet<_> = written.chain(self.globals.iter().map(|it| &it.name)).collect();
        let reported = |name: &str| BINDING_FORMS.contains(&name) && self.config.severity(Rule::Variables).is_some();
        let fault = |it: &'a Mention| match (it.target, it.role) {
            // A module needs `provide` to be of any use.
            _ if self.config.allows(&it.name) || reported(&it.name) || it.name == "provide" => None,
            (Target::BuiltIn, _) => Some((it, format!("{} is not among the allowed built-ins", it.name))),
            (Target::BeyondRacket, _) => Some((
                it,
                format!("{} is not among the allowed built-ins, and DrRacket does not have it built in", it.name),
            )),
            (Target::Global, Role::Reference) if !defined.contains(&it.name) && self.outline.gaps.is_empty() => {
                Some((it, format!("{} is neither defined in this file nor an allowed built-in", it.name)))
            }
            _ => None,
        };
        self.mentions().filter_map(fault).collect()
    }
}

fn place(mention: &Mention) -> String {
    mention.within.as_ref().map_or("at the top level".into(), |owner| format!("in {owner}"))
}
