//! What a program's text says, without running it.

use std::collections::{BTreeMap, BTreeSet};

use super::parsed::{ParsedProgram, defines_global};
use crate::entrant::WireValue;
use crate::syntax::{Datum, Kind, Location, Target, Use, with_stack};

const CONSTANT_LIMIT: usize = 200;

#[derive(Debug, Default)]
pub struct Outline {
    /// Each name that the author wrote, with what it means there.
    pub uses: Vec<Use>,
    /// Where each global is last defined.
    definitions: BTreeMap<String, Location>,
    /// The forms that could not be looked into.
    pub gaps: Vec<Location>,
    /// The constants that could be markers, in order of appearance.
    pub constants: Vec<WireValue>,
}

impl Outline {
    pub fn of(parsed: &ParsedProgram) -> Outline {
        let uses = parsed.survey.uses.clone();
        let definitions = uses.iter().filter(|used| defines_global(used));
        let definitions = definitions.filter_map(|used| Some((used.name.to_string(), used.span.location()?))).collect();
        let mut outline = Outline { uses, definitions, gaps: parsed.gaps.clone(), constants: Vec::new() };
        for form in parsed.programs().flat_map(|program| program.forms_without_tests()) {
            outline.collect_constants(&form, false);
        }
        outline
    }

    pub fn definition(&self, name: &str) -> Option<&Location> {
        self.definitions.get(name)
    }

    fn collect_constants(&mut self, datum: &Datum, is_quoted: bool) {
        let could_be_marker = |constant: &WireValue| match constant {
            WireValue::String(text) => text.chars().count() <= 24,
            WireValue::List(items) => is_quoted && items.len() == 1,
            WireValue::Symbol(_) => is_quoted,
            _ => true,
        };
        if datum.children().len() < 2
            && self.constants.len() < CONSTANT_LIMIT
            && let Some(constant) = constant(datum).filter(could_be_marker)
            && !self.constants.contains(&constant)
        {
            self.constants.push(constant);
        }
        let (parts, is_quoted) = match datum.as_form() {
            Some(("quote" | "quasiquote", operands)) => (operands, true),
            _ => (datum.children(), is_quoted),
        };
        for part in parts {
            with_stack(|| self.collect_constants(part, is_quoted));
        }
    }

    /// Whether a function, or a definition that it relies on, might use a built-in of some kind, going by the text.
    pub fn may_use(&self, function: &str, is_of_kind: impl Fn(&str) -> bool) -> bool {
        let reached = self.reachable([function.into()], None);
        let is_reached = |used: &Use| used.within.as_deref().is_none_or(|owner| reached.contains(owner));
        let is_unknown = self.uses.is_empty() || !self.gaps.is_empty();
        is_unknown || self.uses.iter().any(|used| is_of_kind(&used.name) && is_reached(used))
    }

    /// Whether a function does more than a stub, which only prints, assigns and returns a constant.
    pub fn is_written(&self, function: &str) -> bool {
        let of_stub = ["define", "lambda", "begin", "set!", "display", "newline", "quote"];
        let reached = self.reachable([function.into()], None);
        let works = |used: &&Use| used.target == Target::BuiltIn && !of_stub.contains(&&*used.name);
        self.uses.iter().filter(works).any(|used| used.within.as_deref().is_some_and(|owner| reached.contains(owner)))
    }

    /// The roots, and the globals that they use directly or through others. `barrier` is not looked into.
    pub fn reachable(&self, roots: impl IntoIterator<Item = String>, barrier: Option<&str>) -> BTreeSet<String> {
        let mut used_by: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for used in self.uses.iter().filter(|used| used.target == Target::Global) {
            if let Some(user) = used.within.as_deref().filter(|&user| Some(user) != barrier) {
                used_by.entry(user).or_default().push(used.name.to_string());
            }
        }
        let mut reached = BTreeSet::new();
        let mut waiting: Vec<String> = roots.into_iter().collect();
        while let Some(name) = waiting.pop() {
            waiting.extend(used_by.remove(&*name).unwrap_or_default());
            reached.insert(name);
        }
        reached
    }
}

/// The value of a datum, with or without its quotation mark.
pub fn constant(datum: &Datum) -> Option<WireValue> {
    if let Some(("quote", [quoted])) = datum.as_form() {
        return with_stack(|| constant(quoted));
    }
    match &datum.kind {
        Kind::Boolean(truth) => Some(WireValue::Boolean(*truth)),
        Kind::Number(number) => number.to_string().parse().ok().map(WireValue::Integer),
        Kind::Character(character) => Some(WireValue::Character(*character)),
        Kind::String(text) => Some(WireValue::String(text.to_string())),
        Kind::Symbol(identifier) => Some(WireValue::Symbol(identifier.name.to_string())),
        Kind::List(items) => with_stack(|| items.iter().map(constant).collect::<Option<_>>().map(WireValue::List)),
        _ => None,
    }
}
