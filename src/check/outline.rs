//! What a program's text says, without running it.

use std::collections::{BTreeMap, BTreeSet};

use super::reading::Reading;
use crate::entrant::WireValue;
use crate::syntax::{Datum, Kind, Location, Role, Target, Use, with_stack};

/// One written use of a name.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: String,
    pub role: Role,
    pub target: Target,
    /// The top-level definition that it stands in.
    pub within: Option<String>,
    pub location: Location,
    /// Whether a form made it up from a name that was written, as `struct` makes `struct:point` from `point`.
    pub is_derived: bool,
}

impl Mention {
    pub fn defines_global(&self) -> bool {
        self.target == Target::Global && matches!(self.role, Role::FunctionDefinition | Role::VariableDefinition)
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    pub mentions: Vec<Mention>,
    /// The forms that could not be looked into.
    pub gaps: Vec<Location>,
    /// The constants that could be markers, in order of appearance.
    pub constants: Vec<WireValue>,
}

impl Outline {
    pub fn of(reading: &Reading) -> Outline {
        let mentions = reading.survey.uses.iter().filter_map(mention).collect();
        let mut outline = Outline { mentions, gaps: reading.gaps.clone(), constants: Vec::new() };
        for form in reading.programs().flat_map(|program| program.forms_without_tests()) {
            outline.collect_constants(&form, false);
        }
        outline
    }

    /// Where a global is last defined.
    pub fn definition(&self, name: &str) -> Option<&Location> {
        let found = self.mentions.iter().rfind(|mention| mention.defines_global() && mention.name == name);
        found.map(|mention| &mention.location)
    }

    fn collect_constants(&mut self, datum: &Datum, quoted: bool) {
        const MOST: usize = 200;
        let is_short = |constant: &WireValue| match constant {
            WireValue::String(text) => text.chars().count() <= 24,
            WireValue::List(items) => quoted && items.len() == 1,
            WireValue::Symbol(_) => quoted,
            _ => true,
        };
        let constant = (datum.children().len() < 2).then(|| constant(datum)).flatten().filter(is_short);
        if self.constants.len() < MOST {
            self.constants.extend(constant.filter(|constant| !self.constants.contains(constant)));
        }
        let (parts, quoted) = match datum.as_form() {
            Some(("quote" | "quasiquote", operands)) => (operands, true),
            _ => (datum.children(), quoted),
        };
        with_stack(|| parts.iter().for_each(|part| self.collect_constants(part, quoted)));
    }

    /// Whether a function, or a definition that it relies on, might use a built-in of some kind, going by the text.
    pub fn may_use(&self, function: &str, is_of_kind: impl Fn(&str) -> bool) -> bool {
        let used = self.reachable([function.into()], None);
        let is_use = |mention: &Mention| {
            is_of_kind(&mention.name) && mention.within.as_ref().is_none_or(|owner| used.contains(owner))
        };
        self.mentions.is_empty() || !self.gaps.is_empty() || self.mentions.iter().any(is_use)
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

fn mention(used: &Use) -> Option<Mention> {
    let (name, written) = (used.name.to_string(), &used.span.source().text()[used.span.bytes()]);
    let is_derived = name != written && name.contains(written);
    let (within, location) = (used.within.as_deref().map(String::from), used.span.location()?);
    Some(Mention { name, role: used.role, target: used.target, within, location, is_derived })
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
