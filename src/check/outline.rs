//! What a program's text says, without running it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use crate::entrant::Value;
use crate::host;
use crate::syntax::{Datum, Diagnostic, Files, Kind, Program, Role, Target, Use};

/// One written use of a name.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: String,
    pub role: Role,
    pub target: Target,
    /// The top-level definition that it stands in.
    pub within: Option<String>,
    pub line: usize,
}

impl Mention {
    pub fn defines_global(&self) -> bool {
        self.target == Target::Global && matches!(self.role, Role::FunctionDefinition | Role::VariableDefinition)
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    pub mentions: Vec<Mention>,
    /// The lines of the top-level forms that do more than define names.
    pub commands: Vec<usize>,
    /// The lines of the forms that could not be looked into: faulty ones, and those that bring in other files.
    pub gaps: Vec<usize>,
    /// The constants that could be markers, in order of appearance.
    pub constants: Vec<Value>,
}

impl Outline {
    /// Reads this file alone, since the checker itself is not confined.
    pub fn read(path: &Path) -> io::Result<Result<Outline, Diagnostic>> {
        host::on_large_stack(0, || Ok(Outline::of(&Program::read(&Files::Disk.read(path)?)?)))
    }

    fn of(program: &Program) -> Outline {
        let mut expander = host::built_in_names(Files::Only(BTreeMap::new()));
        let (uses, errors) = expander.survey(&program.forms);
        let mut outline = Outline { gaps: errors.iter().filter_map(Diagnostic::line).collect(), ..Outline::default() };
        outline.mentions.extend(uses.iter().filter(|it| !it.span.is_library()).map(mention));
        for form in &program.forms {
            match form.as_form() {
                Some(("load" | "load-relative", _)) => outline.gaps.push(form.span.line()),
                // A library that only Racket has hides none of the program's own code.
                Some(("require", _)) if !form.to_string().contains('"') => {
                    outline.gaps.retain(|&it| it != form.span.line())
                }
                _ if !form.children().is_empty() && !expander.is_definition(form) => {
                    outline.commands.push(form.span.line())
                }
                _ => {}
            }
            outline.collect_constants(form, false);
        }
        outline
    }

    fn collect_constants(&mut self, datum: &Datum, quoted: bool) {
        const MOST: usize = 200;
        let constant = match &datum.kind {
            Kind::Character(character) => Some(Value::Character(*character)),
            Kind::Number(number) => number.to_string().parse().ok().map(Value::Integer),
            Kind::String(text) if text.chars().count() <= 12 => Some(Value::String(text.to_string())),
            Kind::Symbol(identifier) if quoted => Some(Value::Symbol(identifier.name.to_string())),
            _ => None,
        };
        if self.constants.len() < MOST {
            self.constants.extend(constant.filter(|it| !self.constants.contains(it)));
        }
        match datum.as_form() {
            Some(("quote" | "quasiquote", operands)) => operands.iter().for_each(|it| self.collect_constants(it, true)),
            _ => datum.children().iter().for_each(|child| self.collect_constants(child, quoted)),
        }
    }

    /// Whether a function might call `random`, for all that this text shows.
    pub fn may_use_chance(&self, function: &str) -> bool {
        let used = self.reachable([function.into()], None);
        let is_chance = |it: &Mention| {
            matches!(&*it.name, "random" | "shuffle") && it.within.as_ref().is_none_or(|it| used.contains(it))
        };
        self.mentions.is_empty() || !self.gaps.is_empty() || self.mentions.iter().any(is_chance)
    }

    /// The roots, and the globals that they use directly or through others. `barrier` is not looked into.
    pub fn reachable(&self, roots: impl IntoIterator<Item = String>, barrier: Option<&str>) -> BTreeSet<String> {
        let mut used_by: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for mention in self.mentions.iter().filter(|it| it.target == Target::Global) {
            if let Some(user) = mention.within.as_deref().filter(|&user| Some(user) != barrier) {
                used_by.entry(user).or_default().push(mention.name.clone());
            }
        }
        let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(name) = waiting.pop() {
            waiting.extend(used_by.remove(&*name).unwrap_or_default());
            reached.insert(name);
        }
        reached
    }
}

fn mention(it: &Use) -> Mention {
    let within = it.within.as_deref().map(String::from);
    Mention { name: it.name.to_string(), role: it.role, target: it.target, within, line: it.span.line() }
}
