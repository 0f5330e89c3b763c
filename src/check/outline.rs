//! What a program's text says, without running it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::entrant::WireValue;
use crate::host;
use crate::submission::SourceFile;
use crate::syntax::{Datum, Diagnostic, Files, Kind, Program, Role, Source, Survey, Target, Use, with_stack};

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
    pub constants: Vec<WireValue>,
}

impl Outline {
    /// Reads this file alone, and none that it loads.
    pub fn read(file: &SourceFile) -> Result<Outline, Diagnostic> {
        Ok(Outline::of(&Program::read(&Source::file(Path::new(&file.path), file.text.clone()))?))
    }

    fn of(program: &Program) -> Outline {
        let forms = program.forms_without_tests();
        let mut expander = host::built_in_names(Files::Only(BTreeMap::new()));
        let Survey { uses, errors, .. } = expander.survey(&forms);
        let mut outline = Outline { gaps: errors.iter().filter_map(Diagnostic::line).collect(), ..Outline::default() };
        outline.mentions.extend(uses.iter().filter(|used| !used.span.is_library()).map(mention));
        for form in &forms {
            match form.as_form() {
                Some(("load" | "load-relative", _)) => outline.gaps.push(form.span.line()),
                // A library that only Racket has hides none of the program's own code.
                Some(("require", _)) if !form.to_string().contains('"') => {
                    outline.gaps.retain(|&line| line != form.span.line())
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
            Kind::Character(character) => Some(WireValue::Character(*character)),
            Kind::Number(number) => number.to_string().parse().ok().map(WireValue::Integer),
            Kind::String(text) if text.chars().count() <= 12 => Some(WireValue::String(text.to_string())),
            Kind::Symbol(identifier) if quoted => Some(WireValue::Symbol(identifier.name.to_string())),
            _ => None,
        };
        if self.constants.len() < MOST {
            self.constants.extend(constant.filter(|constant| !self.constants.contains(constant)));
        }
        let (parts, quoted) = match datum.as_form() {
            Some(("quote" | "quasiquote", operands)) => (operands, true),
            _ => (datum.children(), quoted),
        };
        with_stack(|| parts.iter().for_each(|part| self.collect_constants(part, quoted)));
    }

    /// Whether a function might call `random`, for all that this text shows.
    pub fn may_use_random(&self, function: &str) -> bool {
        let used = self.reachable([function.into()], None);
        let is_random = |mention: &Mention| {
            matches!(&*mention.name, "random" | "shuffle")
                && mention.within.as_ref().is_none_or(|owner| used.contains(owner))
        };
        self.mentions.is_empty() || !self.gaps.is_empty() || self.mentions.iter().any(is_random)
    }

    /// The roots, and the globals that they use directly or through others. `barrier` is not looked into.
    pub fn reachable(&self, roots: impl IntoIterator<Item = String>, barrier: Option<&str>) -> BTreeSet<String> {
        let mut used_by: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for mention in self.mentions.iter().filter(|mention| mention.target == Target::Global) {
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

fn mention(used: &Use) -> Mention {
    let within = used.within.as_deref().map(String::from);
    Mention { name: used.name.to_string(), role: used.role, target: used.target, within, line: used.span.line() }
}
