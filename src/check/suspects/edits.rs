//! The small edits of one part of a program. Each has a weight, for how often students make the slip that it undoes.

use indexmap::{IndexMap, IndexSet};

use super::code::{Code, Part};
use crate::syntax::{Datum, Edit, Kind, Target, nearest};

/// Each name may be written for any other of its group.
const MIXED_UP: [&str; 17] = [
    "< <= > >= =",
    "+ - *",
    "/ quotient remainder modulo",
    "and or",
    "when unless",
    "car cdr cadr caddr cadddr cddr caar cdar cadar",
    "first second third fourth rest last",
    "cons list append",
    "eq? equal? = string=?",
    "null? pair? zero?",
    "even? odd?",
    "min max",
    "add1 sub1",
    "andmap ormap",
    "for/and for/or",
    "for*/and for*/or",
    "not values",
];
/// What may have been left out around an operand, which stands in place of `_`.
const WRAPPINGS: [&str; 6] = ["(- _)", "(+ _ 1)", "(- _ 1)", "(cdr _)", "(car _)", "(list _)"];
/// Those by which a recursion goes on.
pub const STEPS: [&str; 3] = ["(cdr _)", "(+ _ 1)", "(- _ 1)"];
/// How many of the program's other functions or symbols are tried in place of one.
const ALTERNATIVES: usize = 4;

pub type WeightedEdit = (f64, Edit);

pub struct Editor<'a> {
    pub(super) code: &'a Code<'a>,
    /// The quoted symbols, the strings and the characters, as they are written.
    literals: IndexSet<(bool, &'a str)>,
    built_ins: &'a [&'a str],
    /// What additions borrow.
    pub(super) expressions: IndexMap<&'a str, Vec<&'a str>>,
    pub(super) common_numbers: Vec<&'a str>,
}

