//! What to tell a beginner who has written Scheme as another language would have it.

use super::{Datum, Diagnostic, Reader, Span, nearest, unsupported_note, with_stack};

/// Names from other languages, with how Scheme says it.
const FOREIGN_NAMES: [(&str, &str); 14] = [
    ("== ===", "Scheme compares numbers with =, and other values with equal?"),
    ("!= <> /=", "write (not (= a b)), or for other values than numbers (not (equal? a b))"),
    ("&& &", "write (and a b)"),
    ("!", "write (not a)"),
    ("% mod", "write (modulo a b)"),
    ("** ^ pow", "write (expt a b)"),
    ("return", "Scheme has no return: a function gives the value of its last expression"),
    ("t T True TRUE", "true is written #t"),
    ("F False FALSE", "false is written #f"),
    ("None NULL NIL", "the empty list is written '()"),
    ("elif elseif", "for more than two cases write (cond (test result) ... (else result))"),
    ("then", "an if has no word then; write (if test then-value else-value)"),
    ("while", "Scheme has no while: write a function that calls itself"),
    ("def defun function var", "write (define (name parameter ...) body), or (define name value)"),
];
const OPERATORS: [&str; 14] =
    ["+", "-", "*", "/", "=", "<", ">", "<=", ">=", "eq?", "eqv?", "equal?", "modulo", "remainder"];
const TESTS: [&str; 10] = ["not", "null?", "empty?", "pair?", "list?", "zero?", "even?", "odd?", "member", "string=?"];

/// Why a name that is used at `span` may be undefined. `defined` are the names that mean something.
pub fn undefined_note<'a>(name: &str, span: &'a Span, defined: impl Iterator<Item = &'a str>) -> Option<String> {
    let text = span.source().text();
    let (before, after) = text.split_at(span.bytes().start);
    // The words since the start of the definition include its parameters.
    let earlier = before[before.rfind("\n(").unwrap_or(0)..].lines().filter_map(|line| line.split([';', '"']).next());
    let nearby = Vec::from_iter(earlier.flat_map(|line| line.split([' ', '\t', '(', ')', '[', ']'])));
    let is_operator = before.ends_with(['(', '[']);
    let is_quoted_elsewhere =
        text.split('\'').skip(1).any(|rest| rest.split([' ', '\n', ')', ']']).next() == Some(name));
    let foreign = FOREIGN_NAMES.iter().find(|(names, _)| names.split(' ').any(|foreign| foreign == name));
    if name.starts_with("//") || name.starts_with("/*") {
        Some("a comment starts with ;".into())
    } else if let Some(note) = foreign.map(|(_, note)| *note).or_else(|| unsupported_note(name)) {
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
    let splits =
        name.match_indices(['+', '-', '*', '/', '=', '<', '>']).map(|(at, sign)| (sign, &name[..at], &name[at + 1..]));
    splits
        .into_iter()
        .find(|(_, left, right)| is_operand(left) && is_operand(right))
        .map(|(sign, left, right)| format!("({sign} {left} {right})"))
}

/// Why the call at `span` may have something other than a function at its start.
pub fn uncallable_note(span: &Span, is_built_in: impl Fn(&str) -> bool) -> Option<String> {
    let call = Reader::unplaced(span.source().text().get(span.bytes())?, 0).read().ok()??;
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

/// Warnings of slips that raise no error, and give a wrong result instead.
pub fn silent_slips(forms: &[Datum]) -> Vec<Diagnostic> {
    let header_name =
        |form: &Datum| Some(form.as_form().filter(|(head, _)| *head == "define")?.1.first()?.as_form()?.0.to_owned());
    let mut search = Search { functions: forms.iter().filter_map(header_name).collect(), comma: None, clause: None };
    forms.iter().for_each(|form| search.visit(form, form, false));
    [search.comma, search.clause].into_iter().flatten().collect()
}

/// The first slip of each kind.
struct Search {
    functions: std::collections::HashSet<String>,
    comma: Option<Diagnostic>,
    clause: Option<Diagnostic>,
}

impl Search {
    fn visit(&mut self, datum: &Datum, top: &Datum, mut is_data: bool) {
        match datum.as_form() {
            Some(("quasiquote" | "define-syntax" | "define-syntax-rule", _)) => return,
            Some(("quote", _)) => is_data = true,
            Some(("unquote", _)) if self.comma.is_none() => self.comma = separating_comma(datum),
            Some(("cond", clauses)) if !is_data && self.clause.is_none() => {
                self.clause = clauses.iter().find_map(|clause| self.bare_test(clause, top));
            }
            _ => {}
        }
        datum.children().iter().for_each(|child| with_stack(|| self.visit(child, top, is_data)));
    }

    /// In `(cond (= n 1) ...)` the test is the function `=` itself, which is always true.
    fn bare_test(&self, clause: &Datum, top: &Datum) -> Option<Diagnostic> {
        let (name, operands) = clause
            .as_form()
            .filter(|(_, operands)| operands.first().is_some_and(|first| first.as_name() != Some("=>")))?;
        let parameters = top.children().get(1).map_or(&[][..], Datum::children);
        let is_function = OPERATORS.contains(&name) || TESTS.contains(&name) || self.functions.contains(name);
        if !is_function
            || operands.is_empty()
            || parameters.iter().skip(1).any(|parameter| parameter.as_name() == Some(name))
        {
            return None;
        }
        let warning = clause.span.says(format!("this cond clause lacks a pair of brackets, so {name} is never called"));
        Some(warning.with_note(format!("a clause holds a test and then its result: (({name} ...) result)")))
    }
}

/// A comma that stands right after an item, as in `(f a, b)`.
fn separating_comma(unquote: &Datum) -> Option<Diagnostic> {
    let (source, start) = (unquote.span.source(), unquote.span.bytes().start);
    let (before, after) = source.text().split_at(start);
    let follows_item = before.ends_with(|last: char| !last.is_whitespace() && !"([{'`,".contains(last));
    let warning = || Span::new(source, start..start + 1).says("Scheme separates items with spaces, not commas");
    (after.starts_with(',') && (follows_item || after.starts_with(", ")))
        .then(|| warning().with_note("a comma means unquote; remove it"))
}
