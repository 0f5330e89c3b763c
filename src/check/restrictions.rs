//! The assignment's five restrictions on how a program is written.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::language::Lacks;
use super::outline::Outline;
use super::parsed::defines_global;
use super::{Config, Detail, Finding, Rule, Severity};
use crate::entrant::{Function, Global, Names};
use crate::syntax::{Role, Target, Use};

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

/// A use of a name, and what is wrong with it.
type Violation<'a> = (&'a Use, String);

pub struct Restrictions<'a> {
    pub outline: &'a Outline,
    pub names: &'a Names,
    /// What loading the program defined.
    pub globals: &'a [Global],
    pub config: &'a Config,
    pub lacks: &'a Lacks,
}

impl<'a> Restrictions<'a> {
    /// Those of each rule that is not off.
    pub fn violations(&self) -> impl Iterator<Item = (Rule, Severity, Vec<Violation<'a>>)> {
        let rules = [
            (Rule::Prefix, self.prefix()),
            (Rule::Variables, self.variables()),
            (Rule::Set, self.set()),
            (Rule::Begin, self.begin()),
            (Rule::Builtins, self.builtins()),
        ];
        rules.into_iter().filter_map(|(rule, violations)| Some((rule, self.config.severity(rule)?, violations)))
    }

    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (rule, severity, violations) in self.violations() {
            findings.extend(self.findings_of(rule, severity, violations));
            if let Some(gap) = self.outline.gaps.first() {
                let summary = match self.lacks.spoil_a_form() {
                    true => "not checked in full: qubic can't look into this form",
                    false => "not checked in full: this form is faulty, or loads a file that we could not read",
                };
                let finding = Finding::new(rule, Severity::Unchecked, summary).at(Some(gap));
                findings.push(Finding { awaits_instructor: self.lacks.spoil_a_form(), ..finding });
            }
        }
        findings
    }

    /// One for each function. Those about built-ins are merged by name instead.
    fn findings_of(&self, rule: Rule, severity: Severity, violations: Vec<Violation>) -> Vec<Finding> {
        let mut groups: IndexMap<_, (Finding, IndexSet<usize>, IndexSet<String>)> = IndexMap::new();
        for (used, summary) in violations {
            let Some(location) = used.span.location() else { continue };
            let owner = used.within.as_ref().filter(|_| rule != Rule::Builtins && !defines_global(used));
            let key = (location.file.clone(), owner.ok_or((location.line, summary.clone())));
            let (_, lines, summaries) = groups.entry(key).or_insert_with(|| {
                let function = self.names.function_named(used.within.as_ref().unwrap_or(&used.name));
                let finding = Finding { function, ..Finding::new(rule, severity, &summary).at(Some(&location)) };
                (finding, IndexSet::new(), IndexSet::new())
            });
            lines.insert(location.line);
            summaries.insert(summary);
        }
        let merged = |(mut finding, lines, summaries): (Finding, IndexSet<usize>, IndexSet<String>)| {
            finding.add_lines(lines.into_iter().skip(1).collect());
            finding.details.extend(summaries.into_iter().skip(1).map(Detail::Text));
            finding
        };
        groups.into_values().map(merged).collect()
    }

    /// Those that a form made up from a written name are left out, as `struct` makes `struct:point` from `point`.
    fn uses(&self) -> impl Iterator<Item = &'a Use> + use<'a> {
        self.outline.uses.iter().filter(|used| {
            let written = used.span.text();
            *used.name == *written || !used.name.contains(written)
        })
    }

    fn built_in_forms(&self) -> impl Iterator<Item = &'a Use> + use<'a> {
        self.uses().filter(|used| used.role == Role::Form && used.target == Target::BuiltIn)
    }

    fn variable_definitions(&self, target: Target) -> impl Iterator<Item = &'a Use> + use<'a> {
        self.uses().filter(move |used| used.role == Role::VariableDefinition && used.target == target)
    }

    fn global(&self, name: &str) -> Option<&Global> {
        self.globals.iter().find(|global| global.name == name)
    }

    fn prefix(&self) -> Vec<Violation<'a>> {
        let prefix = &self.names.prefix;
        let definitions = self.uses().filter(|used| defines_global(used));
        if prefix.is_empty() {
            let summary = "the names have no prefix; start each function and the global with your initials";
            return definitions.take(1).map(|first| (first, summary.into())).collect();
        }
        // A wrong name for one of the assignment's functions, or for its variable, is charged there.
        let game = (self.config.severity(Rule::Variables) == Some(Severity::Error)).then(|| self.game_variable());
        let is_charged = |name: &str| self.names.function_named(name).is_some() || game.as_deref() == Some(name);
        let lacking = definitions.filter(|used| !used.name.starts_with(prefix) && !is_charged(&used.name));
        lacking.map(|used| (used, format!("{} does not start with {prefix}", used.name))).collect()
    }

    /// `(define XXXFirst car)` defines a function, and is not among them.
    fn global_variables(&self) -> impl Iterator<Item = &'a Use> {
        let definitions = self.variable_definitions(Target::Global);
        definitions.filter(|used| self.global(&used.name).is_none_or(|global| global.arity.is_none()))
    }

    /// The name of the one variable: the proper one, or else what the program has in its place.
    fn game_variable(&self) -> String {
        let proper = self.names.proper("Game");
        let is_assigned = |name: &str| self.global(name).is_some_and(|global| global.assigned);
        let doubts = |name: &str| [name != proper, !name.to_lowercase().contains("game"), !is_assigned(name)];
        match self.global_variables().min_by_key(|used| doubts(&used.name)) {
            Some(likeliest) if doubts(&likeliest.name).contains(&false) => likeliest.name.to_string(),
            _ => proper,
        }
    }

    fn variables(&self) -> Vec<Violation<'a>> {
        let proper = self.names.proper("Game");
        let game = self.game_variable();
        let globals =
            self.global_variables().filter(|used| *used.name != proper).map(|used| match *used.name == game {
                true => (used, format!("the one variable must be named {proper}, not {game}")),
                false => (used, format!("{} is a global variable, and only {proper} is allowed", used.name)),
            });
        let advise = |used: &'a Use, fault| {
            (used, format!("{} {fault}; pass the value to a helper as a parameter instead", used.name))
        };
        let forms = self.built_in_forms().filter(|used| BINDING_FORMS.contains(&&*used.name));
        let locals = self.variable_definitions(Target::Local).map(|used| advise(used, "is a local variable"));
        globals.chain(forms.map(|used| advise(used, "makes variables"))).chain(locals).collect()
    }

    fn set(&self) -> Vec<Violation<'a>> {
        let [start, mark] = [Function::StartGame, Function::MarkMove].map(|function| self.names.of(function));
        let game = self.game_variable();
        let mut have_set = BTreeSet::new();
        let violation = |used: &'a Use| match used.within.as_deref().filter(|&owner| owner == start || owner == mark) {
            None => Some((used, format!("set! belongs only in {start} and {mark}, not {}", place(used)))),
            Some(_) if *used.name != game || used.target != Target::Global => {
                Some((used, format!("set! may change only the global {game}, not {}", used.name)))
            }
            Some(owner) if !have_set.insert(owner) => Some((used, format!("{owner} may use set! only once"))),
            Some(_) => None,
        };
        self.uses().filter(|used| used.role == Role::Assignment).filter_map(violation).collect()
    }

    fn begin(&self) -> Vec<Violation<'a>> {
        let [start, mark, show] =
            [Function::StartGame, Function::MarkMove, Function::ShowGame].map(|function| self.names.of(function));
        let drawing = self.outline.reachable([show.clone()], None);
        let playing = self.outline.reachable(Function::ALL.map(|function| self.names.of(function)), Some(&show));
        let may = |owner: &str| {
            [&*start, &*mark, &*show].contains(&owner) || drawing.contains(owner) && !playing.contains(owner)
        };
        let places = format!("{start}, {mark}, {show} and helpers that only {show} uses");
        let stray =
            self.built_in_forms().filter(|used| &*used.name == "begin" && !used.within.as_deref().is_some_and(may));
        stray.map(|used| (used, format!("begin belongs only in {places}, not {}", place(used)))).collect()
    }

    fn builtins(&self) -> Vec<Violation<'a>> {
        let is_defined = |name: &str| self.outline.definition(name).is_some() || self.global(name).is_some();
        let is_reported = |name: &str| BINDING_FORMS.contains(&name) && self.config.severity(Rule::Variables).is_some();
        let violation = |used: &'a Use| match (used.target, used.role) {
            // A module needs `provide` to be of any use.
            _ if self.config.allows(&used.name) || is_reported(&used.name) || &*used.name == "provide" => None,
            (Target::BuiltIn, _) => Some((used, format!("{} is not among the allowed built-ins", used.name))),
            (Target::Global, Role::Reference) if !is_defined(&used.name) && self.outline.gaps.is_empty() => {
                // The rule `language` tells of a name that is undefined in DrRacket too.
                let is_new = self.lacks.has_name(&used.name) || self.config.severity(Rule::Language).is_none();
                is_new
                    .then(|| (used, format!("{} is neither defined in the program nor an allowed built-in", used.name)))
            }
            _ => None,
        };
        self.uses().filter_map(violation).collect()
    }
}

fn place(used: &Use) -> String {
    if let Some(owner) = &used.within { format!("in {owner}") } else { "at the top level".into() }
}