impl<'a> Editor<'a> {
    pub fn new(code: &'a Code<'a>, built_ins: &'a [&'a str]) -> Editor<'a> {
        let literals = code.parts.iter().filter_map(|part| Some((is_symbol(part)?, part.datum.span.text())));
        let (expressions, common_numbers) = Default::default();
        let mut editor = Editor { code, literals: literals.collect(), built_ins, expressions, common_numbers };
        editor.list_expressions();
        editor
    }

    pub fn edits_of(&self, part: &Part) -> Vec<WeightedEdit> {
        let (datum, own) = (&part.datum, part.datum.span.text());
        let mut texts: Vec<(f64, String)> = match &datum.kind {
            Kind::Boolean(truth) => vec![(1.0, if *truth { "#f" } else { "#t" }.into())],
            Kind::Number(_) if let Ok(number) = own.parse::<i32>().map(i64::from) => {
                let others = [(1.0, number + 1), (1.0, number - 1), (0.6, -number), (0.2, 0), (0.2, 1)];
                let variables = self.variables(part).into_iter().filter(|_| !part.is_data);
                let others = others.into_iter().map(|(weight, other)| (weight, other.to_string()));
                others.chain(variables.map(|variable| (0.2, variable.into()))).collect()
            }
            _ if let Some(kind) = is_symbol(part) => {
                let others =
                    self.literals.iter().filter(|&&(other, text)| other == kind && text != own && text.len() < 12);
                others.take(2 * ALTERNATIVES).map(|(_, text)| (0.5, text.to_string())).collect()
            }
            Kind::Symbol(_) => self.other_names(part),
            _ => self.rearrangements(part),
        };
        if self.is_value(part) && !matches!(datum.kind, Kind::Number(_) | Kind::Boolean(_)) {
            let wrappings = if self.is_operand(part) { &WRAPPINGS[..] } else { &["(not _)"] };
            let may_lack_step = datum.as_name().is_some() && self.is_recursion(&part.outer, part);
            let weight = |wrapping| if may_lack_step && STEPS.contains(wrapping) { 1.0 } else { 0.3 };
            texts.extend(wrappings.iter().map(|wrapping| (weight(wrapping), wrapping.replace('_', own))));
        }
        let mut seen = IndexSet::from([own.to_owned()]);
        texts.retain(|(_, text)| seen.insert(text.clone()));
        texts.into_iter().map(|(weight, text)| (weight, Edit { bytes: datum.span.bytes(), text })).collect()
    }

    /// Whether it is an expression whose value is used, and no operator.
    pub(super) fn is_value(&self, Part { datum, outer, is_data, .. }: &Part) -> bool {
        let is_operator = outer.children()[0].span.bytes() == datum.span.bytes();
        let is_constant =
            matches!(datum.kind, Kind::Number(_) | Kind::Boolean(_)) || matches!(datum.as_form(), Some(("quote", _)));
        !is_data && (is_constant || self.is_call(datum) || !is_operator && self.code.meaning(datum).is_some())
    }

    pub(super) fn is_operand(&self, Part { outer, .. }: &Part) -> bool {
        self.is_call(outer) && !matches!(outer.as_form(), Some(("if" | "and" | "or" | "else", _)))
    }

    /// Whether it is a call of the function that the part lies in.
    pub(super) fn is_recursion(&self, datum: &Datum, part: &Part) -> bool {
        datum.as_form().is_some_and(|(head, _)| head == self.code.definitions[part.definition].name)
    }

    fn is_call(&self, datum: &Datum) -> bool {
        let meaning = datum.children().first().and_then(|head| self.code.meaning(head));
        meaning.is_some_and(|head| !["quote", "define", "begin", "set!", "display", "newline"].contains(&&*head.name))
    }

    /// Its operands in another order, or without one, or one of them in place of it all.
    fn rearrangements(&self, Part { datum, is_data, .. }: &Part) -> Vec<(f64, String)> {
        let (items, first) = (datum.children(), usize::from(!is_data));
        let is_short_data = *is_data && items.iter().all(|item| item.children().is_empty());
        if !(is_short_data || self.is_call(datum)) || items.len() > 8 {
            return Vec::new();
        }
        let written: Vec<&str> = items.iter().map(|item| item.span.text()).collect();
        let list = |items: &[&str]| format!("({})", items.join(" "));
        let is_cond = written.first() == Some(&"cond");
        let mut texts = Vec::new();
        for one in first..items.len() {
            for other in one + 1..items.len() {
                let mut swapped = written.clone();
                swapped.swap(one, other);
                texts.push((if other == one + 1 && !is_data { 0.7 } else { 0.2 }, list(&swapped)));
            }
            if !is_data && items.len() > 2 {
                texts.push((0.15, list(&[&written[..one], &written[one + 1..]].concat())));
            }
            if !is_data && !is_cond && items.len() <= 3 {
                texts.push((0.4, written[one].into()));
            }
        }
        texts
    }

    fn other_names(&self, part: &Part) -> Vec<(f64, String)> {
        let Some(used) = self.code.meaning(&part.datum) else { return Vec::new() };
        let (name, definitions) = (&*used.name, &self.code.definitions);
        let own = definitions.iter().rfind(|definition| definition.name == name);
        let (weight, others): (f64, Vec<&str>) = match (used.target, own) {
            (Target::BuiltIn, _) => {
                let groups = MIXED_UP.iter().filter(|group| group.split(' ').any(|member| member == name));
                (1.0, groups.flat_map(|group| group.split(' ')).collect())
            }
            (Target::Local, _) => (0.7, self.variables(part)),
            (Target::Global, Some(own)) => {
                let count = |parameters: &Option<Vec<Datum>>| parameters.as_ref().map(Vec::len);
                let alike = definitions.iter().filter(|other| count(&other.parameters) == count(&own.parameters));
                let mut alike: Vec<_> = alike.collect();
                // Functions that are mixed up are mostly written near each other.
                alike.sort_by_key(|other| other.form.span.line().abs_diff(own.form.span.line()));
                let variables = if own.parameters.is_none() { self.variables(part) } else { Vec::new() };
                (0.4, alike.iter().take(1 + ALTERNATIVES).map(|other| &*other.name).chain(variables).collect())
            }
            (Target::Global, None) => {
                let known =
                    definitions.iter().map(|definition| &*definition.name).chain(self.built_ins.iter().copied());
                (3.0, nearest(name, known).into_iter().chain(self.variables(part)).collect())
            }
        };
        let mut texts: Vec<_> = others.into_iter().map(|other| (weight, other.to_owned())).collect();
        match own {
            Some(own) if own.parameters.as_ref().is_some_and(Vec::is_empty) && self.is_value(part) => {
                texts.push((3.0, format!("({name})")));
            }
            None if used.target == Target::Global => texts.push((3.0, format!("'{name}"))),
            _ => {}
        }
        texts
    }

    /// The local ones of its definition. One that is out of scope here makes an edit that fails at once.
    pub(super) fn variables<'p>(&'p self, part: &Part) -> Vec<&'p str> {
        let first = self.code.parts.partition_point(|other| other.definition < part.definition);
        let beside = self.code.parts[first..].iter().take_while(|other| other.definition == part.definition);
        let locals =
            beside.filter_map(|other| self.code.meaning(&other.datum)).filter(|used| used.target == Target::Local);
        let parameters = self.code.definitions[part.definition].parameters.iter().flatten().filter_map(Datum::as_name);
        parameters.chain(locals.map(|used| &*used.name)).collect()
    }
}

/// For a literal that could be a marker, whether it is a symbol.
fn is_symbol(Part { datum, is_data, .. }: &Part) -> Option<bool> {
    match datum.kind {
        Kind::Symbol(_) if *is_data => Some(true),
        Kind::String(_) | Kind::Character(_) => Some(false),
        _ => None,
    }
}
