//! A program's definitions as text: the parts that an edit may change, and the branches that a call may reach.

use std::collections::HashMap;
use std::path::Path;

use crate::check::parsed::ParsedProgram;
use crate::syntax::{Datum, Role, Span, Use, with_stack};

/// The function that a probed definition calls with the number of each branch that it enters.
pub const PROBE: &str = "%reach";

pub struct Code<'a> {
    /// In the order in which they are made.
    pub definitions: Vec<Definition>,
    /// Those within one definition stand together, the outer before the inner.
    pub parts: Vec<Part>,
    /// Each is an index of `parts`.
    pub branches: Vec<usize>,
    uses: HashMap<(Option<&'a Path>, usize), &'a Use>,
}

pub struct Definition {
    pub name: String,
    pub form: Datum,
    /// There are none if it defines a variable.
    pub parameters: Option<Vec<Datum>>,
}

/// An expression, or an item of quoted data.
pub struct Part {
    pub datum: Datum,
    /// The list that it stands in.
    pub outer: Datum,
    pub is_data: bool,
    pub definition: usize,
    /// The innermost that it lies in, or is.
    pub branch: Option<usize>,
}

impl<'a> Code<'a> {
    /// A module that the program requires is left out, since its definitions cannot be made again from outside.
    pub fn of(parsed: &'a ParsedProgram) -> Code<'a> {
        let key = |used: &'a Use| ((used.span.source().path(), used.span.bytes().start), used);
        let (definitions, parts, branches) = Default::default();
        let mut code = Code { definitions, parts, branches, uses: parsed.survey.uses.iter().map(key).collect() };
        for form in &parsed.forms {
            let Some(("define", [target, value, ..])) = form.as_form() else { continue };
            let (name, parameters) = match (target.children(), value.as_form()) {
                ([name, parameters @ ..], _) => (name, Some(parameters.to_vec())),
                (_, Some(("lambda" | "λ", [parameters, ..]))) => (target, Some(parameters.children().to_vec())),
                _ => (target, None),
            };
            code.definitions.push(Definition { name: name.to_string(), form: form.clone(), parameters });
            code.add_inner_parts(form, false, None);
        }
        code
    }

    /// What a name means where it stands. A name that is being bound means nothing.
    pub fn meaning(&self, name: &Datum) -> Option<&'a Use> {
        let used = self.uses.get(&(name.span.source().path(), name.span.bytes().start)).copied();
        used.filter(|used| name.as_name().is_some() && matches!(used.role, Role::Reference | Role::Form))
    }

    fn add_inner_parts(&mut self, outer: &Datum, is_data: bool, branch: Option<usize>) {
        let (head, operands) = outer.as_form().filter(|_| !is_data).unwrap_or_default();
        let (skipped, is_data) = match head {
            "define" | "lambda" | "λ" => (2, false),
            "quote" | "quasiquote" => (1, true),
            _ => (0, is_data),
        };
        for (index, datum) in outer.children().iter().enumerate().skip(skipped) {
            let is_branch = match head {
                "if" | "and" | "or" | "when" | "unless" | "lambda" | "λ" => index > 0,
                "define" => !operands[0].children().is_empty(),
                _ => false,
            };
            let first_result = match head {
                "cond" if index > 0 => Some(0),
                "case" | "match" if index > 1 => Some(1),
                _ => None,
            };
            let Some(first) = first_result else {
                with_stack(|| self.add_part(datum, outer, is_data, is_branch, branch));
                continue;
            };
            for (index, item) in datum.children().iter().enumerate() {
                let is_word = matches!(item.as_name(), Some("else" | "=>")) || item.as_keyword().is_some();
                with_stack(|| self.add_part(item, datum, index < first, index >= first && !is_word, branch));
            }
        }
    }

    fn add_part(&mut self, datum: &Datum, outer: &Datum, is_data: bool, is_branch: bool, mut branch: Option<usize>) {
        if is_branch {
            branch = Some(self.branches.len());
            self.branches.push(self.parts.len());
        }
        let definition = self.definitions.len() - 1;
        self.parts.push(Part { datum: datum.clone(), outer: outer.clone(), is_data, definition, branch });
        self.add_inner_parts(datum, is_data, branch);
    }

    /// Every definition, with a call of [`PROBE`] at the start of each branch.
    pub fn probed_text(&self) -> String {
        let mut insertions = vec![Vec::new(); self.definitions.len()];
        for (number, &part) in self.branches.iter().enumerate() {
            let Part { datum, definition, .. } = &self.parts[part];
            let bytes = datum.span.bytes();
            insertions[*definition]
                .extend([(bytes.start, format!("(begin ({PROBE} {number}) ")), (bytes.end, ")".into())]);
        }
        let mut probed = String::new();
        for (Definition { form, .. }, mut insertions) in self.definitions.iter().zip(insertions) {
            // One branch may end where the next begins.
            insertions.sort_by_key(|(offset, text)| (*offset, text.len()));
            let (text, mut copied) = (form.span.source().text(), form.span.bytes().start);
            for (offset, insertion) in insertions {
                probed += &text[copied..offset];
                probed += &insertion;
                copied = offset;
            }
            probed += &text[copied..form.span.bytes().end];
        }
        probed
    }
}

impl Definition {
    pub fn parameter_texts(&self) -> Vec<&str> {
        self.parameters.iter().flatten().map(|parameter| parameter.span.text()).collect()
    }
}

impl Part {
    /// What to point at. A single name or number would give the edit away, so its list stands for it.
    pub fn shown(&self) -> &Span {
        let is_atom = self.datum.children().is_empty();
        let is_header = self.outer.as_form().is_some_and(|(head, _)| head == "define");
        if is_atom && !is_header && self.outer.span.line() == self.datum.span.line() {
            &self.outer.span
        } else {
            &self.datum.span
        }
    }
}
