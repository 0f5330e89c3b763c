//! What to tell a beginner who has written Scheme as another language would have it.

use std::collections::{HashMap, HashSet};

use super::{Datum, Diagnostic, Reader, Span, nearest, unsupported_note, with_stack};

const OPERATORS: [&str; 14] =
    ["+", "-", "*", "/", "=", "<", ">", "<=", ">=", "eq?", "eqv?", "equal?", "modulo", "remainder"];
const TESTS: [&str; 10] = ["not", "null?", "empty?", "pair?", "list?", "zero?", "even?", "odd?", "member", "string=?"];

/// Why a name that is used at `span` may be undefined. `defined` are the names that mean something.
pub fn undefined_note<'a>(name: &str, span: &'a Span, defined: impl Iterator<Item = &'a str>) -> Option<String> {
    let text = span.source().text();
    let (before, after) = text.split_at(span.bytes().start);
    // The words since the start of the definition include its parameters.
    let earlier = before[before.rfind("\n(").unwrap_or(0)..].lines().filter_map(|line| line.split([';', '"']).next());
    let nearby: Vec<_> = earlier.flat_map(|line| line.split([' ', '\t', '(', ')', '[', ']'])).collect();
    let is_operator = before.ends_with(['(', '[']);
    let is_quoted_elsewhere =
        text.split('\'').skip(1).any(|rest| rest.split([' ', '\n', ')', ']']).next() == Some(name));
    if name.starts_with("//") || name.starts_with("/*") {
        Some("a comment starts with ;".into())
    } else if let Some(note) = unsupported_note(name) {
        Some(note.into())
    } else if let Some(call) = unspaced_arithmetic(name, &nearby) {
        Some(format!("without spaces and brackets this is one name; write {call}"))
    } else if !is_operator && (is_quoted_elsewhere || matches!(name, "X" | "O")) {
        Some(format!("for the symbol itself, write '{name}"))
    } else if after[name.len().min(after.len())..].starts_with('(') && !is_operator {
        Some(format!("a call's bracket goes before the function's name: ({name} ...)"))
    } else {
        let local = nearby.into_iter().filter(|word| word.starts_with(char::is_alphabetic));
        nearest(name, defined.chain(local)).map(|near| format!("did you mean {near}?"))
    }
}

/// `(- n 1)` for `n-1`, if each side is a number or a variable that is in use nearby.
fn unspaced_arithmetic(name: &str, nearby: &[&str]) -> Option<String> {
    let is_operand = |text: &str| !text.is_empty() && (text.parse::<u32>().is_ok() || nearby.contains(&text));
    for (at, sign) in name.match_indices(['+', '-', '*', '/', '=', '<', '>']) {
        let (left, right) = (&name[..at], &name[at + 1..]);
        if is_operand(left) && is_operand(right) {
            return Some(format!("({sign} {left} {right})"));
        }
    }
    None
}

/// Why the call at `span` may have something other than a function at its start.
pub fn uncallable_note(span: &Span, is_built_in: impl Fn(&str) -> bool) -> Option<String> {
    let call = Reader::without_spans(span.source().text().get(span.bytes())?, 0).read().ok()??;
    match call.as_list()? {
        [left, sign, right] if sign.as_name().is_some_and(|sign| OPERATORS.contains(&sign)) => {
            Some(format!("in Scheme the operator comes first: ({sign} {left} {right})"))
        }
        [name, ..] if name.as_name().is_some_and(is_built_in) => {
            Some(format!("your parameter or variable {name} hides the function {name} here; give it another name"))
        }
        _ => None,
    }
}

/// Warnings of mistakes that raise no error, and give a wrong result instead: the first of each kind.
pub fn silent_mistakes(forms: &[Datum]) -> Vec<Diagnostic> {
    let functions: HashSet<&str> = forms.iter().filter_map(function_name).collect();
    let comma = forms.iter().find_map(|form| find_mistake(form, false, &|datum, _| separating_comma(datum)));
    let clause = forms.iter().find_map(|form| {
        find_mistake(form, false, &|datum, is_quoted| match datum.as_form() {
            Some(("cond", clauses)) if !is_quoted => {
                clauses.iter().find_map(|clause| bare_test(clause, form, &functions))
            }
            _ => None,
        })
    });
    [comma, clause].into_iter().flatten().collect()
}

/// A warning for each name that a file defines again.
pub fn second_definitions(forms: &[Datum]) -> impl Iterator<Item = Diagnostic> {
    let mut lines = HashMap::new();
    let names = forms.iter().filter_map(Datum::defined_name).filter(|name| name.span.source().path().is_some());
    names.filter_map(move |name| {
        let earlier = lines.insert(name.as_name()?, name.span.line())?;
        let warning = name
            .span
            .diagnostic(format!("{name} is defined a second time, which replaces the definition on line {earlier}"));
        Some(warning.with_note("delete one of the two, or give it another name"))
    })
}

fn function_name(form: &Datum) -> Option<&str> {
    let ("define", [header, ..]) = form.as_form()? else { return None };
    header.as_form().map(|(name, _)| name)
}

/// The first that `test` finds, outside templates. It is told whether each datum is quoted.
fn find_mistake(
    datum: &Datum,
    is_quoted: bool,
    test: &impl Fn(&Datum, bool) -> Option<Diagnostic>,
) -> Option<Diagnostic> {
    let is_quoted = match datum.as_form() {
        Some(("quasiquote" | "define-syntax" | "define-syntax-rule", _)) => return None,
        Some(("quote", _)) => true,
        _ => is_quoted,
    };
    let inside = || datum.children().iter().find_map(|child| find_mistake(child, is_quoted, test));
    test(datum, is_quoted).or_else(|| with_stack(inside))
}

/// In `(cond (= n 1) ...)` the test is the function `=` itself, which is always true.
fn bare_test(clause: &Datum, definition: &Datum, functions: &HashSet<&str>) -> Option<Diagnostic> {
    let (name, [first, ..]) = clause.as_form()? else { return None };
    let header = definition.children().get(1).map(Datum::children).unwrap_or_default();
    let is_parameter = header.iter().skip(1).any(|parameter| parameter.as_name() == Some(name));
    let is_function = OPERATORS.contains(&name) || TESTS.contains(&name) || functions.contains(name);
    if !is_function || is_parameter || first.as_name() == Some("=>") {
        return None;
    }
    let warning =
        clause.span.diagnostic(format!("this cond clause lacks a pair of brackets, so {name} is never called"));
    Some(warning.with_note(format!("a clause holds a test and then its result: (({name} ...) result)")))
}

/// A comma that stands right after an item, as in `(f a, b)`.
fn separating_comma(datum: &Datum) -> Option<Diagnostic> {
    let ("unquote", _) = datum.as_form()? else { return None };
    let (source, start) = (datum.span.source(), datum.span.bytes().start);
    let (before, after) = source.text().split_at(start);
    let follows_item = before.ends_with(|last: char| !last.is_whitespace() && !"([{'`,".contains(last));
    if !after.starts_with(if follows_item { "," } else { ", " }) {
        return None;
    }
    let warning = Span::new(source, start..start + 1).diagnostic("Scheme separates items with spaces, not commas");
    Some(warning.with_note("a comma means unquote; remove it"))
}
