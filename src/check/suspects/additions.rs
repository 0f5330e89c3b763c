//! Edits that put in what was left out. A program mostly has the missing piece somewhere else, so they borrow from it.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::code::Part;
use super::edits::{Editor, STEPS, WeightedEdit};
use crate::syntax::{Datum, Edit, Kind, Target};

/// How many expressions from elsewhere are tried in place of one, and how many bytes each may have.
const BORROWED: usize = 12;
const BORROWED_LENGTH: usize = 80;
/// How many are compared with it, to choose those.
const COMPARED: usize = 400;
/// The most items of a list that is still given one more.
const LONGEST_LIST: usize = 20;

impl Editor<'_> {
    pub fn additions_to(&self, index: usize) -> Vec<WeightedEdit> {
        let part = &self.code.parts[index];
        let replacement = |(weight, text)| (weight, Edit { bytes: part.datum.span.bytes(), text });
        let mut edits: Vec<_> = self.borrowed(part).into_iter().chain(self.recursions(part)).map(replacement).collect();
        let (items, mut seen) = (part.datum.children(), IndexSet::new());
        let (head, is_short) = (part.datum.as_form().map(|(head, _)| head), items.len() <= LONGEST_LIST);
        let mut insert = |weight: f64, after: &Datum, text: &str| {
            let end = after.span.bytes().end;
            if seen.insert((end, text.to_owned())) {
                edits.push((weight, Edit { bytes: end..end, text: format!(" {text}") }));
            }
        };
        if is_short && (part.is_data || matches!(head, Some("and" | "or" | "+" | "cond"))) {
            for (weight, copy) in self.altered_items(index) {
                insert(weight, &items[0], &copy);
            }
        }
        let tests = if matches!(head, Some("and" | "or" | "cond")) { self.tests(part) } else { Vec::new() };
        for test in &tests {
            if head != Some("cond") {
                insert(0.4, &items[0], test);
                continue;
            }
            for result in ["#f", "#t", "0", "'()"] {
                insert(0.3, &items[0], &format!("({test} {result})"));
            }
        }
        if matches!(head, Some("and" | "or" | "cond" | "begin")) && !part.is_data {
            for ending in ["#t", "#f", "0", "'()"].into_iter().chain(self.variables(part)) {
                let ending = if head == Some("cond") { format!("(else {ending})") } else { ending.into() };
                insert(0.5, &items[items.len() - 1], &ending);
            }
        }
        edits
    }

    /// The program's other expressions that could stand here, the most alike first, and this one within a call.
    fn borrowed(&self, part: &Part) -> Vec<(f64, String)> {
        let (own, variables) = (part.datum.span.text(), self.variables(part));
        if !self.is_value(part) || own.len() > BORROWED_LENGTH {
            return Vec::new();
        }
        let own_words = words(own);
        let likeness = |text: &str| {
            let other_words = words(text);
            let shared = own_words.intersection(&other_words).count() as f64
                / own_words.union(&other_words).count().max(1) as f64;
            shared + if other_words.len() == 1 && own_words.len() <= 2 { 0.3 } else { 0.0 }
        };
        let fitting =
            self.expressions.iter().filter(|(_, locals)| locals.iter().all(|local| variables.contains(local)));
        let others = fitting.map(|(text, _)| *text).filter(|text| *text != own && text.len() <= BORROWED_LENGTH);
        let is_number = |text: &str| text.parse::<i32>().is_ok();
        let mut texts: Vec<_> = others.take(COMPARED).map(|text| (likeness(text), text.to_owned())).collect();
        texts.retain(|(weight, text)| *weight > 0.0 && (is_number(own) || !is_number(text)));
        texts.sort_by(|one, other| other.0.total_cmp(&one.0));
        texts.truncate(BORROWED);
        texts.extend(self.helpers().filter(|_| !is_number(own)).map(|helper| (0.1, format!("({helper} {own})"))));
        if self.is_operand(part) && variables.contains(&own) {
            texts.extend(IndexSet::<_>::from_iter(variables).iter().map(|other| (0.1, format!("(+ {own} {other})"))));
        }
        texts
    }

    /// For what a function ends with, the ways in which its recursion might have gone on.
    fn recursions(&self, part: &Part) -> Vec<(f64, String)> {
        let definition = &self.code.definitions[part.definition];
        let (name, parameters) = (&definition.name, definition.parameter_texts());
        let (own, mut texts) = (part.datum.span.text(), Vec::new());
        if !self.is_value(part) || self.is_operand(part) {
            return texts;
        }
        for (index, parameter) in parameters.iter().enumerate() {
            if self.is_recursion(&part.datum, part) {
                texts.push((1.0, format!("(cons (car {parameter}) {own})")));
                continue;
            }
            for step in STEPS {
                let (mut operands, stepped) = (parameters.clone(), step.replace('_', parameter));
                operands[index] = &stepped;
                texts.push((0.4, format!("({name} {})", operands.join(" "))));
            }
        }
        texts
    }

    /// The functions of one parameter.
    fn helpers(&self) -> impl Iterator<Item = &str> {
        let is_helper = |parameters: &Vec<Datum>| parameters.len() == 1;
        let helpers = self
            .code
            .definitions
            .iter()
            .filter(move |definition| definition.parameters.as_ref().is_some_and(is_helper));
        helpers.map(|definition| &*definition.name).take(BORROWED)
    }

    /// Copies of a list's items, each with one name or number changed.
    fn altered_items(&self, index: usize) -> Vec<(f64, String)> {
        let list = &self.code.parts[index].datum;
        let inner = self.code.parts[index + 1..].iter().take_while(|part| list.span.contains(&part.datum.span));
        let mut copies = Vec::new();
        for atom in inner.filter(|part| part.datum.children().is_empty()) {
            let Some(item) = list.children().iter().find(|item| item.span.contains(&atom.datum.span)) else { continue };
            for (weight, edit) in self.edits_of(atom).into_iter().filter(|(weight, _)| *weight >= 0.4) {
                if item.span.bytes() != list.children()[0].span.bytes() || atom.is_data {
                    copies.push((weight / 2.0, item.span.edited(&edit)));
                }
            }
        }
        copies
    }

    /// What a forgotten case may ask of the variables that a part uses.
    fn tests(&self, part: &Part) -> Vec<String> {
        let used = words(part.datum.span.text());
        let numbers: IndexSet<_> = ["0", "1"].into_iter().chain(self.common_numbers.iter().copied()).collect();
        let mut tests = Vec::new();
        let variables: IndexSet<_> = self.variables(part).into_iter().filter(|name| used.contains(name)).collect();
        for variable in &variables {
            tests.extend([format!("(null? {variable})"), format!("(pair? {variable})")]);
            for comparison in ["=", ">", "<=", ">="] {
                tests.extend(numbers.iter().map(|number| format!("({comparison} {variable} {number})")));
            }
        }
        for definition in &self.code.definitions {
            let (name, parameters) = (&definition.name, definition.parameter_texts());
            // Several parameters are given the variables of the same names.
            let operands = match parameters[..] {
                _ if !name.ends_with(['P', 'p', '?']) => Vec::new(),
                [_] => variables.iter().map(|variable| variable.to_string()).collect(),
                _ => Vec::from_iter(parameters.iter().all(|own| variables.contains(own)).then(|| parameters.join(" "))),
            };
            tests.extend(
                operands.iter().flat_map(|text| [format!("({name} {text})"), format!("(not ({name} {text}))")]),
            );
        }
        tests
    }

    /// Each different expression of the program, with the local variables in it.
    pub(super) fn list_expressions(&mut self) {
        for (index, part) in self.code.parts.iter().enumerate() {
            if self.is_value(part) {
                let inner =
                    self.code.parts[index..].iter().take_while(|inner| part.datum.span.contains(&inner.datum.span));
                let uses = inner.filter_map(|inner| self.code.meaning(&inner.datum));
                let locals = uses.filter(|used| used.target == Target::Local).map(|used| &*used.name);
                self.expressions.entry(part.datum.span.text()).or_insert_with(|| locals.collect());
            }
        }
        let numbers = self.code.parts.iter().filter(|part| !part.is_data && matches!(part.datum.kind, Kind::Number(_)));
        let numbers: Vec<_> =
            numbers.map(|part| part.datum.span.text()).filter(|text| !["0", "1"].contains(text)).collect();
        self.common_numbers = IndexSet::<_>::from_iter(numbers.iter().copied()).into_iter().collect();
        self.common_numbers
            .sort_by_cached_key(|text| std::cmp::Reverse(numbers.iter().filter(|other| *other == text).count()));
        self.common_numbers.truncate(3);
    }
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|character: char| character.is_whitespace() || "()[]'".contains(character))
        .filter(|word| !word.is_empty())
        .collect()
}
