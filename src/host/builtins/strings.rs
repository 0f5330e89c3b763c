//! Strings and symbols.

use std::cell::RefMut;
use std::cmp::Ordering;

use super::common::{between, chained, out_of_range, repeated};
use crate::host::value::{List, Symbol, Text, safepoint};
use crate::host::{Exception, Fallible, Native, Object, Rest, Value, natives};

pub const NATIVES: &[Native] = natives! {
    "string?"(value: &Value) => value.is::<&Text>();
    "string"(characters: Rest<char>) => characters.0.to_vec();
    "make-string"(length: usize, fill: Option<char>) => repeated(fill.unwrap_or('\0'), length)?;
    "string-length"(text: &Text) => text.characters.borrow().len();
    "string-ref"(text: &Text, index: usize) => {
        let characters = text.characters.borrow();
        *characters.get(index).ok_or_else(|| out_of_range(index, characters.len()))?
    };
    "string-set!"(text: &Text, index: usize, character: char) => {
        let mut characters = borrow_mutable(text)?;
        let length = characters.len();
        *characters.get_mut(index).ok_or_else(|| out_of_range(index, length))? = character;
    };
    "string-fill!"(text: &Text, character: char) => borrow_mutable(text)?.fill(character);
    "substring"(text: &Text, start: usize, end: Option<usize>) => between(&text.characters.borrow(), Some(start), end)?.to_vec();
    "string-copy"(text: &Text) => text.characters.borrow().clone();
    "string->immutable-string"(text: String) => Value::string(&text);
    "string-append"(texts: Rest<&Text>) => {
        let length = texts.0.iter().map(|text| text.characters.borrow().len()).sum();
        safepoint::reserve_memory(length, size_of::<char>())?;
        let mut all = Vec::with_capacity(length);
        for text in texts.0 {
            all.extend_from_slice(&text.characters.borrow());
        }
        all
    };
    "string->list"(text: &Text) => Value::list(text.characters.borrow().iter().copied());
    "list->string"(list: List) => list.0.into_iter().map(Value::get).collect::<Fallible<Vec<char>>>()?;
    "string-upcase"(text: String) => text.to_uppercase();
    "string-downcase" | "string-foldcase"(text: String) => text.to_lowercase();
    "string=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| a.characters == b.characters);
    "string<?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| a.characters < b.characters);
    "string>?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| a.characters > b.characters);
    "string<=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| a.characters <= b.characters);
    "string>=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| a.characters >= b.characters);
    "string-ci=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| without_case(a, b).is_eq());
    "string-ci<?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| without_case(a, b).is_lt());
    "string-ci>?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| without_case(a, b).is_gt());
    "string-ci<=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| without_case(a, b).is_le());
    "string-ci>=?"(first: &Text, others: Rest<&Text>) => chained(first, &others.0, |a, b| without_case(a, b).is_ge());
    "string-contains?"(text: &Text, part: &Text) => {
        let part = part.characters.borrow();
        part.is_empty() || text.characters.borrow().windows(part.len()).any(|window| window == *part)
    };
    "string-prefix?"(text: &Text, part: &Text) => text.characters.borrow().starts_with(&part.characters.borrow());
    "string-suffix?"(text: &Text, part: &Text) => text.characters.borrow().ends_with(&part.characters.borrow());
    "non-empty-string?"(value: &Value) => value.is::<&Text>() && !value.get::<&Text>()?.characters.borrow().is_empty();
    "string-trim"(text: String, edge: Option<String>) => trim(&text, edge.as_deref()).to_owned();
    "string-split"(text: String, separator: Option<String>) => Value::list(split(&text, separator.as_deref()));
    "string-replace"(text: String, old: String, new: String) => {
        safepoint::reserve_memory(text.matches(&old).count(), new.len())?;
        text.replace(&old, &new)
    };

    "symbol?"(value: &Value) => value.is::<Symbol>();
    "symbol->string"(symbol: Symbol) => symbol.0.to_owned();
    "string->symbol"(name: String) => Value::symbol(&name);
    "string->uninterned-symbol"(name: String) => Value::uninterned_symbol(&name);
    "symbol=?"(first: Symbol, others: Rest<Symbol>) => chained(first, &others.0, |a, b| std::ptr::eq(a.0, b.0));
    "symbol<?"(first: Symbol, others: Rest<Symbol>) => chained(first, &others.0, |a, b| a.0 < b.0);
    "keyword?"(value: &Value) => matches!(value.as_object(), Some(Object::Keyword(_)));
};

fn borrow_mutable(text: &Text) -> Fallible<RefMut<'_, Vec<char>>> {
    let refusal = || Exception::refusal("a literal string cannot be changed; use string-copy");
    text.mutable.then(|| text.characters.borrow_mut()).ok_or_else(refusal)
}

fn without_case(a: &Text, b: &Text) -> Ordering {
    let (a, b) = (a.characters.borrow(), b.characters.borrow());
    let folded = |character: &char| character.to_uppercase().flat_map(char::to_lowercase);
    a.iter().flat_map(folded).cmp(b.iter().flat_map(folded))
}

/// Takes blanks, or one `edge`, off each end.
fn trim<'a>(text: &'a str, edge: Option<&str>) -> &'a str {
    let Some(edge) = edge else { return text.trim() };
    let start = if text.starts_with(edge) { edge.len() } else { 0 };
    let end = if text.ends_with(edge) { text.len() - edge.len() } else { text.len() };
    // Edges that overlap leave nothing.
    text.get(start..end).unwrap_or_default()
}

fn split(text: &str, separator: Option<&str>) -> Vec<String> {
    match (trim(text, separator), separator) {
        ("", _) if separator != Some("") => Vec::new(),
        (text, None) => text.split_whitespace().map(str::to_owned).collect(),
        (text, Some(separator)) => text.split(separator).map(str::to_owned).collect(),
    }
}
