use super::template::form;
use super::{Expander, Form};
use crate::syntax::{Datum, Kind, Result, with_stack};

impl Expander {
    pub(super) fn quasiquote(&mut self, form: &Form) -> Result<Datum> {
        let [template] = form.operands else { return Err(form.malformed()) };
        build(template, 0)
    }
}

/// The items of a template and its tail. `(a . ,b)` was read as `(a unquote b)`, and is split as it was written.
pub fn split_template(template: &Datum) -> (&[Datum], Datum) {
    match template.split_tail() {
        (items, Some(tail)) => (items, tail.clone()),
        (items @ [_, .., escape, _], None) if escape.as_name() == Some("unquote") => {
            let (front, tail) = items.split_at(items.len() - 2);
            (front, Datum::list(tail, &template.span))
        }
        (items, None) => (items, Datum::list([], &template.span)),
    }
}

fn has_escape(template: &Datum) -> bool {
    matches!(template.as_name(), Some("unquote" | "unquote-splicing"))
        || with_stack(|| template.children().iter().any(has_escape))
}

/// An expression for the template, inside `level` further quasiquotes.
fn build(template: &Datum, level: usize) -> Result<Datum> {
    let at = &template.span;
    let wrapped = |inner, level| Ok(form!(at, ("list" ("quote" {template.children()[0]}) {build(inner, level)?})));
    with_stack(|| match (template.as_form(), &template.kind) {
        _ if template.children().is_empty() || !has_escape(template) => Ok(form!(at, ("quote" template))),
        (Some(("unquote", [inner])), _) if level == 0 => Ok(inner.clone()),
        (Some(("unquote-splicing", [_])), _) if level == 0 => Err(at.diagnostic("`,@` can stand only inside a list")),
        (Some(("unquote" | "unquote-splicing", [inner])), _) => wrapped(inner, level - 1),
        (Some(("quasiquote", [inner])), _) => wrapped(inner, level + 1),
        (_, Kind::Vector(items)) => Ok(form!(at, ("list->vector" {build(&Datum::list(items.clone(), at), level)?}))),
        _ => {
            let (items, tail) = split_template(template);
            if level > 0 || items.iter().all(|item| !matches!(item.as_form(), Some(("unquote-splicing", _)))) {
                let parts = items.iter().chain([&tail]).map(|part| build(part, level)).collect::<Result<Vec<_>>>()?;
                return Ok(form!(at, ("list*"[parts])));
            }
            let piece = |item: &Datum| match item.as_form() {
                Some(("unquote-splicing", [list])) => Ok(list.clone()),
                _ => Ok(form!(at, ("list" {build(item, level)?}))),
            };
            let pieces = items.iter().map(piece).collect::<Result<Vec<_>>>()?;
            // As in Racket, a list that is spliced in last is shared.
            if tail.as_list().is_some_and(<[Datum]>::is_empty) {
                return Ok(form!(at, ("append"[pieces])));
            }
            Ok(form!(at, ("append" [pieces] {build(&tail, level)?})))
        }
    })
}
